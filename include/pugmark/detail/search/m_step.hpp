#pragma once

#include <pugmark/detail/search/chain_fit.hpp>
#include <pugmark/detail/search/weighted_fit.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// The exact M-step of EM, for every family and transition policy.
class MStep {
 public:
  explicit MStep(const Problem& problem)
      : problem_(&problem),
        numeric_(problem.observations.features.size()),
        values_(problem.model.parameters().emission.rows()) {
    const Model& model = problem.model;
    if (!model.layout().effects().empty() || !model.transition().is_markov() ||
        model.has_smooths() || model.shares_parameters())
      throw InputError(
          "EM does not fit effects, dwell times, smooths or shared parameters; use fit() or "
          "fit_direct()");
    for (std::size_t s = 0; s < numeric_.size(); ++s) {
      if (!has_closed_form(problem.model, s))
        numeric_[s].emplace(problem.model, s, problem.observations.features[s]);
    }
    if (!problem.design.saturated || !model.transition().rule().about.softmax ||
        problem.model.initial_kind() == Initial::Kind::stationary) {
      chain_.emplace(problem);
    }
  }

  /// Room for as much of the E-step as this M-step reads.
  [[nodiscard]] Expectations room() const {
    return {
        *problem_,
        {.weights = std::ranges::any_of(numeric_, [](const auto& fit) { return fit.has_value(); }),
         .transitions = true}};
  }

  /// Moves `point`, at which the expectations were taken, to the maximum.
  void operator()(const Expectations& expected, Vector& point) {
    const Coordinates& coordinates = problem_->coordinates;
    for (std::size_t s = 0; s < numeric_.size(); ++s) {
      for (int state = 0; state < problem_->model.states(); ++state)
        update_emission(expected, s, state, point);
    }
    if (chain_) {
      chain_->maximise(expected, point);
    } else {
      for (int group = 0; group < problem_->model.groups(); ++group)
        update_transitions(expected, group, point);
    }
    update_logits(coordinates.initial_block(), point, [&](Index state) {
      double count = 0;
      for (const Matrix& counts : expected.first_states) count += counts(state, 0);
      return count;
    });
    update_logits(coordinates.group_block(), point,
                  [&](Index g) { return expected.groups.row(g).sum(); });
  }

 private:
  /// The floor keeps a transition that no row makes on the fast path.
  static double log_count(double count) { return std::log(std::max(count, 1e-30)); }

  void update_emission(const Expectations& expected, std::size_t s, int state, Vector& point) {
    const Coordinates& coordinates = problem_->coordinates;
    const Range range = coordinates.range(coordinates.emission_block(static_cast<Index>(s), state));
    for (Index k = 0; k < range.size; ++k)
      values_[k] = coordinates.emission(point, range.first + k);
    if (auto& numeric = numeric_[s]) {
      numeric->maximise(&expected.weights(0, state), values_.data(), 1e-10, state);
    } else {
      problem_->model.streams()[s]->maximise(values_.data(), &expected.statistics[s](0, state));
    }
    for (Index k = 0; k < range.size; ++k)
      coordinates.set_emission(point, range.first + k, values_[k]);
  }

  /// In a saturated design each class has its own term, whose logits are log ratios of counts.
  void update_transitions(const Expectations& expected, int group, Vector& point) const {
    const Design& design = problem_->design;
    const Index n = problem_->model.states();
    const Index origins = problem_->model.parameters().origins();
    for (Index item = 0; item < design.classes; ++item) {
      Index term = 0;
      design.terms.row(item).maxCoeff(&term);
      const auto counts = expected.transitions[group].col(item).reshaped(n, n);  // to by from
      for (Index from = 0; from < origins; ++from) {
        const auto count = [&](Index to) {
          return origins == n ? counts(to, from) : counts.row(to).sum();
        };
        const double stay = log_count(count(from));
        Index k =
            problem_->coordinates.range(problem_->coordinates.transition_block(group, from)).first +
            term;
        for (Index to = 0; to < n; ++to) {
          if (to == from) continue;
          if (problem_->domain().reach[k] > 0) point[k] = log_count(count(to)) - stay;
          k += design.terms.cols();
        }
      }
    }
  }

  template <class Count>
  void update_logits(Index block, Vector& point, Count count) const {
    const Range range = problem_->coordinates.range(block);
    for (Index k = range.first; k < range.end(); ++k) {
      if (problem_->domain().reach[k] > 0) point[k] = log_count(count(k - range.first));
    }
  }

  const Problem* problem_;
  std::vector<std::optional<WeightedFit>> numeric_;
  std::optional<ChainFit> chain_;
  Vector values_;
};

}  // namespace pugmark::detail
