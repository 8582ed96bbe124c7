#pragma once

#include <pugmark/inference/probabilities.hpp>

#include <span>
#include <vector>

namespace pugmark {

/// Most probable state paths at any number of points, without allocating. The forward recursion
/// keeps only the best scores; each choice is found again on the way back, for one state, not all.
class Viterbi {
 public:
  explicit Viterbi(const Problem& problem)
      : states_(problem.model.states()),
        forward_(problem, Lanes::one_set(), Forward::Memory::sequence) {}

  /// Writes a state for each row of the Problem. Returns the joint log density of data and path.
  double operator()(const Vector& point, std::span<int> path) {
    double joint = 0;
    forward_.load(0, point);
    forward_.run_all(Arithmetic::maximum, [&](Range sequence) {
      require_possible(forward_.outcome(0).log_likelihood);
      Index group = 0;
      joint += forward_.outcome(0).log_likelihood +
               forward_.outcome(0).log_group_probabilities.maxCoeff(&group);
      trace_back(sequence, group, path);
    });
    return joint;
  }

 private:
  void trace_back(Range sequence, Index group, std::span<int> path) {
    const int n = states_;
    const double* last = forward_.vector(group, sequence.end() - 1);
    auto state = static_cast<int>(std::max_element(last, last + n) - last);
    each_block_backward(sequence, Lanes::one_set(), [&](Range block) {
      const Steps steps = forward_.enter(group, block);
      for (Index t = block.size - 1; t >= 0; --t) {
        path[block.first + t] = state;
        const double* before = steps.history + 2 * t * n;
        if (steps.moves[t] < 0) {
          state = static_cast<int>(std::max_element(before, before + n) - before);
          continue;
        }
        const double* into =
            steps.matrices + Index{state} * pack_width +
            PackTable::row_offset(false, steps.moves[t] - steps.first_matrix, Index{n} * n);
        double best = -infinity;
        for (int i = 0; i < n; ++i) {
          const double score = before[i] + into[Index{i} * n * pack_width];
          state = score > best ? i : state;
          best = larger(score, best);
        }
      }
    });
  }

  int states_;
  Forward forward_;
};

/// The most probable sequence of states, one per row of the table.
inline std::vector<int> viterbi(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  std::vector<int> by_track(problem.rows());
  Viterbi{problem}(problem.point(), by_track);
  std::vector<int> path(problem.rows());
  for (Index t = 0; t < problem.rows(); ++t) path[tracks.order()[t]] = by_track[t];
  return path;
}

}  // namespace pugmark
