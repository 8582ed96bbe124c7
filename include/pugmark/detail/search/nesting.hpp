#pragma once

#include <pugmark/detail/search/boundaries.hpp>
#include <pugmark/detail/search/given_start.hpp>
#include <pugmark/detail/search/starts.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <numeric>
#include <vector>

namespace pugmark::detail {

/// Whether two models describe the same columns, so that their likelihoods compare.
inline bool same_data(const Model& a, const Model& b) {
  return a.known_states == b.known_states &&
         std::ranges::is_permutation(a.layout().columns(), b.layout().columns());
}

/// Whether a fit of `smaller` can be turned into a start for `larger`.
inline bool can_start(const Model& smaller, const Model& larger) {
  return same_data(smaller, larger) && smaller.states() <= larger.states() &&
         larger.transition().generalises(smaller.transition()) &&
         (smaller.states() > 1 ||
          (larger.transition().is_markov() && !larger.transition().is_continuous()));
}

/// A fitted model, restated in the terms of a larger one. If it is nested in that one, the
/// likelihood is no lower; if not, it is the nearest that the larger one can come.
class Embedding {
 public:
  Embedding(const Model& fitted, const Problem& larger, const Tracks& tracks)
      : larger_(&larger), parameters_(fitted.parameters()) {
    const Problem smaller{fitted, tracks};
    const Expectations expected =
        expectations(smaller, smaller.point(), {.weights = true, .transitions = true});
    lift_constraints(parameters_, larger.design.baseline);
    restate_emissions(fitted, expected, tracks);
    restate_penalties(fitted.states());
    restate_transitions(smaller.design);
    parameters_.initial.setZero();  // as an M-step would set it
    for (const Matrix& counts : expected.first_states)
      parameters_.initial += counts.rowwise().sum();
    parameters_.initial /= parameters_.initial.sum();
    expected.weights.colwise().sum().maxCoeff(&busiest_);
    while (std::ssize(parameters_.logits) < larger.model.groups()) split_a_group();
  }

  /// The restated model itself, first; then each way to pull a split state or group apart.
  [[nodiscard]] std::vector<GivenStart> given_starts(bool with_splits, bool more_groups) const {
    std::vector<GivenStart> result{{with_split(busiest_)}};
    impose_constraints(larger_->model, result.front().parameters);
    const auto old = static_cast<int>(parameters_.states());
    for (int state = 0; state < old && with_splits && old < larger_->model.states(); ++state) {
      result.push_back({with_split(state), GivenStart::Change::separate_states, state, old});
    }
    for (int k = 0; k < 4 && with_splits && more_groups; ++k)
      result.push_back({with_split(busiest_), GivenStart::Change::separate_groups});
    return result;
  }

 private:
  [[nodiscard]] Parameters with_split(int state) const {
    std::vector<int> source(larger_->model.states(), state);
    std::iota(source.begin(), source.begin() + parameters_.states(), 0);
    return with_states(larger_->model, parameters_, source);
  }

  void split_a_group() {
    Vector& weights = parameters_.group_weights;
    Index heaviest = 0;
    const double half = weights.maxCoeff(&heaviest) / 2;
    Vector more = Vector::Constant(weights.size() + 1, half);
    assign(more, weights);
    more[heaviest] = half;
    weights = more;
    parameters_.logits.push_back(parameters_.logits[heaviest]);
  }

  /// Parameters carry over by name within a family. A stream under another family is fitted to
  /// the smaller model's state probabilities.
  void restate_emissions(const Model& fitted, const Expectations& expected, const Tracks& tracks) {
    const Model& model = larger_->model;
    const Starts starts{*larger_, tracks};
    parameters_.emission = starts.pooled().leftCols(fitted.states());
    for (std::size_t s = 0; s < model.streams().size(); ++s) {
      const auto& about = model.streams()[s]->about;
      if (std::ranges::any_of(fitted.streams(), [&](const auto& old) {
            return old->about.column == about.column && old->about.label() == about.label();
          })) {
        carry(fitted, model.layout().part(static_cast<Index>(s)));
        continue;
      }
      WeightedFit refit{model, s, larger_->observations.features[s]};
      for (int state = 0; state < fitted.states(); ++state)
        refit.maximise(&expected.weights(0, state), &parameters_.emission(model.offset(s), state),
                       1e-8);
    }
    if (model.layout().dwell() != nullptr) restate_dwell_times(fitted, expected);
  }

  /// With the mean bouts of the smaller model, and within a family, its parameters.
  void restate_dwell_times(const Model& fitted, const Expectations& expected) {
    const Model& model = larger_->model;
    const Index n = fitted.states();
    for (int state = 0; state < n; ++state) {
      const Vector counts = expected.transitions[0].middleRows(state * n, n).rowwise().sum();
      const double stays = counts[state] / (counts.sum() - counts[state] + 1e-3);
      Starts::set_dwell(model, parameters_, state,
                        std::max(fitted.mean_dwell(state) - 1 + stays, 1e-6));
    }
    carry(fitted, model.layout().part(model.layout().parts() - 1));
  }

  void carry(const Model& fitted, Range rows) {
    for (Index row = rows.first; row < rows.end(); ++row) {
      const Layout::Row& own = larger_->model.layout().rows()[row];
      if (const Index old = fitted.layout().find(own.column, own.name); old >= 0)
        parameters_.emission.row(row) = fitted.parameters().emission.row(old);
    }
  }

  /// A start has its Problem's penalties, so these only need the right shapes.
  void restate_penalties(Index states) {
    const Parameters& own = larger_->model.parameters();
    parameters_.emission_penalties.setOnes(own.emission_penalties.rows(), states);
    parameters_.transition_penalties.setOnes(own.transition_penalties.rows(),
                                             parameters_.logits.front().cols());
  }

  /// Least squares from one design's logits to the other's, over the rows.
  void restate_transitions(const Design& old) {
    const Design& design = larger_->design;
    Matrix gram = 1e-12 * Matrix::Identity(design.terms.cols(), design.terms.cols());
    Matrix cross = Matrix::Zero(design.terms.cols(), old.terms.cols());
    for (std::size_t row = 0; row < design.moves.size(); ++row) {
      if (design.moves[row] < 0) continue;
      for (Index k = 0; k < gram.cols(); ++k) {
        const double term = design.terms(design.moves[row], k);
        if (term == 0) continue;
        gram.row(k) += term * design.terms.row(design.moves[row]);
        cross.row(k) += term * old.terms.row(old.moves[row]);
      }
    }
    Cholesky solver;
    solver.compute(gram);
    for (Matrix& logits : parameters_.logits) {
      Matrix restated(design.whitening.backward.rows(), logits.cols());
      for (Index column = 0; column < logits.cols(); ++column) {
        Vector fitted = times(cross, times(old.whitening.forward, column_of(logits, column)));
        solver.solve(fitted);
        multiply(design.whitening.backward, fitted, column_of(restated, column));
      }
      logits = restated;
    }
  }

  const Problem* larger_;
  Parameters parameters_;
  int busiest_ = 0;
};

}  // namespace pugmark::detail
