#pragma once

#include <pugmark/detail/pass/contradiction.hpp>
#include <pugmark/inference/pass.hpp>
#include <pugmark/inference/problem.hpp>

#include <vector>

// State probabilities: one row per row of the table, one column per state.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

inline void require_possible(double log_likelihood) {
  if (std::isfinite(log_likelihood)) return;
  throw InputError(
      "the data has probability 0 under this model, so it has no states to infer; "
      "look for a known state, or a zero mass, transition or initial probability, that rules it "
      "out");
}

/// Puts the rows of a matrix that runs track by track in the table's order.
inline Matrix in_table_order(const Matrix& by_track, const Tracks& tracks) {
  Matrix result(by_track.rows(), by_track.cols());
  for (Index j = 0; j < result.cols(); ++j) {
    for (Index t = 0; t < result.rows(); ++t) result(tracks.order()[t], j) = by_track(t, j);
  }
  return result;
}

/// The E-step at one point.
inline Expectations expectations(const Problem& problem, const Vector& point,
                                 Expectations::Wanted wanted) {
  Expectations result{problem, wanted};
  Evaluation evaluation{problem.domain()};
  evaluation.point = point;
  Sweep<Pack>{problem, Lanes::one_set(), Information::none}.run(evaluation, &result);
  require_possible(evaluation.value);
  return result;
}

}  // namespace detail

/// Each state's probability in each row, given all of the row's track.
inline Matrix smoothed_probabilities(const Problem& problem, const Tracks& tracks) {
  detail::check_known_states(problem, tracks, problem.point());
  return detail::in_table_order(
      detail::expectations(problem, problem.point(), {.weights = true}).weights, tracks);
}

inline Matrix smoothed_probabilities(const Model& model, const Tracks& tracks) {
  return smoothed_probabilities(Problem{model, tracks}, tracks);
}

namespace detail {

template <class Visit>
void each_filtered_sequence(const Problem& problem, const Vector& point, Visit visit) {
  Forward forward{problem, Lanes::one_set(), Forward::Memory::sequence};
  forward.load(0, point);
  forward.run_all(Arithmetic::scaled, [&](Range sequence) {
    require_possible(forward.outcome(0).log_likelihood);
    visit(forward, sequence);
  });
}

/// For each row, `before(forward, row, whether a sequence starts)`, then `after(row, joint)` with
/// what Forward::filter() gives.
template <class Before, class After>
void each_filtered_row(const Problem& problem, const Vector& point, Before before, After after) {
  Matrix joint(2 * problem.model.states(), problem.model.groups());
  each_filtered_sequence(problem, point, [&](Forward& forward, Range sequence) {
    each_block(sequence, Lanes::one_set(), [&](Range block) {
      for (int group = 0; group < problem.model.groups(); ++group) forward.enter(group, block);
      for (Index row = block.first; row < block.end(); ++row) {
        before(forward, row, row == sequence.first);
        forward.filter(row, joint);
        after(row, joint);
      }
    });
  });
}

}  // namespace detail

/// Each state's probability in each row, given the rows up to and including it.
inline Matrix filtered_probabilities(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  Matrix result = Matrix::Zero(problem.rows(), model.states());
  detail::each_filtered_row(
      problem, problem.point(), [](detail::Forward&, Index, bool) {},
      [&](Index row, const Matrix& joint) {
        for (Index g = 0; g < joint.cols(); ++g) {
          for (Index j = 0; j < result.cols(); ++j) result(tracks.order()[row], j) += joint(j, g);
        }
      });
  return result;
}

/// Each state's probability in each row, given the rows before it: a forecast one row ahead.
inline Matrix predicted_probabilities(const Problem& problem, const Tracks& tracks) {
  const Index n = problem.model.states();
  Matrix result = Matrix::Zero(problem.rows(), n);
  Matrix last(2 * n, problem.model.groups());
  const auto predict = [&](detail::Forward& forward, Index row, bool first) {
    for (Index g = 0; g < last.cols() && first; ++g) {
      detail::set_all(detail::column_of(last, g), 0);
      last(0, g) = problem.model.parameters().group_weights[g];
    }
    const bool scaled = forward.arithmetic() == detail::Arithmetic::scaled;
    const bool start = problem.design.moves[row] < 0;
    const Index place = tracks.order()[row];
    for (Index g = 0; g < last.cols(); ++g) {
      for (Index from = 0; from < n; ++from) {
        const double leaving = last(start ? from : n + from, g);
        result(place, from) += last(from, g) - leaving;
        for (Index to = 0; to < n; ++to) {
          const double move = forward.chains[g].probability(row, from, to);
          result(place, to) += leaving * (scaled ? move : std::exp(move));
        }
      }
    }
  };
  detail::each_filtered_row(problem, problem.point(), predict,
                            [&](Index, const Matrix& joint) { last = joint; });
  return result;
}

inline Matrix predicted_probabilities(const Model& model, const Tracks& tracks) {
  return predicted_probabilities(Problem{model, tracks}, tracks);
}

/// The probability of each group (across) for each individual (down).
inline Matrix group_probabilities(const Model& model, const Tracks& tracks) {
  if (model.groups() == 1) return Matrix::Ones(std::ssize(tracks.individuals()), 1);
  const Problem problem{model, tracks};
  return detail::expectations(problem, problem.point(), {}).groups.transpose();
}

/// Each row's most probable state, taken alone.
inline std::vector<int> local_decoding(const Model& model, const Tracks& tracks) {
  const Matrix probabilities = smoothed_probabilities(model, tracks);
  std::vector<int> path(probabilities.rows());
  for (Index row = 0; row < probabilities.rows(); ++row)
    probabilities.row(row).maxCoeff(&path[row]);
  return path;
}

}  // namespace pugmark::inline PUGMARK_ISA
