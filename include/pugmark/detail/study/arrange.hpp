#pragma once

#include <pugmark/detail/study/inheritance.hpp>
#include <pugmark/detail/study/rows.hpp>
#include <pugmark/detail/study/setting.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

// From a sheet to tracks: its own rows if the streams are its columns, and otherwise its fixes,
// prepared.

namespace pugmark::inline PUGMARK_ISA::study::detail {

inline bool asks_for_preparation(const Recipe& r) {
  const auto is_limit = [](const std::string& date) { return !date.empty() && date != none; };
  return !(r.lon + r.x + r.goal).empty() || is_limit(r.from) || is_limit(r.to) || r.interval ||
         r.max_gap || r.tolerance || r.max_speed || r.interpolate.value_or(false);
}

/// Whether the streams, or the likeness to a model's own data, call for the sheet's fixes.
inline bool needs_preparation(const io::Sheet& sheet, const Recipe& recipe, const DataRecord& saved,
                              const Words& streams) {
  const bool lacks_steps = std::ranges::any_of(streams, [&](const std::string& name) {
    return (name == "step" || name == "angle") && !sheet.find(name);
  });
  // A model of prepared fixes also applies to the table that prepare() makes of them.
  if (!lacks_steps && (!saved.prepared || (sheet.find("inserted") && !saved.reprepared)))
    return false;
  const bool has_positions = position_columns(sheet, recipe).has_value();
  if (has_positions || !lacks_steps) return has_positions;
  throw io::OptionError(sheet.source(), " has neither the columns ", quoted_list(streams),
                        " nor positions to derive them from; name streams with ",
                        option::streams("COLUMN:FAMILY"), ", or positions with ", option::lon,
                        " and ", option::lat, ". Its columns are ", quoted_list(sheet.names()));
}

inline Rows rows_of_fixes(const io::Sheet& sheet, Recipe recipe, const std::string& id,
                          const Recipe& saved, Notebook& notebook) {
  PreparedFixes fixes = prepare_fixes(sheet, recipe, saved, notebook);
  if (fixes.geographic && fixes.calendar) fixes.add_solar_hour();
  Table table = sheet.empty_table().take(fixes.source);
  for (const char* name : {"id", "track", "step", "angle"})
    table.set(fixes.tracks.table().column(name));
  Rows rows{sheet, std::move(recipe), id, {}, Tracks{std::move(table), fixes.tracks.keys()}};
  rows.inserted = fixes.tracks.table().numbers("inserted");
  rows.setting = setting_of(fixes);
  rows.fixes = std::move(fixes);
  return rows;
}

inline Rows rows_of_table(const io::Sheet& sheet, Recipe recipe, const std::string& id,
                          const Recipe& saved, Notebook& notebook) {
  Table table = sheet.empty_table();
  table.set({"line", Numbers(sheet.rows())});  // gives the table its rows, even without keys
  const auto track = sheet.find("track");
  const TrackKeys keys{id, track ? sheet.names()[*track] : ""};
  for (const std::string& key : {keys.id, keys.track}) {
    if (!key.empty()) table.set({key, sheet.labels(sheet.index(key))});
  }
  Rows rows{sheet, std::move(recipe), id, {}, Tracks{std::move(table), keys}};
  const auto inserted = sheet.find("inserted");
  rows.inserted = inserted && track ? io::numbers(sheet, *inserted) : Numbers(sheet.rows());
  notebook.fact(Note::Kind::rows, "Took ", counted(rows.tracks.rows(), "row"),
                " in file order, as ", counted(std::ssize(rows.tracks.tracks()), "track"), " of ",
                counted(std::ssize(rows.tracks.individuals()), "individual"),
                id.empty() ? "" : concatenate(" in column '", id, "'"), ".");
  rows.setting = setting_of(sheet, rows.tracks, rows.recipe, saved, notebook);
  return rows;
}

inline void compare_with_saved(const Rows& rows, const Recipe& saved, Notebook& notebook) {
  const double fitted = saved.interval.value_or(missing);
  if (std::abs(rows.setting.interval / fitted - 1) > 0.02) {
    throw io::OptionError("the rows of ", rows.sheet.source(), " are ",
                          duration_text(rows.setting.interval), " apart, but the model's were ",
                          duration_text(fitted), " apart; prepare them with ",
                          option::interval(duration_text(fitted)));
  }
  if (rows.fixes && !(rows.fixes->geographic ? saved.x : saved.lon).empty()) {
    notebook.warn(Note::Kind::recipe,
                  "only one of the model's data and this file is in degrees; the planar one must "
                  "be in metres.");
  }
  if (rows.recipe.id.empty() && !saved.id.empty()) {
    notebook.warn(Note::Kind::recipe, "the model's individuals were in column '", saved.id,
                  "', and no such column is found here; if there are several, give ", option::id,
                  ".");
  }
}

/// `saved` is the record of the model that is being applied, and empty for a fit.
inline Rows arrange_rows(const io::Sheet& whole, const Recipe& given, const DataRecord& saved,
                         const Words& streams, Notebook& notebook) {
  checkpoint(notebook.control(), Task::preparing);
  const Filter kept{whole, given, saved.recipe, notebook};
  Recipe recipe = given;
  recipe.where = kept.conditions;
  inherit_columns(whole, recipe, saved.recipe);
  inherit_settings(recipe, saved.recipe);
  std::string id;
  if (const auto column = id_column(kept.sheet, recipe.id)) recipe.id = id = whole.names()[*column];
  const bool from_fixes =
      needs_preparation(kept.sheet, recipe, saved, streams) || asks_for_preparation(given);
  Rows rows =
      (from_fixes ? rows_of_fixes : rows_of_table)(kept.sheet, recipe, id, saved.recipe, notebook);
  compare_with_saved(rows, saved.recipe, notebook);
  if (rows.setting.interval > 0) rows.recipe.interval = rows.setting.interval;
  for (const auto& [column, unit] : given.units) {
    if (rows.has_column(column)) continue;
    throw io::OptionError(option::units(concatenate(column, "=", unit)),
                          ": write COLUMN=UNIT, for one of ", quoted_list(whole.names()));
  }
  rows.stalled.resize(rows.tracks.rows());
  rows.track_rows.assign(whole.rows(), Data::filtered_out);
  for (const auto origin : kept.origins) rows.track_rows[origin] = Data::dropped;
  for (std::int32_t row = 0; row < rows.tracks.rows(); ++row) {
    if (rows.fixes && rows.is_inserted(row)) continue;
    rows.track_rows[kept.origins[rows.fixes ? rows.fixes->source[row] : row]] = row;
  }
  return rows;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
