#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/model/levels.hpp>
#include <pugmark/detail/terms/pace.hpp>
#include <pugmark/io/cells.hpp>
#include <pugmark/study/plan.hpp>
#include <pugmark/study/results.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

// Rows to simulate on, where the user gives none.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Adds the covariates that need no data: the time of each cycle, which advances by `step` in each
/// of a track's `rows`, and the labels of random intercepts.
inline void add_covariates(const Model& model, double step, Index rows, Table& table) {
  const pugmark::detail::Inputs inputs = pugmark::detail::inputs_of_all(model.formulas());
  for (const auto* formula : model.formulas()) {
    for (const auto& [name, levels] : formula->levels()) {
      if (levels.back().empty() && !table.has(name)) table.set({name, table.numbers("id")});
    }
    const auto& cycle = formula->cycle();
    if (!cycle) continue;
    const auto& time = inputs[pugmark::detail::main_input(inputs, cycle->column)];
    pugmark::detail::Pace pace{.tick = step, .lap = time.period};
    if (time.trend && !time.one_cycle) pace.lap = time.column == "hour" ? 24 : infinity;
    table.set({time.column,
               tabulate(table.rows(), [&](Index row) { return pace.after(0, row % rows); })});
  }
}

/// Tracks from midnight on 1 January 2000, with a time of day or of the cycle if the model has one.
inline Tracks invented_tracks(const Fit& fit, Index tracks, Index rows) {
  constexpr Index most_rows = 50'000'000;
  if (tracks < 1 || rows < 1)
    throw InputError("cannot simulate ", tracks, " tracks of ", rows, " rows; ask for 1 or more");
  if (rows * tracks > most_rows)
    throw InputError("that is more than ", most_rows, " rows in all; ask for fewer");
  const Model& model = fit.model;
  const double recorded = fit.data.recipe.interval.value_or(missing);
  const double step = model.time_step > 0 ? model.time_step : (recorded > 0 ? recorded / 3600 : 1);
  const double seconds = recorded > 0 ? recorded : 3600 * step;
  // These are new individuals, so none may have the label of one with fitted intercepts.
  double first_id = 1;
  for (const auto& [column, labels] : pugmark::detail::random_levels(model)) {
    for (const std::string& label : labels)
      first_id = std::max(first_id, std::floor(io::plain_number(label).value_or(0)) + 1);
  }
  Numbers id;
  Numbers time;
  for (Index k = 0; k < rows * tracks; ++k) {
    const std::ldiv_t place = std::ldiv(k, rows);
    id.push_back(static_cast<double>(place.quot) + first_id);
    time.push_back(10957 * seconds_per_day + seconds * static_cast<double>(place.rem));
  }
  Table table;
  table.set({"id", std::move(id)});
  table.set(Column::of_timestamps("timestamp", std::move(time)));
  add_covariates(model, step, rows, table);
  if (const std::string& waits = model.transition().wait_column(); !waits.empty()) {
    table.set({waits, Numbers(table.rows(), seconds / 3600)});
    table.set({"log_elapsed", Numbers(table.rows(), std::log(seconds / 3600))});
  }
  Names lacking = model.covariates();
  std::erase_if(lacking, [&](const std::string& name) { return table.has(name); });
  if (!lacking.empty())
    throw InputError("the model needs ", quoted_list(lacking),
                     "; name a file or table that has them, after the model");
  return Tracks{std::move(table), {.id = "id"}};
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
