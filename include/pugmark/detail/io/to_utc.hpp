#pragma once

#include <pugmark/detail/io/time_zone.hpp>
#include <pugmark/io/sheet.hpp>
#include <pugmark/io/times.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pugmark::io::detail {

/// Applies the zones that the rows state, and to the other rows the zone that the user names.
inline void convert_to_utc(const Sheet& sheet, Index column, const std::vector<ZoneMark>& marks,
                           const std::string& zone_name, Times& times) {
  const auto zone = zone_name.empty() ? std::nullopt : std::optional<TimeZone>{zone_name};
  std::map<ZoneMark, double> seen;  // each abbreviation, with a time at which it is used
  Index bare = 0;
  for (Index row = 0; row < sheet.rows(); ++row) {
    if (is_missing(times.seconds[row]) || marks[row] == known_offset) continue;
    bare += marks[row] == no_zone ? 1 : 0;
    if (marks[row] != no_zone && seen.try_emplace(marks[row], times.seconds[row]).second &&
        seen.size() > 20)
      throw InputError(sheet.quote(row, column),
                       " ends in letters that are no time zone; remove them");
  }
  auto meanings = seen.empty() ? decltype(meanings_of(seen, nullptr)){}
                               : meanings_of(seen, zone ? zone->rules : nullptr);
  if (seen.size() == 1 && meanings.size() != 1) {
    // One offset throughout, whatever it is, leaves the waits right.
    if (!zone) {
      times.clock = letters_of(seen.begin()->first);
      return;
    }
    if (zone->rules == nullptr) meanings = {{{seen.begin()->first, zone->offset}}};
  }
  if (!seen.empty() && meanings.size() != 1) {
    std::vector<std::string> names;
    for (const auto& entry : seen) names.push_back(letters_of(entry.first));
    throw OptionError(
        sheet.source(), ": the times in column '", sheet.names()[column], "' are in ",
        quoted_list(names),
        meanings.empty() ? ", which the zone does not have" : ", which differ from place to place",
        "; name their zone, as in ", option::time_zone("America/Chicago"));
  }
  times.in_zone = zone && (bare > 0 || !seen.empty());
  if (zone || bare == 0) times.clock = "UTC";
  for (Index row = 0; row < sheet.rows() && (zone || !seen.empty()); ++row) {
    double& time = times.seconds[row];
    if (is_missing(time) || marks[row] == known_offset) continue;
    if (marks[row] != no_zone) {
      time -= meanings.begin()->at(marks[row]);
    } else if (zone) {
      const auto [earlier, later] = zone->offsets(time);
      if (is_missing(earlier))
        throw OptionError(
            sheet.source(), ", ", sheet.place(row), ": ", timestamp_text(time),
            " does not exist in ", zone_name,
            ", whose clocks skip that hour. If the tag kept one offset all year, give that, as in ",
            option::time_zone("+01:00"));
      if (later != earlier) times.later.emplace_back(row, time - later);
      time -= earlier;
    }
  }
}

}  // namespace pugmark::io::detail
