#pragma once

#include <pugmark/data/table.hpp>

#include <chrono>
#include <cmath>
#include <string>

// Times are seconds since 1970-01-01 00:00:00, without a time zone or leap seconds.

namespace pugmark {

inline constexpr double seconds_per_day = 86400;

inline double hour_of_day(double time) {
  return (time - seconds_per_day * std::floor(time / seconds_per_day)) / 3600;
}

/// The hour by the sun, to the minute, for a time in UTC: 12 when the sun is highest.
inline double solar_hour(double time, double longitude) {
  // The equation of time, to about a minute, from the Earth's mean anomaly.
  const double anomaly = 6.24 + 0.01720197 * (time / seconds_per_day - 10957.5);
  const double minutes = -7.659 * std::sin(anomaly) + 9.863 * std::sin(2 * anomaly + 3.5932);
  return hour_of_day(60 * std::round(time / 60 + 4 * longitude + minutes));
}

/// Such as 2005-02-17 05:05:00, which R and pandas read without a format.
inline std::string timestamp_text(double time) {
  if (!(time >= -62167219200 && time < 253402300799)) return to_text(time);  // years 0 to 9999
  const std::chrono::sys_time<std::chrono::milliseconds> moment{
      std::chrono::milliseconds{std::llround(time * 1000)}};
  const auto day = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{moment - day};
  std::string text = "0000-00-00 00:00:00.000";
  const auto write = [&](int last, auto number) {
    for (auto rest = static_cast<unsigned>(number); rest > 0 && last >= 0; rest /= 10)
      text[last--] = static_cast<char>('0' + rest % 10);
  };
  write(3, static_cast<int>(date.year()));
  write(6, date.month());
  write(9, date.day());
  write(12, clock.hours().count());
  write(15, clock.minutes().count());
  write(18, clock.seconds().count());
  write(22, clock.subseconds().count());
  if (clock.subseconds().count() == 0) text.resize(19);
  return text;
}

/// In the largest unit that it is a whole number of, such as 90min.
inline std::string duration_text(double seconds) {
  for (const auto& [unit, name] : {std::pair{seconds_per_day, "d"}, {3600.0, "h"}, {60.0, "min"}}) {
    if (seconds >= unit && std::fmod(seconds, unit) == 0) return concatenate(seconds / unit, name);
  }
  return concatenate(std::round(seconds * 1000) / 1000, "s");
}

/// Such as "1 row" or "3 rows".
inline std::string counted(Index count, std::string_view one, std::string_view many = {}) {
  return count == 1 ? concatenate("1 ", one)
                    : concatenate(count, " ", many.empty() ? one : many, many.empty() ? "s" : "");
}

}  // namespace pugmark
