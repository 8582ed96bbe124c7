#pragma once

#include <pugmark/model/model.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// The mean of the first stream; per trial, if the number of trials varies.
inline double leading_mean(const Model& model, const Parameters& parameters, Index state) {
  const Stream& first = *model.layout().margins().front().stream;
  Vector values = Vector::Ones(first.size() + 1);
  assign(values, {&parameters.emission(0, state), first.size()});
  return first.mean(values.data());
}

/// The states from the lowest mean of the first stream to the highest.
inline std::vector<int> state_order(const Model& model, const Parameters& parameters) {
  std::vector<double> means;
  for (Index state = 0; state < parameters.states(); ++state) {
    const double mean = leading_mean(model, parameters, state);
    means.push_back(is_missing(mean) ? infinity : mean);
  }
  return sort_order(means);
}

/// Parameters::with_states, with what that needs to know of the model's chain.
inline Parameters with_states(const Model& model, const Parameters& parameters,
                              const std::vector<int>& source) {
  return parameters.with_states(source, model.transition().intercepts(),
                                model.transition().rule().about);
}

/// The parameters with the states renumbered from the lowest mean of the first stream to the
/// highest.
inline Parameters ordered(const Model& model, const Parameters& parameters) {
  return with_states(model, parameters, state_order(model, parameters));
}

/// The parameters with the groups renumbered from the heaviest to the lightest.
inline Parameters with_groups_ordered(const Parameters& parameters) {
  Parameters result = parameters;
  Vector lightness = parameters.group_weights;
  scale(lightness, -1);
  for (Index place = 0; const int group : sort_order(to_span(lightness))) {
    result.logits[place] = parameters.logits[group];
    result.group_weights[place++] = parameters.group_weights[group];
  }
  return result;
}

}  // namespace pugmark::detail
