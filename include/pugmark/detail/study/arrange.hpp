#pragma once

#include <pugmark/detail/study/inheritance.hpp>
#include <pugmark/detail/study/table_rows.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

// From a sheet to tracks: its own rows if the streams are its columns, and otherwise its fixes,
// prepared.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Dates, an interval and a longest gap also apply to a table that has no positions.
inline bool asks_for_preparation(const io::Sheet& sheet, const Recipe& r) {
  const auto is_given = [](const std::string& text) { return !text.empty() && text != none; };
  return !(r.lon + r.x + r.goal).empty() || r.tolerance || r.max_speed ||
         r.interpolate.value_or(false) || r.imputations > 0 || is_given(r.location_error) ||
         ((is_given(r.from) || is_given(r.to) || r.interval || r.max_gap) &&
          position_columns(sheet, r));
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
                        " nor positions to derive them from; ", how_to_go_on(sheet));
}

/// Whether some of a sheet's files hold fixes, and all the others streams, to be matched by time.
inline bool joins_streams_to_fixes(const io::Sheet& sheet, const Recipe& recipe,
                                   const Words& streams) {
  const auto file = sheet.file_column();
  if (!file || sheet.find("step") || std::ranges::count(streams, "step") == 0 ||
      locating_of(recipe) == Locating::never)
    return false;
  const auto position = position_columns(sheet, recipe);
  if (!position) return false;
  const Labels files = sheet.labels(*file);
  std::vector<unsigned> kinds(files.levels.size());
  const auto mark = [&](Index column, unsigned kind) {
    std::string room;
    for (Index row = 0; row < sheet.rows(); ++row) {
      if (files.codes[row] >= 0 && !sheet.cell(row, column, room).empty())
        kinds[files.codes[row]] |= kind;
    }
  };
  mark(position->x, 1);
  for (const std::string& name : streams) {
    if (const auto column = sheet.find(name)) mark(*column, 2);
  }
  const Index of_streams = std::ranges::count(kinds, 2U);
  return of_streams > 0 && of_streams + std::ranges::count(kinds, 1U) == std::ssize(kinds);
}

inline Rows rows_of_fixes(const Filter& kept, Recipe recipe, const DataRecord& saved,
                          const Words& streams, Notebook& notebook) {
  const io::Sheet& sheet = kept.sheet;
  Locating locating = locating_of(recipe);
  if (locating == Locating::if_noisy && std::ranges::none_of(streams, [](const std::string& name) {
        return name == "step" || name == "angle";
      }))
    locating = Locating::never;
  if (sheet.has_unlike_files()) locating = Locating::always;
  PreparedFixes fixes = prepare_fixes(kept, recipe, saved, locating, notebook);
  if (fixes.geographic && fixes.keys.calendar) fixes.add_solar_hour();
  Table table = sheet.empty_table().take(fixes.source);
  for (const char* name : {"id", "track", "step", "angle"})
    table.set(fixes.tracks.table().column(name));
  Tracks tracks{std::move(table), fixes.tracks.keys()};
  Setting setting = setting_of(fixes);
  const Numbers& flags = fixes.tracks.table().numbers("inserted");
  const std::vector<bool> inserted(flags.begin(), flags.end());
  return {.sheet = sheet,
          .record = {.recipe = std::move(recipe),
                     .prepared = true,
                     .reprepared = sheet.find("inserted").has_value(),
                     .found_id = fixes.keys.found_id,
                     .clock = fixes.keys.clock,
                     .notes = std::move(fixes.lines)},
          .id = fixes.keys.id,
          .time = fixes.keys.time,
          .position = fixes.position,
          .tracks = std::move(tracks),
          .derived = std::move(fixes.tracks).into_table(),
          .source = std::move(fixes.source),
          .padded = inserted,
          .inserted = inserted,
          .setting = std::move(setting),
          .draws = std::move(fixes.draws)};
}

/// A file's own `hour` and its like keep their names. A model that was fitted to prepared fixes has
/// settled which it reads.
inline void settle_own_columns(Rows& rows, const DataRecord& saved) {
  for (const char* name : {"hour", "solar_hour", "x", "y", "time", "id"}) {
    const bool is_key = rows.record.prepared && std::string_view{name} == "id";
    const bool was_derived =
        saved.prepared && rows.record.prepared && std::ranges::count(saved.own, name) == 0;
    if (!is_key && !was_derived && !rows.record.reprepared && rows.namesake(name))
      rows.record.own.emplace_back(name);
  }
}

inline void compare_with_saved(const Rows& rows, const Recipe& saved, Notebook& notebook) {
  const double fitted = saved.interval.value_or(missing);
  if (std::abs(rows.setting.interval / fitted - 1) > 0.02) {
    throw io::OptionError("the rows of ", rows.sheet.source(), " are ",
                          duration_text(rows.setting.interval), " apart, but the model's were ",
                          duration_text(fitted), " apart; prepare them with ",
                          option::interval(duration_text(fitted)));
  }
  if (rows.record.prepared && !(rows.setting.geographic ? saved.x : saved.lon).empty()) {
    notebook.warn(Note::Kind::recipe,
                  "only one of the model's data and this file is in degrees; the planar one must "
                  "be in metres.");
  }
  if (rows.record.recipe.id.empty() && saved.id != none && !saved.id.empty()) {
    notebook.warn(Note::Kind::recipe, "the model's individuals were in column '", saved.id,
                  "', and no such column is found here; if there are several, give ", option::id,
                  ".");
  }
}

/// `saved` is the record of the model that is being applied, and empty for a fit.
inline Rows arrange_rows(const io::Sheet& sheet, const Recipe& given, const DataRecord& saved,
                         const Words& streams, bool continuous, Notebook& notebook) {
  checkpoint(notebook.control(), Task::preparing);
  Recipe recipe = given;
  inherit_columns(sheet, recipe, saved);
  inherit_settings(recipe, saved.recipe);
  const io::Sheet whole =
      joins_streams_to_fixes(sheet, recipe, streams) ? sheet.with_unlike_files() : sheet;
  const Filter kept{whole, given, saved.recipe, notebook};
  recipe.where = kept.conditions;
  const bool from_fixes = needs_preparation(kept.sheet, recipe, saved, streams) ||
                          (!continuous && asks_for_preparation(whole, given));
  if (continuous && (from_fixes || given.interval || given.imputations > 0))
    throw io::OptionError(option::continuous_time,
                          " is for columns that are observed at their own times, and not for steps "
                          "or a grid; name those columns with ",
                          option::streams, ", or leave it out");
  Rows rows = from_fixes ? rows_of_fixes(kept, recipe, saved, streams, notebook)
                         : rows_of_table(kept, given, recipe, saved, streams, continuous, notebook);
  settle_own_columns(rows, saved);
  if (!saved.clock.empty() && !rows.record.clock.empty() && saved.clock != rows.record.clock)
    notebook.fact(Note::Kind::recipe, "The model's clock was ", saved.clock,
                  "; if these times are on another, give their ", option::time_zone, ".");
  compare_with_saved(rows, saved.recipe, notebook);
  if (rows.setting.interval > 0) rows.record.recipe.interval = rows.setting.interval;
  for (const auto& [column, unit] : given.units) {
    if (rows.has_column(column)) continue;
    throw io::OptionError(option::units(concatenate(column, "=", unit)),
                          ": write COLUMN=UNIT, for one of ", quoted_list(whole.names()));
  }
  rows.stalled.resize(rows.tracks.rows());
  rows.track_rows.assign(whole.rows(), Data::filtered_out);
  for (const auto origin : kept.origins) rows.track_rows[origin] = Data::dropped;
  for (std::int32_t row = 0; row < rows.tracks.rows(); ++row) {
    if (!rows.padded[row]) rows.track_rows[kept.origins[rows.source[row]]] = row;
  }
  for (const auto& [member, row] : rows.members()) rows.track_rows[kept.origins[member]] = row;
  return rows;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
