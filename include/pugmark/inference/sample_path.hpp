#pragma once

#include <pugmark/inference/probabilities.hpp>
#include <pugmark/numeric/random.hpp>

#include <cstdint>
#include <vector>

namespace pugmark {

/// A whole state path from the posterior, by forward filtering and backward sampling.
inline std::vector<int> sample_path(const Problem& problem, const Tracks& tracks, Random& random) {
  std::vector<int> path(problem.rows());
  Vector odds(problem.model.states());
  detail::each_filtered_sequence(problem, [&](Forward& forward, Range sequence) {
    const int group = random.choose(softmax(forward.outcome(0).log_group_probabilities));
    const bool scaled = forward.arithmetic() == Arithmetic::scaled;
    const auto choose = [&] {
      if (!scaled) odds = softmax(odds);
      return random.choose(odds);
    };
    std::copy_n(forward.vector(group, sequence.end() - 1), odds.size(), odds.begin());
    int state = choose();
    each_block_backward(sequence, Lanes::one_set(), [&](Range block) {
      forward.enter(group, block);
      for (Index row = block.end() - 1; row >= block.first; --row) {
        path[tracks.order()[row]] = state;
        const double* before = forward.vector(group, row - 1);
        for (Index from = 0; from < odds.size(); ++from) {
          const double move = forward.chains[group].probability(row, from, state);
          odds[from] = scaled ? before[from] * move : before[from] + move;
        }
        state = choose();
      }
    });
  });
  return path;
}

inline std::vector<int> sample_path(const Model& model, const Tracks& tracks, std::uint64_t seed) {
  Random random{seed};
  return sample_path(Problem{model, tracks}, tracks, random);
}

}  // namespace pugmark
