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
  for (GivenStart& seed : std::span{given_starts}.subspan(1)) {
    const double common = random.uniform(-3.5, 0);
    for (int state = 0; state < model.states(); ++state)
      seed.parameters.emission(row, state) *= std::exp2(common + random.uniform(-1.5, 1));
    open_boundaries(model, seed.parameters);
    impose_constraints(model, seed.parameters);
  }
  return given_starts;
}

/// Settles what a search found. If its short range mattered, the dwell times are then searched
/// again with all the range that they need. A template only so that a build can compile it once.
template <class = void>
Fitted<> search_long_bouts(const Fitted<>& searched, const Tracks& tracks,
                           const FitOptions& options) {
  constexpr int most_rounds = 4;
  const LocalOptions local{.threads = options.threads};
  Fitted<> best = refit_until_stable(searched, search_ages, tracks, local);
  if (!best.model.semi_markov() || !best.converged() ||
      std::abs(best.log_likelihood - searched.log_likelihood) < 1 ||
      best.model.layout().dwell()->about.parameters.front().link != Link::log)
    return best;
  Random random{options.seed};
  for (int round = 0; round < most_rounds; ++round) {
    const Index ages = std::min(
        {exact_ages(best.model, tracks) * 3 / 16 * 8, tracks.longest() / 8 * 8 + 8, max_ages});
    const Problem problem{best.model, tracks, {.ages = ages}};
    const CollapseRule rule{problem, tracks, options.threads};
    const Evidence so_far{
        .fits = best.evidence.fits, .collapsed = best.evidence.collapsed, .other_maxima = {}};
    const Findings found = Search{problem, rule, tracks, options}.resume(
        {.evidence = so_far}, other_dwell_times(problem, random));
    if (found.maxima.size() == 0) break;
    Fitted<> next = refit_until_stable(climb_best_maxima(problem, rule, found, options.threads),
                                       ages, tracks, local);
    const double gain = next.converged() ? next.log_likelihood - best.log_likelihood : -infinity;
    if (gain > -1e-3) best = std::move(next);
    if (gain < Maxima::resolution) break;
  }
  return best;
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> search_long_bouts(const Fitted<>&, const Tracks&, const FitOptions&);
#endif

}  // namespace pugmark::detail
