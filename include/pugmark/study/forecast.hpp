#pragma once

#include <pugmark/analysis/forecast.hpp>
#include <pugmark/detail/study/applied.hpp>
#include <pugmark/study/results.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::study {

/// Each individual's next rows: their time and covariates, the state probabilities, and each
/// stream's mean and quantiles, or the probability of each of its labels. `force` is as in
/// decode().
inline NotedTable forecast(const Fit& fit, const Data& data, const ForecastOptions& options = {},
                           bool force = false, const Control& control = {}) {
  detail::Notebook notebook{control};
  detail::require_finished(fit, force);
  const Model model = detail::applied_model(fit, data.tracks, force, notebook);
  const Forecast result = pugmark::forecast(model, data.tracks, options);
  if (data.imputations.count > 0)
    notebook.fact(Note::Kind::rows, "The forecast goes on from the first of the imputed tracks.");
  if (model.transition().is_continuous() && std::ranges::max(result.beyond) > 0) {
    if (std::ranges::any_of(model.formulas(),
                            [](auto* terms) { return terms->cycle().has_value(); }))
      throw InputError("with a cycle in continuous time, a forecast needs its times; add ",
                       options.steps, " rows without observations after each individual's last");
    notebook.fact(Note::Kind::rows, "Beyond the table, the rows are as far apart as its last two.");
  }

  Table table;
  const Index rows = result.future.rows();
  const auto add = [&](const std::string& name, auto value) {
    detail::append(table, {name, detail::tabulate(rows, value)});
  };
  if (const std::string& id = data.tracks.keys().id; !id.empty())
    table.set(result.future.column(id));
  add("ahead", [&](Index row) { return static_cast<double>(row % options.steps + 1); });
  if (const Setting& setting = data.setting; !setting.time.empty() && setting.interval > 0) {
    detail::append(table, Column::of_timestamps("time", detail::tabulate(rows, [&](Index row) {
                                                  return setting.time[result.sources[row]] +
                                                         result.beyond[row] * setting.interval;
                                                })));
  }
  for (const std::string& name : model.covariates()) {
    if (!table.has(name)) table.set(result.future.column(name));
  }
  for (int state = 0; state < model.states(); ++state)
    add(concatenate("probability_", state + 1),
        [&](Index row) { return std::min(result.states(row, state), 1.0); });
  for (const ColumnForecast& own : result.columns) {
    if (own.levels.empty()) add(own.column + "_mean", [&](Index row) { return own.mean[row]; });
    for (Index k = 0; k < own.values.cols(); ++k) {
      add(own.levels.empty() ? concatenate(own.column, "_q", options.quantiles[k])
                             : concatenate(own.column, "_", own.levels[k]),
          [&](Index row) { return own.values(row, k); });
    }
  }
  return {std::move(table), notebook.notes()};
}

}  // namespace pugmark::inline PUGMARK_ISA::study
