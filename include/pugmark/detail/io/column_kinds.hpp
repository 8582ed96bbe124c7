#pragma once

#include <pugmark/detail/io/moment.hpp>
#include <pugmark/io/numbers.hpp>

#include <algorithm>
#include <string>
#include <vector>

// What a sheet's column holds, judged by its first values.

namespace pugmark::io::detail {

/// A column's first values.
inline std::vector<std::string> first_values(const Sheet& sheet, Index column,
                                             std::size_t most = 100) {
  std::vector<std::string> values;
  for (Index row = 0; row < sheet.rows() && values.size() < most; ++row) {
    if (std::string cell = sheet.text(row, column); !spells_missing(cell))
      values.push_back(std::move(cell));
  }
  return values;
}

/// Whether more than half of some values pass a test.
template <class Test>
bool mostly(const std::vector<std::string>& values, Test test) {
  const auto passes = [&](const std::string& cell) { return static_cast<bool>(test(cell)); };
  return 2 * std::ranges::count_if(values, passes) > std::ssize(values);
}

template <class Test>
bool mostly(const Sheet& sheet, Index column, Test test) {
  return mostly(first_values(sheet, column), test);
}

inline bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

inline bool spells_date(std::string_view cell) {
  return !plain_number(cell) && Moment::parse(cell);
}

inline bool has_values(const Sheet& sheet, Index column) {
  return !first_values(sheet, column, 1).empty();
}

inline bool holds_numbers(const Sheet& sheet, Index column) {
  return mostly(sheet, column, spells_number);
}

inline bool holds_dates(const Sheet& sheet, Index column) {
  return mostly(sheet, column, spells_date);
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
