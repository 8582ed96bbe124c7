#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/io/names.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

// What the name of a column says about time.

namespace pugmark::io::detail {

/// In seconds, for the name of a unit.
inline std::optional<double> time_unit_named(std::string_view word) {
  const auto is = [&](WordList names) { return std::ranges::count(names, word) > 0; };
  if (is({"ns", "nanoseconds"})) return 1e-9;
  if (is({"us", "microseconds", "micros"})) return 1e-6;
  if (is({"ms", "msec", "millis", "milliseconds"})) return 1e-3;
  if (is({"s", "sec", "secs", "second", "seconds"})) return 1;
  if (is({"min", "mins", "minute", "minutes"})) return 60;
  if (is({"h", "hr", "hrs", "hour", "hours"})) return 3600;
  if (is({"d", "day", "days"})) return seconds_per_day;
  return is({"week", "weeks"}) ? std::optional{7 * seconds_per_day} : std::nullopt;
}

struct TimeName : ColumnName {
  using ColumnName::ColumnName;

  /// A part of a date or a clock, in order from the year (0) to the second (5).
  [[nodiscard]] bool is_part(int part) const {
    std::string bare = key;
    for (const std::string_view zone : {"utc", "gmt", "gps", "lmt", "local"}) {
      if (const std::size_t at = bare.find(zone); at != bare.npos) bare.erase(at, zone.size());
    }
    static constexpr std::array<std::array<std::string_view, 4>, 6> parts{
        {{"year", "yr", "yyyy", "yy"},
         {"month", "mon", "mo", "mm"},
         {"day", "dd", "dy", "dayofmonth"},
         {"hour", "hr", "hh", "hours"},
         {"minute", "min", "mins", "minutes"},
         {"second", "sec", "secs", "ss"}}};
    return std::ranges::count(parts[part], bare) > 0;
  }

  [[nodiscard]] bool is_day_of_year() const {
    return contains({"julian", "dayofyear", "yearday"}) || has_word({"doy", "yday", "jday"});
  }
  [[nodiscard]] bool is_frame() const {
    return contains({"frame"}) && is_made_of(key, {"frames", "frame", "video", "index", "idx", "id",
                                                   "no", "nr", "num", "number"});
  }

  /// The unit that the name ends in, as in `time_h`, `Time (min)` or `seconds`.
  [[nodiscard]] std::optional<double> unit() const {
    if (is_day_of_year()) return seconds_per_day;
    if (words.empty() || key.size() + words.size() < 3 || contains({"ofday"})) return std::nullopt;
    return time_unit_named(words.back());
  }

  /// Whether it names the time of a row, and nothing else: `GPS_DateTime`, but not `time_to_fix`.
  [[nodiscard]] bool is_plain() const {
    std::string_view bare = key;
    if (words.size() > 1 && unit() && bare.ends_with(words.back()))
      bare.remove_suffix(words.back().size());
    return bare == "t" || bare == "ts" ||
           (contains({"time", "date", "utc", "gmt", "epoch", "unix", "posix", "elapsed", "datum",
                      "zeit", "fecha", "hora", "heure"}) &&
            is_made_of(bare, {"time",  "date",  "stamp",  "utc",     "gmt",         "epoch",
                              "unix",  "posix", "ct",     "elapsed", "gps",         "fix",
                              "loc",   "local", "lmt",    "acq",     "acquisition", "and",
                              "ofday", "study", "serial", "obs",     "sample",      "record",
                              "datum", "zeit",  "uhr",    "fecha",   "hora",        "heure"}));
  }

  /// Whether it names the time of something else, such as a transmission or a capture.
  [[nodiscard]] bool is_foreign() const {
    return contains({"transmi", "receiv", "upload", "download", "import", "creat", "modif", "updat",
                     "deploy", "releas", "captur", "birth", "death", "sunris", "sunset",
                     "duration"}) ||
           has_word({"end", "stop", "last", "next", "scts", "sent", "dur", "dawn", "dusk"});
  }

  [[nodiscard]] bool is_utc() const { return contains({"utc", "gmt"}) || has_word({"utc", "gmt"}); }
  [[nodiscard]] bool is_local() const { return contains({"local", "lmt"}) || has_word({"local"}); }
  [[nodiscard]] bool says_date() const { return contains({"date", "stamp", "datum", "fecha"}); }

  /// Whether it has anything to do with time, and so cannot name individuals.
  [[nodiscard]] bool is_temporal() const {
    return is_plain() || is_day_of_year() || is_frame() ||
           has_word({"year", "yr", "month", "week", "day", "night", "hour", "hr", "minute", "min",
                     "second", "sec", "time", "date", "season", "period"});
  }
};

}  // namespace pugmark::io::detail
