#pragma once

#include <pugmark/detail/search/boundaries.hpp>
#include <pugmark/detail/search/maxima.hpp>
#include <pugmark/detail/search/single_fit.hpp>

#include <algorithm>
#include <optional>

// From what a search found to its result.

namespace pugmark::detail {

inline Fitted<> with_evidence(Fitted<> fitted, const Findings& found) {
  fitted.model.parameters() = with_groups_ordered(fitted.model.parameters());
  fitted.evidence = found.evidence;
  for (const Maximum& maximum : found.maxima.entries()) {
    const double gap = fitted.log_likelihood - maximum.log_likelihood;
    if (gap < -Maxima::resolution) {  // it collapsed on the final climb
      fitted.evidence.collapsed += maximum.fits;
    } else if (gap <= Maxima::resolution || fitted.evidence.reached_best == 0) {
      fitted.evidence.reached_best += maximum.fits;
    } else {
      fitted.evidence.other_maxima.push_back(maximum);
    }
  }
  return fitted;
}

/// Climbs the best maxima to full precision, and returns the highest that does not collapse on the
/// way.
inline Fitted<> climb_best_maxima(const Problem& problem, const CollapseRule& rule,
                                  const Findings& found, const LocalOptions& options) {
  Pass pass = climbing_pass(problem, options.threads);
  const Vector& first =
      found.maxima.size() > 0 ? found.maxima.entries().front().point : found.last_resort;
  if (found.cancelled)
    return with_evidence(result_at(problem, rule, pass, first, 0, Status::cancelled), found);
  std::optional<Fitted<>> best;
  for (const auto& entry : found.maxima.entries()) {
    if (best && entry.log_likelihood < best->log_likelihood - Maxima::resolution) break;
    Parameters opened = problem.coordinates.parameters(entry.point);
    open_boundaries(problem.model, opened);
    for (const Vector& start : {entry.point, problem.coordinates.point(opened)}) {
      Fitted<> fitted = fit_from(problem, rule, pass, start, options, 0);
      const bool stopped = fitted.status == Status::cancelled;
      if (fitted.usable() && (!best || fitted.log_likelihood > best->log_likelihood + 1e-6))
        best = std::move(fitted);
      if (stopped && best) return with_evidence(std::move(*best), found);
    }
  }
  return with_evidence(best ? std::move(*best) : fit_from(problem, rule, pass, first, options, 0),
                       found);
}

}  // namespace pugmark::detail
