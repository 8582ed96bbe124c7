#pragma once

#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>
#include <pugmark/study/assessment.hpp>
#include <pugmark/study/intervals.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

// Residuals and predictive checks, as tables.

namespace pugmark::inline PUGMARK_ISA::study {

struct ResidualOptions {
  bool within_state = false;  ///< given the `state` on a drawn path, and not the earlier rows
  std::uint64_t seed = 1;
  bool force = false;  ///< as in decode()
};

/// Each stream's pseudo-residuals, with a row for each of the user's.
inline NotedTable residuals(const Fit& fit, const Data& data, const ResidualOptions& options = {},
                            const Control& control = {}) {
  detail::Notebook notebook{control};
  detail::require_finished(fit, options.force);
  const Model model = detail::applied_model(fit, data.tracks, options.force, notebook);
  const auto all = pseudo_residuals(model, data.tracks, options.seed, control.threads);
  Table table;
  for (const Residuals& own : all) {
    const Numbers& values = options.within_state ? own.within_state : own.overall;
    table.set({own.column, detail::by_given_row(data, [&](Index row) { return values[row]; })});
  }
  if (options.within_state) {
    const auto state = [&](Index row) { return all.front().states[row] + 1; };
    detail::append(table, {"state", detail::by_given_row(data, state)});
  }
  return {std::move(table), notebook.notes()};
}

struct PredictiveOptions {
  bool log = false;  ///< checks the stream's natural logarithm
  int max_lag = 48;
  Replicates replicates{.count = 100};
};

/// A stream's means by hour and autocorrelation, as observed and under the model.
struct PredictiveTables {
  Table
      points;  ///< `statistic`, `at`, `observed`, `model`, and the simulations' `lower` and `upper`
  Table curves;  ///< `statistic`, and its Discrepancy's `size` and `p_value`
};

/// There are no means by hour if the data has no hours.
inline PredictiveTables predictive_check(const Assessment& assessment, const std::string& stream,
                                         const PredictiveOptions& options = {},
                                         const Control& control = {}) {
  CheckOptions settings{.hour = assessment.hours.empty() ? "" : Assessment::hour_column,
                        .max_lag = options.max_lag,
                        .replicates = detail::under(control, options.replicates),
                        .given_path = false};
  const Model& model = assessment.fit.model;
  if (options.log && !detail::is_positive(model.layout().margin(stream).stream->about.support))
    throw InputError("stream '", stream, "' is not positive, so check it without logarithms");
  if (options.log) settings.transform = [](double y) { return std::log(y); };
  const PredictiveCheck check =
      pugmark::predictive_check(model, assessment.tracks_with_hours(), stream, settings);

  struct Point : Comparison {
    const char* statistic;
    Index at;
  };
  struct Curve : Discrepancy {
    const char* statistic;
  };
  std::vector<Point> points;
  std::vector<Curve> curves;
  const auto take = [&](const char* name, const auto& list, Index first, Discrepancy whole) {
    for (Index at = first; at < std::ssize(list); ++at) points.push_back({list[at], name, at});
    if (!list.empty()) curves.push_back({whole, name});
  };
  take("mean_by_hour", check.mean_by_hour, 0, check.over_hours);
  take("autocorrelation", check.autocorrelation, 1, check.over_lags);

  PredictiveTables tables;
  const auto add = [&](const std::string& name, auto property) {
    detail::add_column(tables.points, name, points, property);
  };
  add("statistic", &Point::statistic);
  add("at", &Point::at);
  add("observed", &Point::observed);
  add("model", &Point::expected);
  add("lower", [](const Point& one) { return one.simulated.lower; });
  add("upper", [](const Point& one) { return one.simulated.upper; });
  detail::add_column(tables.curves, "statistic", curves, &Curve::statistic);
  detail::add_column(tables.curves, "size", curves, &Curve::size);
  detail::add_column(tables.curves, "p_value", curves, &Curve::p_value);
  return tables;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
