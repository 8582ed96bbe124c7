#pragma once

#include <pugmark/detail/pass/trace_back.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// Most probable state paths at any number of points, without allocating. The forward recursion
/// keeps only the best scores; each choice is found again on the way back, for one state, not all.
class Viterbi {
 public:
  explicit Viterbi(const Problem& problem)
      : forward_(problem, Lanes::one_set(), detail::Forward::Memory::sequence) {}

  /// Writes a state for each row of the Problem. Returns the joint log density of data and path.
  double operator()(const Vector& point, std::span<int> path) {
    double joint = 0;
    forward_.load(0, point);
    forward_.run_all(detail::Arithmetic::maximum, [&](Range sequence) {
      detail::require_possible(forward_.outcome(0).log_likelihood);
      const Index group = detail::place_of_largest(forward_.outcome(0).log_group_probabilities);
      joint +=
          forward_.outcome(0).log_likelihood + forward_.outcome(0).log_group_probabilities[group];
      detail::trace_back<detail::Arithmetic::maximum>(forward_, sequence, group, path, Best{});
    });
    return joint;
  }

 private:
  /// The first of the best, without a branch, which every switch of state would mispredict.
  struct Best {
    template <class Score>
    int operator()(int count, Score score) const {
      int chosen = 0;
      double best = score(0);
      for (int k = 1; k < count; ++k) {
        const double own = score(k);
        chosen = std::max(chosen, own > best ? k : 0);
        best = std::max(best, own);
      }
      return chosen;
    }
  };

  detail::Forward forward_;
};

/// The most probable sequence of states, one per row of the table.
inline std::vector<int> viterbi(const Problem& problem, const Tracks& tracks) {
  detail::check_known_states(problem, tracks, problem.point());
  std::vector<int> by_track(problem.rows());
  Viterbi{problem}(problem.point(), by_track);
  return tracks.by_row(std::move(by_track));
}

inline std::vector<int> viterbi(const Model& model, const Tracks& tracks) {
  return viterbi(Problem{model, tracks}, tracks);
}

}  // namespace pugmark::inline PUGMARK_ISA
