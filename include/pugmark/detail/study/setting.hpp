#pragma once

#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/study/data.hpp>

#include <algorithm>
#include <cmath>

// Where and when the rows of some tracks are, as far as their table says.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The values, or none if any is missing.
inline Numbers complete(Numbers values) {
  return std::ranges::any_of(values, is_missing) ? Numbers{} : std::move(values);
}

inline Numbers hours_of(Numbers times) {
  std::ranges::transform(times, times.begin(), hour_of_day);
  return times;
}

inline Setting setting_of(const PreparedFixes& fixes) {
  const Table& table = fixes.tracks.table();
  const Numbers time = fixes.calendar ? table.numbers("time") : Numbers{};
  return {.x = table.numbers("x"),
          .y = table.numbers("y"),
          .geographic = fixes.geographic,
          .time = time,
          .hour = hours_of(time),
          .interval = fixes.interval,
          .own_steps = true};
}

/// prepare() writes degrees as x and y, and their steps then are not planar distances.
inline bool steps_are_planar(const Setting& setting, const Numbers& steps) {
  for (std::size_t row = 0; row + 1 < steps.size(); ++row) {
    const double planar =
        planar_leg(setting.x[row], setting.y[row], setting.x[row + 1], setting.y[row + 1]).length;
    if (steps[row] > 0 && planar > 0) return steps[row] < 1000 * planar;
  }
  return true;
}

/// No model needs a table's positions, so those that cannot be read only cost their figure.
inline void add_table_positions(const io::Sheet& sheet, Setting& setting) try {
  const auto columns = position_columns(sheet, {});
  if (!columns) return;
  Numbers x = io::numbers(sheet, columns->x);
  setting.y = io::numbers(sheet, columns->y);
  setting.x = std::move(x);
  setting.geographic =
      columns->geographic ||
      (setting.own_steps && !steps_are_planar(setting, io::numbers(sheet, sheet.index("step"))));
} catch (const InputError& error) {
  setting.unreadable_positions = error.what();
}

/// Empty unless every row has a date that can be read; a series then runs by row.
inline Numbers table_times(const io::Sheet& sheet, Recipe& recipe, const Recipe& saved,
                           Notebook& notebook) try {
  const auto columns = time_columns(sheet, recipe.time);
  if (columns.empty() || !io::detail::holds_dates(sheet, columns[0])) return {};
  return complete(read_times(sheet, columns, recipe, saved, notebook).seconds);
} catch (const InputError&) {
  return {};
}

/// Those of a column `time` that holds clock times in every row.
inline Numbers clock_hours(const io::Sheet& sheet) {
  const auto clock = io::detail::find_role(
      sheet, {"time"}, [&](Index column) { return io::detail::holds_clock_times(sheet, column); });
  Numbers hours;
  for (Index row = 0; clock && row < sheet.rows(); ++row)
    hours.push_back(io::detail::clock_time(sheet.cell(row, *clock)).value_or(missing));
  return complete(std::move(hours));
}

/// The wait between a table's rows, if nine in ten are the same to within a tenth; else missing.
/// The rows are `regular` if prepare() made them.
inline double table_interval(const Tracks& tracks, const Numbers& time, bool regular) {
  Numbers waits;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size() && !time.empty(); ++t)
      waits.push_back(std::abs(time[rows[t]] - time[rows[t - 1]]));
  }
  if (waits.empty()) return missing;
  if (regular) return std::round(1000 * waits.front()) / 1000;
  const double interval = pugmark::detail::infer_schedule(waits).interval;
  const auto even = std::ranges::count_if(
      waits, [&](double wait) { return std::abs(wait - interval) < 0.1 * interval; });
  return 10 * even >= 9 * std::ssize(waits) ? interval : missing;
}

/// For tracks that are the sheet's own rows.
inline Setting setting_of(const io::Sheet& sheet, const Tracks& tracks, Recipe& recipe,
                          const Recipe& saved, Notebook& notebook) {
  const bool regular = sheet.find("inserted").has_value();
  Setting setting{
      .time = table_times(sheet, recipe, saved, notebook),
      .own_steps = regular && sheet.find("step"),
      .own_dives = sheet.find("dive") && sheet.find("max_depth") && sheet.find("surface")};
  setting.hour = setting.time.empty() ? clock_hours(sheet) : hours_of(setting.time);
  setting.interval = table_interval(tracks, setting.time, regular);
  add_table_positions(sheet, setting);
  return setting;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
