#pragma once

#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/detail/study/rows.hpp>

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
  const Numbers time = fixes.keys.calendar ? table.numbers("time") : Numbers{};
  return {.x = table.numbers("x"),
          .y = table.numbers("y"),
          .geographic = fixes.geographic,
          .time = time,
          .hour = hours_of(time),
          .interval = fixes.interval,
          .own_steps = true,
          .sd_x = table.has("sd_x") ? table.numbers("sd_x") : Numbers{},
          .sd_y = table.has("sd_y") ? table.numbers("sd_y") : Numbers{}};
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
inline void add_table_positions(const Rows& rows, Setting& setting) try {
  const auto columns = position_columns(rows.sheet, {});
  if (!columns || columns->unsure) return;
  const auto [x, y] = coordinates(rows.sheet, *columns);
  for (std::size_t row = 0; row < rows.source.size(); ++row) {
    setting.x.push_back(rows.padded[row] ? missing : x[rows.source[row]]);
    setting.y.push_back(rows.padded[row] ? missing : y[rows.source[row]]);
  }
  setting.geographic = columns->geographic ||
                       (setting.own_steps && !steps_are_planar(setting, rows.numbers("step")));
} catch (const io::OptionError&) {
  setting.unreadable_positions = "the table has several sets of positions";
} catch (const InputError& error) {
  setting.unreadable_positions = error.what();
}

/// Those of a column `time` that holds clock times in every row.
inline Numbers clock_hours(const Rows& rows) {
  const auto& names = rows.sheet.names();
  const Index clock =
      std::ranges::find_if(names,
                           [](auto& name) { return io::detail::ColumnName{name}.key == "time"; }) -
      names.begin();
  Numbers hours;
  if (clock == std::ssize(names) || !io::detail::holds_clock_times(rows.sheet, clock)) return hours;
  for (const auto row : rows.source)
    hours.push_back(io::detail::clock_time(rows.sheet.cell(row, clock)).value_or(missing));
  return complete(std::move(hours));
}

/// For tracks that are a table's own rows. `time` is empty unless they have dates.
inline Setting setting_of(const Rows& rows, Numbers time, double interval) {
  const io::Sheet& sheet = rows.sheet;
  Setting setting{
      .time = std::move(time),
      .own_steps = sheet.find("inserted") && sheet.find("step"),
      .own_dives = sheet.find("dive") && sheet.find("max_depth") && sheet.find("surface")};
  setting.hour = setting.time.empty() ? clock_hours(rows) : hours_of(setting.time);
  // Plain numbers are seconds only by default, so their waits say nothing of a bout's length.
  if (!setting.time.empty() || !rows.record.recipe.time_unit.empty()) setting.interval = interval;
  add_table_positions(rows, setting);
  return setting;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
