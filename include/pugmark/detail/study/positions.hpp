#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/data/preparation.hpp>
#include <pugmark/detail/data/sentinels.hpp>
#include <pugmark/detail/io/position_columns.hpp>
#include <pugmark/detail/study/other_tables.hpp>

#include <algorithm>
#include <optional>
#include <string>

// The columns that say where each row is, and the turns toward a goal.

namespace pugmark::inline PUGMARK_ISA::study::detail {

using io::detail::PositionColumns;

/// The advice for a sheet whose positions no name gives away.
inline io::Message how_to_go_on(const io::Sheet& sheet) {
  const auto degrees = [&](Index column) {
    return io::detail::mostly(sheet, column, [](const std::string& cell) {
      return cell.size() - std::min(cell.find_first_of(".,"), cell.size()) > 2 &&
             io::detail::spells_number(cell) && std::abs(io::plain_number(cell).value_or(0)) <= 360;
    });
  };
  for (Index k = 0; !sheet.has_header() && k + 1 < std::ssize(sheet.names()); ++k) {
    if (!degrees(k) || !degrees(k + 1)) continue;
    const std::string first = to_text(static_cast<double>(k + 1));
    const std::string second = to_text(static_cast<double>(k + 2));
    return io::Message{"it has no header, so name them by number. If ",
                       sheet.cell(0, k),
                       " is a latitude, give ",
                       option::lat(first),
                       " ",
                       option::lon(second),
                       "; if it is a longitude, ",
                       option::lon(first),
                       " ",
                       option::lat(second)};
  }
  return io::Message{how_to_name_streams(sheet),
                     "; or name positions with ",
                     option::lon,
                     " and ",
                     option::lat,
                     ", or ",
                     option::x,
                     " and ",
                     option::y,
                     sheet.has_header() ? ". Its columns are " + quoted_list(sheet.names())
                                        : ", by number, as it has no header"};
}

/// The columns that a recipe names, or else the likeliest that look like positions.
inline std::optional<PositionColumns> position_columns(const io::Sheet& sheet,
                                                       const Recipe& recipe) {
  // A body part stands for its columns.
  const auto axis = [&](const std::string& name, const char* suffix) {
    return sheet.index(!sheet.find(name) && sheet.find(name + suffix) ? name + suffix : name);
  };
  if (!(recipe.lon + recipe.lat).empty())
    return PositionColumns{sheet.index(recipe.lon), sheet.index(recipe.lat), true};
  if (!(recipe.x + recipe.y).empty())
    return PositionColumns{axis(recipe.x, "_x"), axis(recipe.y, "_y"), false};
  auto found = io::detail::position_candidates(sheet);
  if (found.empty()) return std::nullopt;
  std::erase_if(found,
                [doubt = found[0].doubt](const PositionColumns& one) { return one.doubt > doubt; });
  if (found.size() == 1 || !found[0].unsure) return found[0];
  Words names;
  for (const PositionColumns& one : found) names.push_back(sheet.names()[one.x]);
  const bool geographic = found[0].geographic;
  throw io::OptionError(sheet.source(), " has several sets of positions; choose one, as with ",
                        (geographic ? option::lon : option::x)(names[0]), " ",
                        (geographic ? option::lat : option::y)(sheet.names()[found[0].y]),
                        ". There are ", quoted_list(names));
}

/// The coordinates in a pair of columns, or in one of points.
inline std::array<Numbers, 2> coordinates(const io::Sheet& sheet, const PositionColumns& columns) {
  if (columns.x != columns.y) return {io::numbers(sheet, columns.x), io::numbers(sheet, columns.y)};
  std::array<Numbers, 2> axes;
  for (Index row = 0; row < sheet.rows(); ++row) {
    const auto point = io::detail::point_in(sheet.cell(row, columns.x));
    if (!point)
      throw InputError(sheet.quote(row, columns.x),
                       " is not a point such as POINT (11.9 48); give a fix to each row");
    for (const int k : {0, 1}) axes[k].push_back((*point)[k]);
  }
  return axes;
}

/// Makes degrees negative where a column beside them, or named for it, says south or west.
inline void apply_hemisphere(const io::Sheet& sheet, Index own, Numbers& degrees,
                             std::string_view positive, std::string_view negative) {
  const auto says = [](const std::string& cell, std::string_view word) {
    return io::same_letters(cell, word) || io::same_letters(cell, word.substr(0, 1));
  };
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    const io::detail::ColumnName name{sheet.names()[column]};
    if (column != own + 1 && !name.is({"ns", "ew", "northsouth", "eastwest"}) &&
        !name.contains({"hemi", "lat", "lon"}))
      continue;
    const Words values = io::detail::first_values(sheet, column);
    if (values.empty() || !std::ranges::all_of(values, [&](auto& cell) {
          return says(cell, positive) || says(cell, negative);
        }))
      continue;
    for (Index row = 0; row < sheet.rows(); ++row) {
      const std::string cell = sheet.cell(row, column);
      if (says(cell, negative)) {
        degrees[row] = -std::abs(degrees[row]);
      } else if ((!says(cell, positive) || degrees[row] < 0) && degrees[row] != 0 &&
                 std::abs(degrees[row]) <= 180) {
        throw InputError(sheet.quote(row, column), " is not the hemisphere of ", degrees[row],
                         "; correct one of them");
      }
    }
    return;
  }
}

/// Refuses planar coordinates whose UTM zone changes within an individual.
inline void require_one_zone(const io::Sheet& sheet, const Table& table, const Indices& tracks) {
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    const io::detail::ColumnName name{sheet.names()[column]};
    if (!name.contains({"zone"}) || std::ranges::count(tracks, column) > 0 ||
        !io::detail::ColumnName::is_made_of(name.key,
                                            {"zone", "utm", "gps", "number", "no", "code"}))
      continue;
    const Labels zones = sheet.labels(column);
    const auto& ids = std::get<Labels>(table.column("id").values);
    const Numbers& x = table.numbers("x");
    // Bands of latitude share their zone's grid, but for the equator.
    const Numbers& y = table.numbers("y");
    const auto number = [&](Index row) {
      return zones[row].substr(0, zones[row].find_first_not_of("0123456789"));
    };
    std::vector<Index> last(ids.levels.size() + 1, -1);
    for (Index row = 0; row < sheet.rows(); ++row) {
      if (zones.codes[row] < 0 || !(x[row] > 1e5 && x[row] < 9e5)) continue;  // no UTM easting
      const Index before = std::exchange(last[ids.codes[row] + 1], row);
      if (before < 0 || zones.codes[before] == zones.codes[row]) continue;
      if (number(before) == number(row) && std::abs(y[before] - y[row]) < 5e6) continue;
      throw io::OptionError(
          sheet.quote(row, column), " is another UTM zone than '", zones[before], "' in ",
          sheet.place(before),
          ", so the distances would be wrong; give longitudes and latitudes, project all the fixes "
          "to one zone, or start a track at each change with ",
          option::track(sheet.names()[column]));
    }
  }
}

/// A table of the sheet's rows with `x` and `y`. It settles whether points are in degrees, and
/// enters the columns in the recipe.
inline Table read_positions(const io::Sheet& sheet, PositionColumns& columns, Recipe& recipe) {
  auto [x, y] = coordinates(sheet, columns);
  const auto beyond = [](const Numbers& values, double limit) {
    return std::ranges::count_if(values, [=](double value) {
      return std::abs(value) > limit && !pugmark::detail::is_nines(value);
    });
  };
  const bool named = !(recipe.lon + recipe.x).empty();
  const bool points = columns.x == columns.y;
  const bool like_degrees =
      !named && (points || !columns.geographic) && beyond(x, 360) + beyond(y, 90) == 0;
  const Words names = names_of(sheet, {columns.x, columns.y});
  if (points && !named) columns.geographic = like_degrees;
  if (!columns.geographic && like_degrees &&
      !io::detail::ColumnName{sheet.names()[0]}.is({"frame"})) {
    throw io::OptionError(sheet.source(), ": columns ", quoted_list(names),
                          " could be degrees or planar; give ", option::lon(names[0]), " ",
                          option::lat(names[1]), ", or ", option::x(names[0]), " ",
                          option::y(names[1]));
  }
  if (columns.geographic && !points) {
    apply_hemisphere(sheet, columns.x, x, "east", "west");
    apply_hemisphere(sheet, columns.y, y, "north", "south");
  }
  (columns.geographic ? recipe.lon : recipe.x) = names[0];
  (columns.geographic ? recipe.lat : recipe.y) = names[1];
  Table table = sheet.empty_table();
  table.set({"x", std::move(x)});
  table.set({"y", std::move(y)});
  pugmark::detail::clear_sentinels(table, columns.geographic);
  return table;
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
