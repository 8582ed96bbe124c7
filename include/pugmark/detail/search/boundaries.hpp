#pragma once

// Making a set of parameters fit to start from.

#include <pugmark/detail/model/relabel.hpp>
#include <pugmark/detail/pass/prepared_data.hpp>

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

/// Makes impossible transitions merely rare, so that states can be moved about. `baseline` is
/// the design's.
inline void lift_constraints(Parameters& parameters, double baseline) {
  for (Matrix& logits : parameters.logits) {
    for (double& logit : Slice{logits}) logit = is_impossible(logit) ? baseline - 5 : logit;
  }
}

/// Adds to one move's logit in every row.
inline void shift_logit(const Model& model, Slice logits, double by) {
  for (Index k = 0; k < model.transition().intercepts(); ++k) logits[k] += by;
}

/// A logit that has run away has no gradient left to come back by. Constraints must be lifted.
inline void rein_in(const PreparedData& problem, Parameters& solution, double limit) {
  const Design& design = problem.design;
  for (Matrix& all : solution.logits) {
    for (Index move = 0; move < all.cols(); ++move) {
      if (move / solution.states() == move % solution.states()) continue;
      const Slice logits = column_of(all, move);
      shift_logit(problem.model, logits, -design.baseline);
      Vector whitened = times(design.whitening.forward, logits);
      double widest = limit;
      for (double& logit : whitened) {
        if (design.saturated) logit = std::clamp(logit, -limit, limit);
        widest = std::max(widest, std::abs(logit));
      }
      scale(whitened, limit / widest);
      multiply(design.whitening.backward, whitened, logits);
      shift_logit(problem.model, logits, design.baseline);
    }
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
