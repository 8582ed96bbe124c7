#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/detail/pass/prepared_data.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace pugmark::detail {

/// The transitions (from, to) whose coefficients have no finite maximum. Their probability is 0 or
/// 1 in so many rows that even known states would leave some sum of them without information.
inline std::vector<std::array<int, 2>> runaway_logits(const PreparedData& problem,
                                                      const Evaluation& at) {
  constexpr double none = 1e-4;  // a standard error of 100
  const Domain& domain = problem.domain();
  std::vector<std::array<int, 2>> found;
  for (Index k = 0; k < problem.model.groups() * problem.model.parameters().origins(); ++k) {
    const auto from = static_cast<int>(k % problem.model.parameters().origins());
    const Index group = k / problem.model.parameters().origins();
    const Index b = problem.coordinates.transition_block(group, from);
    const Range block = domain.blocks[b];
    Matrix information = at.information[b];
    for (Index own = block.first; own < block.end(); ++own) {
      const Index place = domain.places[own];
      if (place >= 0) information(place, place) += domain.reach[own] > 0 ? none / 1000 : 1e100;
    }
    Cholesky factors;
    factors.compute(information);
    for (int to = 0; to < problem.model.states(); ++to) {
      if (to == from || std::ranges::count(found, std::array{from, to}) > 0) continue;
      const Range own = problem.coordinates.move(group, from, to);
      const auto lacks_information = [&](Index place) {
        return place >= 0 && factors.remainder(place) < none;
      };
      if (std::ranges::any_of(std::span{domain.places}.subspan(own.first, own.size),
                              lacks_information))
        found.push_back({from, to});
    }
  }
  return found;
}

}  // namespace pugmark::detail
