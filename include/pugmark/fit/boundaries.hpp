#pragma once

#include <pugmark/model/model.hpp>

#include <algorithm>

namespace pugmark {

/// Keeps every free probability of a start at least `margin` from 0 and 1, where its gradient
/// would vanish, and forgets the estimated initial distribution, which fits drive to a corner.
inline void open_boundaries(const Model& model, Parameters& start, double margin) {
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
}

}  // namespace pugmark
