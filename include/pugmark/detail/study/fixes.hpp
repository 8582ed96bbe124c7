#pragma once

#include <pugmark/data/fill.hpp>
#include <pugmark/data/prepare.hpp>
#include <pugmark/detail/study/dates.hpp>
#include <pugmark/detail/study/marks.hpp>
#include <pugmark/detail/study/positions.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Preparing a sheet's fixes by a recipe.

namespace pugmark::inline PUGMARK_ISA::study::detail {

inline Prepared prepare_or_advise(Table table, const PrepareOptions& options) {
  const bool timed = table.has("time");
  try {
    return pugmark::prepare(std::move(table), options);
  } catch (const IrregularTimes& error) {
    if (!timed)
      throw io::OptionError(
          "the rows are too irregular for a model in discrete time; give them times, or their "
          "frames a ",
          option::time_unit);
    if (is_missing(error.interval))
      throw io::OptionError(error.what(), "; interpolate with ",
                            option::interval(duration_text(error.usual_wait)), " ",
                            option::interpolate);
    const io::OptionValue coarser = option::interval(duration_text(error.interval));
    throw io::OptionError(error.what(), "; take the fixes nearest a coarser grid with ", coarser,
                          ", or interpolate with ", coarser, " ", option::interpolate);
  }
}

/// A sheet's fixes as regular tracks.
struct PreparedFixes : Prepared {
  bool geographic = false;
  Keys keys;
  Indices position;  ///< the sheet's columns
  Words lines{};     ///< what was done and what looks wrong, for the model's record

  void add_solar_hour() {
    if (!geographic || !keys.calendar)
      throw InputError("solar_hour needs longitudes, and dates with times in UTC");
    tracks.set({"solar_hour", tracks.table().numbers("x")});
    fill_covariate(tracks, "solar_hour", [](Index) { return true; });
    Numbers hours = tracks.table().numbers("solar_hour");
    std::ranges::transform(tracks.table().numbers("time"), hours, hours.begin(), solar_hour);
    tracks.set({"solar_hour", std::move(hours)});
  }
};

inline void account_for(PreparedFixes& fixes, bool interpolated, Notebook& notebook) {
  fixes.lines = fixes.account.lines();
  fixes.lines.push_back(concatenate(
      "Prepared ", counted(fixes.tracks.rows(), "row"),
      is_missing(fixes.interval) ? "" : concatenate(", ", duration_text(fixes.interval), " apart"),
      interpolated ? ", by interpolation" : "", ", in ",
      counted(std::ssize(fixes.tracks.tracks()), "track"), " of ",
      counted(std::ssize(fixes.tracks.individuals()), "individual"), "."));
  for (const std::string& line : fixes.lines) notebook.fact(Note::Kind::rows, line);
  for (const std::string& warning : fixes.account.warnings) {
    notebook.warn(Note::Kind::fixes, warning);
    fixes.lines.push_back("Warning: " + warning);
  }
  if (fixes.account.outliers + fixes.account.jumps > 0)
    notebook.add({Note::Kind::fixes, Note::Severity::hint,
                  io::Message{option::keep_outliers, " keeps the impossible moves."}});
  if (fixes.account.warnings.empty()) return;
  notebook.add({Note::Kind::fixes, Note::Severity::hint,
                io::Message{"See ", option::from, ", ", option::to, ", ", option::max_speed,
                            " and ", option::interval, "."}});
}

/// Enters in the recipe what it finds out. `saved` is that of a model that is being applied.
inline PreparedFixes prepare_fixes(const Filter& kept, Recipe& recipe, const DataRecord& saved,
                                   Notebook& notebook) {
  const io::Sheet& sheet = kept.sheet;
  auto position = position_columns(sheet, recipe);
  if (!position)
    throw io::OptionError(sheet.source(), " has no columns that look like positions; ",
                          how_to_go_on(sheet));
  Table table = read_positions(sheet, *position, recipe);
  const Indices axes =
      position->x == position->y ? Indices{position->x} : Indices{position->x, position->y};
  const bool keep_outliers = recipe.keep_outliers.value_or(false);
  if (Marks marks{kept, table.numbers("x"), keep_outliers}; !marks.reasons.codes.empty())
    table.set({"drop", std::move(marks.reasons)});
  checkpoint(notebook.control(), Task::preparing);
  Keys keys{kept, {std::move(table), axes, position->geographic}, recipe, saved, notebook};
  notebook.fact(Note::Kind::columns, "Position: ", quoted_list(names_of(sheet, axes)),
                position->geographic ? ", in degrees; steps are in metres." : ", planar.");
  if (!position->geographic) require_one_zone(sheet, keys.table, keys.track);
  inherit_dates(keys, recipe, saved.recipe, notebook);
  const PrepareOptions options{.geographic = position->geographic,
                               .interval = recipe.interval.value_or(missing),
                               .tolerance = recipe.tolerance.value_or(PrepareOptions{}.tolerance),
                               .max_gap = recipe.max_gap.value_or(missing),
                               .from = time_limit(recipe.from, false, keys.calendar),
                               .until = time_limit(recipe.to, true, keys.calendar),
                               .max_speed = recipe.max_speed.value_or(infinity),
                               .interpolate = recipe.interpolate.value_or(false),
                               .keep_outliers = keep_outliers};
  recipe.tolerance = options.tolerance;
  checkpoint(notebook.control(), Task::preparing);
  Prepared prepared = prepare_or_advise(std::exchange(keys.table, {}), options);
  require_most_rows(sheet, keys, prepared.account);
  PreparedFixes fixes{std::move(prepared), options.geographic, std::move(keys), axes};
  if (!fixes.keys.calendar) fixes.tracks.set({"hour", Numbers(fixes.source.size(), missing)});
  if (!recipe.goal.empty())
    fixes.tracks.set({"goal", turns_toward_goal(sheet, recipe.goal, fixes, fixes.geographic)});
  account_for(fixes, options.interpolate, notebook);
  return fixes;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
