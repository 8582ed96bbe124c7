#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/data/preparation.hpp>
#include <pugmark/detail/study/keys.hpp>

#include <algorithm>
#include <optional>
#include <string>

// The columns that say where each row is, and the turns toward a goal.

namespace pugmark::inline PUGMARK_ISA::study::detail {

struct PositionColumns {
  Index x;
  Index y;
  bool geographic;
};

/// The columns that a recipe names, or else those that look like positions; degrees if both do.
inline std::optional<PositionColumns> position_columns(const io::Sheet& sheet,
                                                       const Recipe& recipe) {
  if (!(recipe.lon + recipe.lat).empty())
    return PositionColumns{sheet.index(recipe.lon), sheet.index(recipe.lat), true};
  if (!(recipe.x + recipe.y).empty())
    return PositionColumns{sheet.index(recipe.x), sheet.index(recipe.y), false};
  if (const auto lon = io::detail::find_longitude(sheet), lat = io::detail::find_latitude(sheet);
      lon && lat)
    return PositionColumns{*lon, *lat, true};
  if (const auto x = io::detail::find_easting(sheet), y = io::detail::find_northing(sheet); x && y)
    return PositionColumns{*x, *y, false};
  return std::nullopt;
}

/// Sets `x` and `y` in a table of the sheet's rows, and enters their columns in the recipe.
inline void read_positions(const io::Sheet& sheet, const PositionColumns& columns, Table& table,
                           Recipe& recipe, Notebook& notebook) {
  table.set({"x", io::numbers(sheet, columns.x)});
  table.set({"y", io::numbers(sheet, columns.y)});
  const auto within = [&](const char* column, double limit) {
    return std::ranges::none_of(table.numbers(column),
                                [=](double value) { return std::abs(value) > limit; });
  };
  const Words names = names_of(sheet, {columns.x, columns.y});
  if (!columns.geographic && recipe.x.empty() && within("x", 360) && within("y", 90)) {
    throw io::OptionError(sheet.source(), ": columns ", quoted_list(names),
                          " could be degrees or planar; name them with ", option::lon, " and ",
                          option::lat, ", or with ", option::x, " and ", option::y);
  }
  (columns.geographic ? recipe.lon : recipe.x) = names[0];
  (columns.geographic ? recipe.lat : recipe.y) = names[1];
  notebook.fact(Note::Kind::columns, "Position: ", quoted_list(names),
                columns.geographic ? ", in degrees; steps are in metres." : ", planar.");
}

/// The turns toward a place X,Y, or toward a bearing that is a number or a column.
inline Numbers turns_toward_goal(const io::Sheet& sheet, const std::string& goal,
                                 const Prepared& fixes, bool geographic) {
  const LegBetween leg = geographic ? geodesic_leg : planar_leg;
  if (const auto column = sheet.find(goal)) {
    const Numbers bearings = io::numbers(sheet, *column);
    return turns_toward(fixes.tracks, [&](Index row) { return bearings[fixes.source[row]]; }, leg);
  }
  const std::size_t comma = goal.find(',');
  const auto first = io::plain_number(io::trimmed(std::string_view{goal}.substr(0, comma)));
  if (first && comma == std::string::npos)
    return turns_toward(fixes.tracks, [bearing = *first](Index) { return bearing; }, leg);
  const auto second = io::plain_number(io::trimmed(std::string_view{goal}.substr(comma + 1)));
  if (!first || !second || (geographic && std::abs(*second) > 90))
    throw io::OptionError(option::goal(goal),
                          ": give a place as LON,LAT or X,Y, or a compass bearing in degrees, or a "
                          "column of bearings");
  return turns_toward(fixes.tracks, *first, *second, leg);
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
