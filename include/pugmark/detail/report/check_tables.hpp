#pragma once

#include <pugmark/analysis/misfit.hpp>
#include <pugmark/detail/report/subject.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

// Box plots, predictive checks and residuals.

namespace pugmark::inline PUGMARK_ISA::report::detail {

inline void add_boxes(const Subject& subject, std::size_t s, Draft& table) {
  std::vector<Numbers> by_state(subject.states.size());
  for (std::size_t row = 0; row < subject.path.size(); ++row) {
    if (!is_missing(subject.values[s][row]))
      by_state[subject.path[row]].push_back(subject.values[s][row]);
  }
  for (std::size_t state = 0; state < by_state.size(); ++state) {
    Numbers& own = by_state[state];
    pugmark::detail::sort_numbers(own);
    if (!own.empty())
      table.add(subject.column(s), subject.states[state], own.front(),
                pugmark::detail::quantile(own, 0.25), pugmark::detail::quantile(own, 0.5),
                pugmark::detail::quantile(own, 0.75), own.back());
  }
}

inline void add_predictions(const Subject& subject, std::size_t s, const Tracks& timed, int max_lag,
                            Drafts& tables) {
  const auto replicates = static_cast<int>(std::clamp<Index>(10'000'000 / timed.rows(), 40, 200));
  CheckOptions options{
      .hour = subject.assessment->hours.empty() ? "" : study::Assessment::hour_column,
      .max_lag = max_lag,
      .replicates = {.count = replicates,
                     .threads = subject.control->threads,
                     .progress =
                         study::detail::progress_of(*subject.control, study::Task::reporting)},
      .given_path = false};
  if (subject.logarithmic[s]) options.transform = [](double y) { return std::log10(y); };
  const PredictiveCheck check = predictive_check(*subject.model, timed, subject.column(s), options);
  const auto add = [&](Draft& table, const std::vector<Comparison>& list, std::size_t first) {
    for (std::size_t k = first; k < list.size(); ++k) {
      const Comparison& one = list[k];
      if (std::isfinite(one.observed))
        table.add(subject.column(s), k, one.observed, one.expected(), one.simulated.lower,
                  one.simulated.upper);
    }
  };
  add(tables["mean_by_hour"], check.mean_by_hour, 0);
  add(tables["autocorrelation"], check.autocorrelation, 1);
}

inline void add_residuals(const Residuals& residuals, const Tracks& tracks, int max_lag,
                          Drafts& tables) {
  const auto points = qq_points(residuals.overall);
  Draft& quantiles = tables["residual_quantiles"];
  double last = -infinity;
  for (const auto& [expected, observed] : points) {
    if (expected < last + 0.02) {
      quantiles.note = "Thinned: of points closer than 0.02, one is drawn.";
    } else {
      quantiles.add(residuals.column, expected, observed);
      last = expected;
    }
  }
  const Vector lags = autocorrelation(residuals.overall, tracks, max_lag);
  const Vector limits = autocorrelation_limits(residuals.overall, tracks, max_lag);
  for (int lag = 1; lag <= max_lag; ++lag) {
    if (std::isfinite(lags[lag]))
      tables["residual_autocorrelation"].add(residuals.column, lag, lags[lag], limits[lag]);
  }
}

inline void add_check_tables(const Subject& subject, Drafts& tables) {
  Tracks timed = subject.assessment->tracks_with_hours();
  if (timed.rows() > 2 * pugmark::detail::sample_rows) {
    timed = pugmark::detail::sample_of(timed);
    tables["mean_by_hour"].note = tables["autocorrelation"].note =
        concatenate("From ", timed.rows(), " rows, in stretches spread over the tracks.");
  }
  const int max_lag = pugmark::detail::lags_to_check(timed);
  for (std::size_t s = 0;
       const Residuals& residuals : pseudo_residuals(subject.assessment->problem(), *subject.tracks,
                                                     1, subject.control->threads)) {
    if (subject.dives && subject.about(s).support != Support::binary &&
        subject.about(s).levels.empty())
      add_boxes(subject, s, tables["box_plots"]);
    if (subject.about(s).levels.empty()) add_predictions(subject, s, timed, max_lag, tables);
    ++s;
    add_residuals(residuals, *subject.tracks, max_lag, tables);
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
