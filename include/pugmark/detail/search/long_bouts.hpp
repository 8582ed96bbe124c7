#pragma once

#include <pugmark/detail/search/best_maximum.hpp>
#include <pugmark/detail/search/refit.hpp>
#include <pugmark/detail/search/search.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// A search takes dwell times as geometric beyond `search_ages`. Where that matters, the exact
// likelihood is rugged in the mean dwell times, as each way to break up the long bouts has a peak.

namespace pugmark::detail {

/// Starts that differ from a fit in their mean dwell times, each from 1/32 to twice its own. There
/// are fewer where a pass is dear; so much data has many bouts, which smooth the peaks out.
inline std::vector<GivenStart> other_dwell_times(const Problem& problem, Random& random) {
  const Model& model = problem.model;
  const Index row = model.offset(model.streams().size());
  const Index count =
      std::clamp<Index>(300'000'000 / (problem.rows() * problem.phases.size()), 8, 64);
  std::vector<GivenStart> given_starts(count, {model.parameters()});
  for (GivenStart& start : std::span{given_starts}.subspan(1)) {
    const double common = random.uniform(-3.5, 0);
    for (int state = 0; state < model.states(); ++state)
      start.parameters.emission(row, state) *= std::exp2(common + random.uniform(-1.5, 1));
    open_boundaries(model, start.parameters);
    impose_constraints(model, start.parameters);
  }
  return given_starts;
}

/// Refits what a search found. If its short range mattered, the dwell times are then searched again
/// with all the range that they need.
inline Fitted<> search_long_bouts(const Fitted<>& searched, const Tracks& tracks,
                                  const FitOptions& options) {
  constexpr int most_rounds = 4;
  const LocalOptions local = local_options(options);
  Fitted<> best = refit_until_stable(searched, search_ages, tracks, local);
  const Stream* dwell = best.model.layout().dwell();
  if (dwell == nullptr || dwell->about.parameters.front().link != Link::log || !best.converged() ||
      std::abs(best.log_likelihood - searched.log_likelihood) < 1)
    return best;

  Random random{options.seed};
  for (int round = 0; round < most_rounds; ++round) {
    // Half as much again, as some starts have longer bouts.
    const Index ages =
        std::min({ages_beyond(exact_ages(best.model, tracks) * 3 / 2 - Phases::age_step),
                  ages_beyond(tracks.longest()), max_ages});
    const Problem problem{best.model, tracks, {.ages = ages}};
    const CollapseRule rule{problem, tracks, options.threads};
    const Evidence so_far{
        .fits = best.evidence.fits, .collapsed = best.evidence.collapsed, .other_maxima = {}};
    const Findings found = Search{problem, rule, tracks, options}.resume(
        {.evidence = so_far}, other_dwell_times(problem, random));
    if (found.maxima.size() == 0) break;
    Fitted<> next =
        refit_until_stable(climb_best_maxima(problem, rule, found, local), ages, tracks, local);
    const double gain = next.converged() ? next.log_likelihood - best.log_likelihood : -infinity;
    if (gain > -1e-3) best = std::move(next);
    if (gain < Maxima::resolution) break;
  }
  return best;
}

}  // namespace pugmark::detail
