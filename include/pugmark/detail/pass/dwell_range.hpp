#pragma once

#include <pugmark/inference/likelihood.hpp>

#include <algorithm>
#include <cmath>

// The dwell tables have a geometric tail. However small its mass, the data may hold a bout that
// lies in it, and the ratio of two tiny probabilities is then the error of the likelihood.

namespace pugmark::detail {

/// Doubles the problem's ages until that no longer changes its log-likelihood, or they cover the
/// longest track. They end above max_ages if no allowed range will do.
inline void widen_dwell_range(PreparedData& problem, Index longest) {
  const Vector point = problem.point();
  const auto with = [&](Index ages) {
    problem.phases.ages = ages;
    return log_likelihood_once(problem, point);
  };
  Index ages = problem.phases.ages;
  double value = ages <= std::min(longest, max_ages) ? with(ages) : missing;
  while (ages <= std::min(longest, max_ages)) {
    const Index wider = std::min(2 * ages, ages_beyond(longest));
    const double before = std::exchange(value, with(wider));
    if (!(std::abs(value - before) > 1e-7 + 1e-13 * std::abs(before))) break;
    if (ages < max_ages && wider > max_ages) value = with(max_ages);
    ages = ages < max_ages ? std::min(wider, max_ages) : wider;
  }
  problem.phases.ages = ages;
}

/// The ages with which a model's likelihood of these tracks is exact; 0 without dwell times, and
/// above max_ages if no allowed range will do.
inline Index exact_ages(const Model& model, const Tracks& tracks) {
  const Index ages = ages_needed(model, tracks.longest());
  if (ages == 0 || ages > max_ages) return ages;
  PreparedData problem{model, tracks, {.ages = ages}};
  widen_dwell_range(problem, tracks.longest());
  return problem.phases.ages;
}

}  // namespace pugmark::detail
