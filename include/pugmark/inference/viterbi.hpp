#pragma once

#include <pugmark/detail/pass/trace_back.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <memory>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// The first of the best, without a branch, which every switch of state would mispredict.
struct FirstBest {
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

/// Viterbi with the rows in turn. The forward recursion keeps only the best scores; each choice is
/// found again on the way back, for one state, not all.
inline double decode_by(Forward& forward, const Vector& point, std::span<int> path) {
  double joint = 0;
  forward.load(0, point);
  forward.run_all(Arithmetic::maximum, [&](Range sequence) {
    const Forward::Outcome& outcome = forward.outcome(0);
    require_possible(outcome.log_likelihood);
    const Index group = place_of_largest(outcome.log_group_probabilities);
    joint += outcome.log_likelihood + outcome.log_group_probabilities[group];
    trace_back<Arithmetic::maximum>(forward, sequence, group, path, FirstBest{});
  });
  return joint;
}

/// For one path, which would not repay laying the rows out in stretches.
inline double decode_once(const Problem& problem, std::span<int> path) {
  Forward forward{problem, Lanes::one_set(), Forward::Memory::sequence};
  return decode_by(forward, problem.point(), path);
}

}  // namespace detail

/// Most probable state paths at any number of points, without allocating.
class Viterbi {
 public:
  explicit Viterbi(const Problem& problem)
      : stretches_(detail::Stretches::of(problem, 1)),
        forward_(problem, Lanes::one_set(), detail::Forward::Memory::sequence) {}

  /// Writes a state for each row of the Problem. Returns the joint log density of data and path.
  double operator()(const Vector& point, std::span<int> path) {
    const auto joint = stretches_ ? stretches_->decode(point, path) : std::nullopt;
    return joint ? *joint : detail::decode_by(forward_, point, path);
  }

 private:
  std::unique_ptr<detail::Stretches> stretches_;
  detail::Forward forward_;
};

/// The most probable sequence of states, one per row of the table.
inline std::vector<int> viterbi(const Problem& problem, const Tracks& tracks) {
  detail::check_known_states(problem, tracks, problem.point());
  std::vector<int> by_track(problem.rows());
  detail::decode_once(problem, by_track);
  return tracks.by_row(std::move(by_track));
}

inline std::vector<int> viterbi(const Model& model, const Tracks& tracks) {
  return viterbi(Problem{model, tracks}, tracks);
}

}  // namespace pugmark::inline PUGMARK_ISA
