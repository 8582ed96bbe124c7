#pragma once

#include <pugmark/model/relabel.hpp>

#include <algorithm>

// Making a set of parameters fit to start from.

namespace pugmark {

/// Keeps every free probability of a start away from 0 and 1, where its gradient would vanish, and
/// forgets the estimated initial distribution, which fits drive to a corner.
inline void open_boundaries(const Model& model, Parameters& start) {
  constexpr double margin = 1e-3;
  for (Index row = 0; const auto& stream : model.streams()) {
    for (const Parameter& parameter : stream->about.parameters) {
      if (parameter.link == Link::logit && !model.is_fixed(row)) {
        for (double& p : start.emission.row(row)) p = std::clamp(p, margin, 1 - margin);
      }
      ++row;
    }
  }
  if (model.initial_kind() != Initial::Kind::fixed) {
    start.initial = Vector::Constant(start.states(), 1.0 / static_cast<double>(start.states()));
  }
  start.group_weights = softmax(logits_of(start.group_weights.cwiseMax(0.02)));
}

/// Makes impossible transitions merely rare, so that states can be moved about.
inline void lift_constraints(Parameters& parameters) {
  for (Matrix& logits : parameters.logits) {
    for (double& logit : logits.reshaped()) logit = is_impossible(logit) ? -5 : logit;
  }
}

/// Gives `parameters` the model's fixed values and impossible transitions, state by state.
inline void impose_constraints(const Model& model, Parameters& parameters) {
  const Parameters& given = model.parameters();
  for (Index row = 0; row < given.emission.rows(); ++row) {
    if (model.is_fixed(row)) parameters.emission.row(row) = given.emission.row(row);
  }
  if (model.initial_kind() == Initial::Kind::fixed) parameters.initial = given.initial;
  for (std::size_t g = 0; g < given.logits.size(); ++g) {
    for (Index k = 0; k < given.logits[g].size(); ++k) {
      if (is_impossible(given.logits[g](k))) parameters.logits[g](k) = impossible_logit;
    }
  }
}

/// Whether the constraints, which speak of the states in order, still hold once these are in order.
inline bool keeps_constraints_in_order(const Model& model, const Parameters& parameters) {
  const Parameters sorted = ordered(model, parameters);
  Parameters imposed = sorted;
  impose_constraints(model, imposed);
  const auto same_zeros = [](const Matrix& a, const Matrix& b) {
    return std::ranges::equal(a.reshaped(), b.reshaped(), {}, is_impossible, is_impossible);
  };
  return imposed.emission == sorted.emission && (imposed.initial - sorted.initial).norm() < 1e-9 &&
         std::ranges::equal(imposed.logits, sorted.logits, same_zeros);
}

}  // namespace pugmark
