#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/io/cells.hpp>

#include <string_view>
#include <utility>

namespace pugmark::io {

/// Such as 1h, 90 min, 0.5d or 30s, in seconds.
inline double parse_duration(std::string_view text) {
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::string_view unit = trimmed(text.substr(end));
  const auto value = plain_number(trimmed(text.substr(0, end)));
  for (const auto& [name, seconds] : {std::pair<std::string_view, double>{"seconds", 1},
                                      {"secs", 1},
                                      {"minutes", 60},
                                      {"mins", 60},
                                      {"hours", 3600},
                                      {"hrs", 3600},
                                      {"days", seconds_per_day},
                                      {"weeks", 7 * seconds_per_day}}) {
    if (value && *value > 0 && !unit.empty() && same_letters(unit, name.substr(0, unit.size())))
      return *value * seconds;
  }
  throw InputError(
      "'", text,
      "' is not a duration; give a positive number with its unit, such as 30s, 5min, 1h or 2d");
}

}  // namespace pugmark::io
