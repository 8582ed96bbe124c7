#pragma once

// Making a set of parameters fit to start from.

#include <pugmark/detail/model/relabel.hpp>

#include <algorithm>

namespace pugmark::detail {

/// Keeps every free probability of a start away from 0 and 1, where its gradient would vanish, and
/// forgets the estimated initial distribution, which fits drive to a corner.
inline void open_boundaries(const Model& model, Parameters& start) {
  constexpr double margin = 1e-3;
  for (Index k = 0; k < start.emission.size(); ++k) {
    const Index row = k % start.emission.rows();
    if (model.layout().rows()[row].link == Link::logit &&
        !model.is_fixed(row, k / start.emission.rows()))
      start.emission(k) = std::clamp(start.emission(k), margin, 1 - margin);
  }
  if (model.initial_kind() != Initial::Kind::fixed)
    start.initial = Vector::Constant(start.states(), 1.0 / static_cast<double>(start.states()));
  for (double& weight : start.group_weights) weight = std::max(weight, 0.02);
  scale(start.group_weights, 1 / sum(start.group_weights));
}

/// Makes impossible transitions merely rare, so that states can be moved about.
inline void lift_constraints(Parameters& parameters) {
  for (Matrix& logits : parameters.logits) {
    for (double& logit : Slice{logits}) logit = is_impossible(logit) ? -5 : logit;
  }
}

/// Gives `parameters` the model's fixed and shared values and impossible transitions, state by
/// state.
inline void impose_constraints(const Model& model, Parameters& parameters) {
  const Parameters& given = model.parameters();
  for (Index state = 0; state < given.states(); ++state) {
    for (Index row = 0; row < given.emission.rows(); ++row) {
      parameters.emission(row, state) = model.is_fixed(row, state)
                                            ? given.emission(row, state)
                                            : parameters.emission(row, model.leader(row, state));
    }
  }
  if (model.initial_kind() == Initial::Kind::fixed) parameters.initial = given.initial;
  for (Index g = 0; g < model.groups(); ++g) {
    for (Index k = 0; k < given.logits[g].size(); ++k) {
      if (is_impossible(given.logits[g](k)) || model.is_forbidden(k / given.logits[g].rows(), g))
        parameters.logits[g](k) = given.logits[g](k);
    }
  }
}

}  // namespace pugmark::detail
