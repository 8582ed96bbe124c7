#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/detail/pass/prepared_data.hpp>

#include <algorithm>
#include <array>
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
    const Index b = problem.coordinates.transition_block(0, k);
    const Range block = domain.blocks[b];
    Matrix information = at.information[b];
    for (Index own = block.first; own < block.end(); ++own) {
      const Index place = domain.places[own];
      if (place >= 0) information(place, place) += domain.reach[own] > 0 ? none / 1000 : 1e100;
    }
    Cholesky factors;
    factors.compute(information);
    for (Index own = 0; own < block.size; ++own) {
      const Index place = domain.places[block.first + own];
      const auto slot = static_cast<int>(own / problem.design.terms.cols());
      const std::array move{from, slot < from ? slot : slot + 1};
      if (place >= 0 && factors.remainder(place) < none && std::ranges::count(found, move) == 0)
        found.push_back(move);
    }
  }
  return found;
}

}  // namespace pugmark::detail
