#pragma once

#include <pugmark/detail/io/moment.hpp>
#include <pugmark/io/message.hpp>

#ifdef PUGMARK_TIME_ZONES
#include <date/tz.h>
#endif

#include <array>
#include <chrono>
#include <map>
#include <set>
#include <string>

// Time zones, from the system's database through the `date` library.

namespace pugmark::io::detail {

#ifdef PUGMARK_TIME_ZONES

using ZoneRules = const date::time_zone*;

inline ZoneRules rules_named(const std::string& name) try {
  return date::locate_zone(name);
} catch (const std::runtime_error&) {
  throw OptionError(option::time_zone(name),
                    ": there is no such zone; give one such as Europe/Berlin, or an offset such as "
                    "+01:00");
}

/// The offsets from UTC that a local time can have, the earlier time's first. They differ in the
/// hour that repeats in autumn, and are missing in the hour that spring skips.
inline std::array<double, 2> offsets_under(ZoneRules rules, double local) {
  const auto info =
      rules->get_info(date::local_seconds{std::chrono::seconds{std::llround(std::floor(local))}});
  if (info.result == date::local_info::nonexistent) return {missing, missing};
  const auto& later = info.result == date::local_info::ambiguous ? info.second : info.first;
  return {static_cast<double>(info.first.offset.count()),
          static_cast<double>(later.offset.count())};
}

/// What some abbreviations mean in each zone that uses them all, within half a year of the time
/// given for each. With `only`, no other zone is asked.
inline std::set<std::map<ZoneMark, double>> meanings_of(const std::map<ZoneMark, double>& seen,
                                                        ZoneRules only) {
  std::set<std::map<ZoneMark, double>> meanings;
  for (const date::time_zone& zone : date::get_tzdb().zones) {
    if (only != nullptr && only != &zone) continue;
    std::map<ZoneMark, double> offsets;
    for (const auto& [mark, time] : seen) {
      for (const double days : {-182, 182, -1, 1}) {
        const auto info = zone.get_info(
            date::sys_seconds{std::chrono::seconds{std::llround(time + days * seconds_per_day)}});
        if (info.abbrev == letters_of(mark))
          offsets[mark] = static_cast<double>(info.offset.count());
      }
    }
    if (offsets.size() == seen.size()) meanings.insert(offsets);
  }
  return meanings;
}

#else

using ZoneRules = const void*;

inline ZoneRules rules_named(const std::string& name) {
  throw OptionError(option::time_zone(name),
                    ": this build has no database of zones; give an offset such as +01:00");
}
inline std::array<double, 2> offsets_under(ZoneRules /*rules*/, double /*local*/) { return {}; }
inline std::set<std::map<ZoneMark, double>> meanings_of(const std::map<ZoneMark, double>& /*seen*/,
                                                        ZoneRules /*only*/) {
  return {};
}

#endif

/// A named zone, or one offset such as +01:00 or UTC-3.
struct TimeZone {
  ZoneRules rules = nullptr;
  double offset = 0;

  explicit TimeZone(const std::string& name) {
    const auto fixed = Moment::parse_clock("0:00 " + name);
    if (fixed && fixed->zone() == known_offset) {
      offset = -fixed->clock();
    } else {
      rules = rules_named(name);
    }
  }

  [[nodiscard]] std::array<double, 2> offsets(double local) const {
    return rules != nullptr ? offsets_under(rules, local) : std::array{offset, offset};
  }
};

}  // namespace pugmark::io::detail
