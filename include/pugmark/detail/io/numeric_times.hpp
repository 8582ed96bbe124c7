#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/detail/io/time_names.hpp>
#include <pugmark/io/duration.hpp>
#include <pugmark/io/times.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <vector>

// Times, dates and clock times that are written as numbers.

namespace pugmark::io::detail {

/// In seconds, from a unit's name or a duration.
inline double parse_time_unit(const std::string& text) {
  const auto named = time_unit_named(ColumnName{text}.key);
  return named ? *named : parse_duration(text);
}

/// Spreadsheet serials for 1970 to 2099, Unix time in any unit, or a count from any start.
inline Times counted_times(const Sheet& sheet, Index column, const std::string& given_unit,
                           bool is_date) {
  Times times{numbers(sheet, column)};
  Numbers& values = times.seconds;
  const TimeName name{sheet.names()[column]};
  // Programs write 0 for no time.
  const auto fits = [&](double low, double high) {
    const auto inside =
        std::ranges::count_if(values, [=](double v) { return v >= low && v <= high; });
    const auto stated = std::ranges::count_if(values, [](double v) { return std::abs(v) > 0; });
    return inside > 0 && 100 * inside >= 99 * stated;
  };
  // Seconds since midnight have the size of serials, but no long fractions.
  const auto is_short = [](double v) { return !(std::abs(std::remainder(v, 1e-3)) > 1e-7); };
  std::optional<double> unit = given_unit.empty() ? name.unit() : parse_time_unit(given_unit);
  const bool serial = fits(25569, 73050) && (unit ? *unit == seconds_per_day
                                                  : is_date || name.says_date() ||
                                                        !std::ranges::all_of(values, is_short));
  for (const double size : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (!unit && fits(1e8 / size, 1e10 / size)) unit = size;
  }
  const bool since_1970 = unit && fits(1e8 / *unit, 1e10 / *unit);
  times.calendar = serial || since_1970;
  times.unitless = !serial && !unit;
  if (!serial && since_1970 && *unit <= 1) times.clock = "UTC";
  // A serial's eight decimals are good to a millisecond, and its five to a second.
  const auto on_second = [](double v) {
    return !(std::abs(std::remainder(v * seconds_per_day, 1)) > 0.01);
  };
  const auto coarse = [](double v) { return !(std::abs(std::remainder(v, 1e-6)) > 1e-10); };
  const double grain =
      serial && (std::ranges::all_of(values, on_second) || std::ranges::all_of(values, coarse))
          ? 1
          : 1000;
  for (double& time : values) {
    time = serial ? std::round((time - 25569) * seconds_per_day * grain) / grain
                  : (unit.value_or(1) < 1 ? time / (1 / *unit) : time * unit.value_or(1));
    if (!serial && since_1970) time = std::round(time * 1e6) / 1e6;
    if (times.calendar && !(time >= (serial ? 0 : 1e8) && time <= 1e10)) time = missing;
    if (!std::isfinite(time)) time = missing;
  }
  return times;
}

/// From a year of two or four digits, and a day of it that counts from 1 and may have a fraction.
inline Numbers days_of_year(const Sheet& sheet, Index year_column, Index day_column) {
  Numbers times = numbers(sheet, day_column);
  const Numbers years = numbers(sheet, year_column);
  for (Index row = 0; double& time : times) {
    const double given = years[row++];
    if (!(given >= 0 && given < 9999)) {
      time = missing;
      continue;
    }
    const std::chrono::year year{static_cast<int>(given) +
                                 (given < 69 ? 2000 : (given < 100 ? 1900 : 0))};
    const auto first = std::chrono::sys_days{year / 1 / 1}.time_since_epoch().count();
    const bool valid = time >= 1 && time < (year.is_leap() ? 367 : 366);
    time = valid ? std::round((static_cast<double>(first) + time - 1) * seconds_per_day) : missing;
  }
  return times;
}

/// Seconds from midnight, from one column: a fraction of the day, hours, HHMM, HHMMSS or seconds.
/// They are missing if it could be more than one of those.
inline Numbers numeric_clock(const Sheet& sheet, Index column) {
  Numbers values = numbers(sheet, column);
  const auto all = [&](auto holds) {
    return std::ranges::all_of(values, [&](double v) { return is_missing(v) || holds(v); });
  };
  const auto sixty = [](double v) { return v == std::floor(v) && std::fmod(v, 100) < 60; };
  const auto [least, most] = ends_of(values);
  const bool six_digits =
      most > 2400 || mostly(sheet, column, [](auto& cell) { return cell.size() == 6; });
  double unit = TimeName{sheet.names()[column]}.unit().value_or(missing);
  if (most * unit > seconds_per_day) unit = missing;  // such as 1030 under `Hour`
  if (is_missing(unit) && most > 24 && all(sixty) &&
      all([&](double v) { return sixty(std::floor(v / 100)); })) {
    for (double& v : values) {
      const double packed = six_digits ? v : 100 * v;
      v = 3600 * std::floor(packed / 1e4) + 60 * std::fmod(std::floor(packed / 100), 100) +
          std::fmod(packed, 100);
    }
    unit = 1;
  }
  const bool like_minutes = !all([](double v) { return std::fmod(v, 0.25) == 0; }) &&
                            all([&](double v) { return sixty(std::round(v * 1e6) / 1e4); });
  if (is_missing(unit))
    unit = most < 1 ? seconds_per_day : (most <= 24 ? 3600 : (most > 1440 ? 1 : missing));
  if (least < 0 || (unit == 3600 && like_minutes)) unit = missing;  // 10.30 may be half past ten
  for (double& v : values) {
    v = unit > 1 ? std::round(v * unit) : v * unit;
    if (v > seconds_per_day) v = missing;
  }
  return values;
}

/// The same from columns of the hour, the minute and perhaps the second.
inline Numbers clock_of_parts(const Sheet& sheet, std::span<const Index> columns) {
  Numbers seconds(sheet.rows());
  for (double unit = 3600; const Index column : columns) {
    for (Index row = 0; const double part : numbers(sheet, column))
      seconds[row++] += part >= 0 && part <= (unit == 3600 ? 24 : 60) ? part * unit : missing;
    unit /= 60;
  }
  return seconds;
}

}  // namespace pugmark::io::detail
