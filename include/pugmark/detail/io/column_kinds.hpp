#pragma once

#include <pugmark/detail/io/moment.hpp>
#include <pugmark/io/numbers.hpp>

#include <algorithm>
#include <string>

// What a sheet's column holds, judged by its first values.

namespace pugmark::io::detail {

/// Whether more than half of a column's first hundred values pass a test.
template <class Test>
bool mostly(const Sheet& sheet, Index column, Test test) {
  Index seen = 0;
  Index passed = 0;
  for (Index row = 0; row < sheet.rows() && seen < 100; ++row) {
    const std::string cell = sheet.text(row, column);
    if (spells_missing(cell)) continue;
    ++seen;
    passed += test(cell) ? 1 : 0;
  }
  return 2 * passed > seen;
}

inline bool has_values(const Sheet& sheet, Index column) {
  return mostly(sheet, column, [](std::string_view) { return true; });
}

inline bool holds_numbers(const Sheet& sheet, Index column) {
  return mostly(sheet, column, spells_number);
}

inline bool holds_dates(const Sheet& sheet, Index column) {
  return mostly(sheet, column,
                [](std::string_view cell) { return !plain_number(cell) && Moment::parse(cell); });
}

inline bool holds_clock_times(const Sheet& sheet, Index column) {
  return mostly(sheet, column, [](std::string_view cell) { return clock_time(cell).has_value(); });
}

inline bool holds_dates_or_clock_times(const Sheet& sheet, Index column) {
  return holds_dates(sheet, column) || holds_clock_times(sheet, column);
}

/// A column as numbers, in which a clock time or a timestamp is its hour of the day.
inline Numbers numbers_or_hours(const Sheet& sheet, Index column) {
  if (!holds_dates(sheet, column)) return numbers(sheet, column);
  if (sheet.is_timestamps(column)) {
    Numbers hours = numbers(sheet, column);
    std::ranges::transform(hours, hours.begin(), hour_of_day);
    return hours;
  }
  Numbers hours(sheet.rows(), missing);
  for (Index row = 0; row < sheet.rows(); ++row) {
    if (spells_missing(sheet.cell(row, column))) continue;
    const auto moment = Moment::parse(sheet.cell(row, column));
    for (const DateOrder order :
         {DateOrder::ymd, DateOrder::dmy, DateOrder::mdy}) {  // any gives the same hour
      if (moment && is_missing(hours[row])) hours[row] = hour_of_day(moment->time(order));
    }
    if (is_missing(hours[row]))
      throw InputError(sheet.quote(row, column),
                       " is not a date and time; correct it, or leave it empty");
  }
  return hours;
}

}  // namespace pugmark::io::detail
