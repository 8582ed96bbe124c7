#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/detail/io/names.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Finding the pairs of columns that could hold a sheet's positions.

namespace pugmark::io::detail {

struct PositionColumns {
  Index x;
  Index y;  ///< the same column as x, if it holds points such as POINT (11.9 48)
  bool geographic;
  int doubt = 0;        ///< from the names
  bool unsure = false;  ///< whether they say more than "position", as those of body parts do
};

/// The first two numbers of POINT (11.9 48) or R's c(11.9, 48).
inline std::optional<std::array<double, 2>> point_in(std::string_view cell) {
  if (spells_missing(cell) || same_letters(cell, "POINT EMPTY"))
    return std::array{missing, missing};
  const std::size_t open = cell.find('(');
  if (open == cell.npos || !cell.ends_with(')') ||
      !(cell.starts_with("c(") || cell.substr(0, open).find("POINT") != cell.npos))
    return std::nullopt;
  cell.remove_prefix(open);
  std::array<double, 2> point{};
  for (double& value : point) {
    cell.remove_prefix(cell.find_first_not_of("(, "));
    const std::string_view digits = cell.substr(0, cell.find_first_of(", )"));
    if (!plain_number(digits) && !spells_missing(digits)) return std::nullopt;
    value = plain_number(digits).value_or(missing);
    cell.remove_prefix(digits.size());
  }
  return cell.find(',') == cell.npos ? std::optional{point} : std::nullopt;
}

/// A name with `word` replaced by a star, for each of its first and last occurrences.
inline std::vector<std::string> stems_around(const std::string& key, WordList words) {
  std::vector<std::string> stems;
  for (const std::string_view word : words) {
    for (const std::size_t at : {key.find(word), key.rfind(word)}) {
      if (at != key.npos) stems.push_back(std::string{key}.replace(at, word.size(), "*"));
    }
  }
  return stems;
}

/// Whether the rest of two names says no more than "position".
inline bool is_plain_stem(const std::string& stem) {
  return ColumnName::is_made_of(
      stem, {"*", "location", "loc", "position", "pos", "coordinate", "coord", "gps", "utm",
             "decimal", "degrees", "deg", "dd", "wgs84", "wgs", "proj", "point", "fix", "m"});
}

/// Whether it names something else with two axes, such as an error or the place of capture.
inline bool is_foreign_stem(const std::string& stem) {
  const ColumnName rest{stem};
  return rest.contains({"err", "sd", "var", "sigma", "acc", "gyr", "mag", "ecef", "activ", "deploy",
                        "releas", "captur", "colony", "nest", "start", "vel", "speed"}) ||
         rest.is({"se", "d", "end"});
}

/// The columns whose names have one of the words, by the rest of those names.
inline std::multimap<std::string, Index> stems_of(const Sheet& sheet, WordList words) {
  std::multimap<std::string, Index> stems;
  for (Index column = 0; const std::string& name : sheet.names()) {
    for (std::string& stem : stems_around(ColumnName{name}.key, words))
      stems.emplace(std::move(stem), column);
    ++column;
  }
  return stems;
}

/// Adds the pairs whose names differ only in a word for each axis.
inline void add_pairs(const Sheet& sheet, WordList across, WordList up, bool geographic,
                      std::vector<PositionColumns>& found) {
  const auto ups = stems_of(sheet, up);
  const auto heights = stems_of(sheet, {"z"});
  for (const auto& [stem, x] : stems_of(sheet, across)) {
    const auto other = ups.lower_bound(stem);
    if (other == ups.end() || other->first != stem || other->second == x ||
        std::ranges::count(found, x, &PositionColumns::x) > 0 || !mostly(sheet, x, has_digit) ||
        !has_values(sheet, other->second))
      continue;
    const bool unsure = !is_plain_stem(stem);
    const bool solid = !geographic && heights.contains(stem);  // as an accelerometer's axes are
    if (unsure && (solid || is_foreign_stem(stem))) continue;
    found.push_back({x, other->second, geographic,
                     (geographic ? 0 : 3) + (unsure ? 2 : 0) + (solid ? 1 : 0), unsure});
  }
}

/// Every such pair, and every column of points; the likeliest first, and degrees before planar
/// coordinates.
inline std::vector<PositionColumns> position_candidates(const Sheet& sheet) {
  std::vector<PositionColumns> found;
  add_pairs(sheet, {"longitudee", "longitude", "longitud", "long", "lon", "lng"},
            {"latituden", "latitude", "latitud", "lat"}, true, found);
  add_pairs(sheet, {"easting", "east", "x"}, {"northing", "north", "y"}, false, found);
  add_pairs(sheet, {"utme"}, {"utmn"}, false, found);
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    const ColumnName name{sheet.names()[column]};
    if (!name.contains({"wkt", "geom", "point", "position", "location", "coord"})) continue;
    // A GIS file's own geometry is more exact than any copy among its attributes.
    if (mostly(sheet, column, point_in))
      found.push_back({column, column, true, name.key == "wkt" ? -1 : 1});
  }
  std::ranges::stable_sort(found, {},
                           [](const PositionColumns& one) { return std::pair{one.doubt, one.x}; });
  return found;
}

}  // namespace pugmark::io::detail
