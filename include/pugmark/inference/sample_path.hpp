#pragma once

#include <pugmark/detail/pass/trace_back.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/numeric/random.hpp>

#include <cstdint>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// A whole state path from the posterior, by forward filtering and backward sampling.
inline std::vector<int> sample_path(const Problem& problem, const Tracks& tracks, Random& random) {
  std::vector<int> path(problem.rows());
  Vector odds;
  detail::each_filtered_sequence(
      problem, problem.point(), [&](detail::Forward& forward, Range sequence) {
        const int group =
            random.choose(detail::softmax(forward.outcome(0).log_group_probabilities));
        const bool scaled = forward.arithmetic() == detail::Arithmetic::scaled;
        const auto choose = [&](int count, auto score) {
          odds.resize(count);
          for (int k = 0; k < count; ++k) odds[k] = score(k);
          if (!scaled) odds = detail::softmax(odds);
          return random.choose(odds);
        };
        if (scaled)
          detail::trace_back<detail::Arithmetic::scaled>(forward, sequence, group, path, choose);
        if (!scaled)
          detail::trace_back<detail::Arithmetic::log>(forward, sequence, group, path, choose);
      });
  return tracks.by_row(std::move(path));
}

inline std::vector<int> sample_path(const Model& model, const Tracks& tracks, std::uint64_t seed) {
  Random random{seed};
  return sample_path(Problem{model, tracks}, tracks, random);
}

}  // namespace pugmark::inline PUGMARK_ISA
