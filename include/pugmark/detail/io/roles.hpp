#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/io/message.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

// Finding which of a tag's columns hold the id, the time, the position and the depth.

namespace pugmark::io::detail {

/// A header's letters and digits in lower case, without a unit in brackets or a dBase type such as
/// ",N,12,7". A time zone in brackets stays.
inline std::string name_key(std::string_view name) {
  std::string key;
  for (const char c : name.substr(0, name.find_first_of(",[("))) {
    if (is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'z')) key += lower_case(c);
  }
  for (const std::string_view zone : {"(UTC)", "[UTC]", "(GMT)", "[GMT]"}) {
    if (name.size() > zone.size() && same_letters(name.substr(name.size() - zone.size()), zone))
      key += "utc";
  }
  return key;
}

/// The column whose name_key() comes earliest among `keys`, of those that have values and for
/// which `suits(column)` holds.
template <class Predicate>
std::optional<Index> find_role(const Sheet& sheet, std::initializer_list<std::string_view> keys,
                               Predicate suits) {
  for (const std::string_view key : keys) {
    for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
      if (name_key(sheet.names()[column]) == key && has_values(sheet, column) && suits(column))
        return column;
    }
  }
  return std::nullopt;
}

inline std::optional<Index> find_role(const Sheet& sheet,
                                      std::initializer_list<std::string_view> keys) {
  return find_role(sheet, keys, [](Index) { return true; });
}

/// The column that names the animal or, failing that, its tag. A column that numbers the rows is
/// neither.
inline std::optional<Index> find_id(const Sheet& sheet) {
  return find_role(sheet,
                   {"individuallocalidentifier",
                    "animalid",
                    "individualid",
                    "id",
                    "individual",
                    "animal",
                    "animalname",
                    "ind",
                    "indiv",
                    "indid",
                    "birdid",
                    "band",
                    "ring",
                    "deployid",
                    "deploymentid",
                    "individualname",
                    "taglocalidentifier",
                    "collarid",
                    "collarcode",
                    "collar",
                    "collarserialnumber",
                    "tagid",
                    "tag",
                    "deviceid",
                    "devicename",
                    "device",
                    "deviceinfoserial",
                    "serialnumber",
                    "serial",
                    "transmitter",
                    "pttid",
                    "ptt",
                    "platformid",
                    "trackid",
                    "name"},
                   [&](Index column) {
                     return sheet.rows() < 3 ||
                            std::ssize(sheet.labels(column).levels) < sheet.rows();
                   });
}

/// The columns of one timestamp, of a date and a clock time, or of the parts from the year on; in
/// UTC if there is a choice.
inline std::vector<Index> find_time(const Sheet& sheet) {
  const auto date = [&](Index column) {
    return holds_dates(sheet, column) || holds_numbers(sheet, column);
  };
  const auto clock = [&](Index column) { return !holds_dates(sheet, column); };
  if (const auto one = find_role(sheet, {"timestamp", "timestamputc", "utctimestamp"}, date))
    return {*one};
  const auto day = find_role(sheet,
                             {"utcdate", "dateutc", "gmtdate", "dategmt", "date", "fixdate",
                              "gpsdate", "acquisitiondate", "lmtdate", "localdate"},
                             date);
  const auto time = find_role(sheet,
                              {"utctime", "timeutc", "gmttime", "timegmt", "time", "fixtime",
                               "gpstime", "acquisitiontime", "lmttime", "localtime", "timeofday"},
                              clock);
  if (day && time) return {*day, *time};
  if (const auto one = find_role(
          sheet, {"utcdatetime", "datetimeutc", "gmtdatetime",     "datetimegmt", "gmt",
                  "utc",         "gmttime",     "utctime",         "timeutc",     "timegmt",
                  "datetime",    "dateandtime", "acquisitiontime", "acqtimeutc",  "gpsfixtime",
                  "fixtime",     "gpstime",     "locdate",         "time",        "t"},
          date)) {
    return {*one};
  }
  std::vector<Index> parts;
  for (const auto part :
       {find_role(sheet, {"year", "yr", "yyyy"}), find_role(sheet, {"month", "mon", "mo"}),
        find_role(sheet, {"day", "dd"}), find_role(sheet, {"hour", "hr", "hh"}),
        find_role(sheet, {"minute", "min", "mins"}),
        find_role(sheet, {"second", "sec", "secs", "ss"})}) {
    if (!part) break;
    parts.push_back(*part);
  }
  if (parts.size() == 3 && time) parts.push_back(*time);
  if (parts.size() > 3 || (parts.size() == 3 && !day)) return parts;
  std::vector<Index> dates;
  std::vector<Index> clocks;
  std::vector<std::string> names;
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    if (!holds_dates_or_clock_times(sheet, column)) continue;
    (holds_dates(sheet, column) ? dates : clocks).push_back(column);
    names.push_back(sheet.names()[column]);
  }
  if (day && clocks.empty()) return {*day};
  if (dates.size() > 1 || clocks.size() > dates.size()) {
    throw OptionError(sheet.source(), ": cannot tell a date and time from ", quoted_list(names),
                      "; name them with ", option::time("DATE[,TIME]"));
  }
  dates.insert(dates.end(), clocks.begin(), clocks.end());
  return dates;
}

inline std::optional<Index> find_longitude(const Sheet& sheet) {
  return find_role(sheet, {"locationlong", "longitude", "lon", "long", "lng", "gpslongitude",
                           "gpslon", "decimallongitude", "longitudedeg", "londeg", "londd",
                           "longdd", "longitudee", "lonwgs84"});
}

inline std::optional<Index> find_latitude(const Sheet& sheet) {
  return find_role(sheet,
                   {"locationlat", "latitude", "lat", "gpslatitude", "gpslat", "decimallatitude",
                    "latitudedeg", "latdeg", "latdd", "latituden", "latwgs84"});
}

inline std::optional<Index> find_easting(const Sheet& sheet) {
  return find_role(sheet, {"easting", "utmeasting", "gpsutmeasting", "utmx", "xutm", "utme", "east",
                           "x", "xcoord"});
}

inline std::optional<Index> find_northing(const Sheet& sheet) {
  return find_role(sheet, {"northing", "utmnorthing", "gpsutmnorthing", "utmy", "yutm", "utmn",
                           "north", "y", "ycoord"});
}

inline std::optional<Index> find_depth(const Sheet& sheet) {
  return find_role(sheet, {"depth", "depthm", "correcteddepth", "divedepth"});
}

/// Whether a column's name suggests steps, distances or speeds.
inline bool is_named_as_length(std::string_view name) {
  const std::string key = name_key(name);
  const auto has = [&](const char* word) { return key.find(word) != std::string::npos; };
  return key == "sl" ||
         std::ranges::any_of(std::array{"step", "dist", "displacement", "speed", "velocity"}, has);
}

}  // namespace pugmark::io::detail
