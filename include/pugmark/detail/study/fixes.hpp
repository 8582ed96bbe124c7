#pragma once

#include <pugmark/data/fill.hpp>
#include <pugmark/data/prepare.hpp>
#include <pugmark/detail/study/fix_table.hpp>
#include <pugmark/location/locate.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

// Preparing a sheet's fixes by a recipe.

namespace pugmark::inline PUGMARK_ISA::study::detail {

inline io::OptionError advice_on(const IrregularTimes& error, bool timed) {
  if (!timed)
    return io::OptionError(
        "the rows are too irregular for a model in discrete time; give them times, or their "
        "frames a ",
        option::time_unit);
  if (is_missing(error.interval))
    return io::OptionError(error.what(), "; interpolate with ",
                           option::interval(duration_text(error.usual_wait)), " ",
                           option::interpolate);
  const io::OptionValue coarser = option::interval(duration_text(error.interval));
  return io::OptionError(error.what(), "; take the fixes nearest a coarser grid with ", coarser,
                         ", or interpolate with ", coarser, " ", option::interpolate);
}

/// The tracks that were drawn from behind some fixes.
struct Draws {
  std::shared_ptr<const LocatedTracks> located{};  ///< null if the fixes are taken as exact
  /// One's `step` and `angle`, and with `places` its `x`, `y` and any `goal`.
  std::function<Tracks(int number, bool places)> columns{};
};

/// A sheet's fixes as regular tracks.
struct PreparedFixes : Prepared {
  bool geographic = false;
  Keys keys;
  Indices position;  ///< the sheet's columns
  Words lines{};     ///< what was done and what looks wrong, for the model's record
  Draws draws{};     ///< if there are any, `tracks` has the mean positions and the first's steps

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

/// Tells what was done. `done` says how the rows were made.
inline void finish_fixes(PreparedFixes& fixes, std::string_view done, Notebook& notebook) {
  if (!fixes.keys.calendar) fixes.tracks.set({"hour", Numbers(fixes.source.size(), missing)});
  fixes.lines = fixes.account.lines();
  fixes.lines.push_back(concatenate(
      "Prepared ", counted(fixes.tracks.rows(), "row"),
      is_missing(fixes.interval) ? "" : concatenate(", ", duration_text(fixes.interval), " apart"),
      done, ", in ", counted(std::ssize(fixes.tracks.tracks()), "track"), " of ",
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

/// `options` has what is wanted of the result.
inline LocatedTracks locate_fixes(const io::Sheet& sheet, FixTable& given, const Recipe& recipe,
                                  LocateOptions options, const Control& control) {
  if (!given.keys.table.has("time"))
    throw io::OptionError("the track behind the fixes needs their times; name the column with ",
                          option::time, ", give frames a ", option::time_unit,
                          ", or take the fixes as exact with ", option::imputations("0"));
  options.fixes = given.options;
  options.error = given.stated_error;
  options.seed = recipe.seed.value_or(1);
  options.threads = control.threads;
  options.progress = progress_of(control, Task::preparing);
  LocatedTracks located = locate(std::exchange(given.keys.table, {}), options);
  require_most_rows(sheet, given.keys, located.account);
  return located;
}

inline PreparedFixes impute_fixes(const io::Sheet& sheet, FixTable given, Recipe& recipe,
                                  const std::string& reason, Notebook& notebook) {
  const int count = *(recipe.imputations = recipe.imputations.value_or(32));
  notebook.fact(Note::Kind::fixes, reason, count,
                " tracks are drawn from behind them, and the results pooled; ",
                option::imputations("0"), " takes them as exact.");
  const auto located = std::make_shared<const LocatedTracks>(
      locate_fixes(sheet, given, recipe, {.draws = count}, notebook.control()));
  const bool geographic = given.options.geographic;
  const auto columns = [=, goal = recipe.goal](int number, bool places) {
    Prepared own{located->draw(number, !places), {}, located->interval, {}};
    if (!places || goal.empty()) return own.tracks;
    own.source = located->source;
    own.tracks.set({"goal", turns_toward_goal(sheet, goal, own, geographic)});
    return own.tracks;
  };
  PreparedFixes fixes{*located,       geographic, std::move(given.keys),
                      given.position, {},         {located, columns}};
  const Tracks first = columns(0, !recipe.goal.empty());
  for (const char* name : {"step", "angle", "goal"}) {
    if (first.table().has(name)) fixes.tracks.set(first.table().column(name));
  }
  const std::string share =
      concatenate("Location error makes up ", std::round(100 * located->error_share),
                  "% of the steps' mean square");
  if (located->error_share <= 0.5) fixes.account.details.push_back(share + ".");
  finish_fixes(fixes, concatenate(", ", count, " times over"), notebook);
  // The walk can be sure of steps that it has only smoothed.
  const Index steps_per_fix = std::ranges::count(located->has_step, true) / fixes.account.kept;
  if (located->error_share > 0.5 || steps_per_fix >= 3)
    notebook.warn(Note::Kind::fixes,
                  located->error_share > 0.5
                      ? share
                      : concatenate("There are ", steps_per_fix, " steps for each fix"),
                  ", so at ", duration_text(fixes.interval),
                  " the states say more of the walk that drew the tracks than of the animal. Give "
                  "a longer ",
                  option::interval, ".");
  return fixes;
}

inline PreparedFixes regular_fixes(const io::Sheet& sheet, FixTable given, const Recipe& recipe,
                                   Notebook& notebook) {
  Prepared prepared = pugmark::prepare(std::exchange(given.keys.table, {}), given.options);
  require_most_rows(sheet, given.keys, prepared.account);
  PreparedFixes fixes{std::move(prepared), given.options.geographic, std::move(given.keys),
                      given.position};
  if (!recipe.goal.empty())
    fixes.tracks.set({"goal", turns_toward_goal(sheet, recipe.goal, fixes, fixes.geographic)});
  finish_fixes(fixes, given.options.interpolate ? ", by interpolation" : "", notebook);
  return fixes;
}

/// When a recipe has tracks drawn.
inline Locating locating_of(const Recipe& recipe) {
  const int count = recipe.imputations.value_or(0);
  if (count == 1 || count < 0 || count > max_draws)
    throw io::OptionError(option::imputations(to_text(count)), ": give 0, or 2 to ", max_draws);
  const bool interpolate = recipe.interpolate.value_or(false);
  if (count > 0 && interpolate)
    throw io::OptionError("give ", option::imputations, " or ", option::interpolate, ", not both");
  if (count > 0) return Locating::always;
  return interpolate || recipe.imputations ? Locating::never : Locating::if_noisy;
}

/// Enters in the recipe what it finds out. `saved` is that of a model that is being applied.
inline PreparedFixes prepare_fixes(const Filter& kept, Recipe& recipe, const DataRecord& saved,
                                   Locating locating, Notebook& notebook) {
  const Recipe asked = recipe;
  FixTable given = read_fixes(kept, recipe, saved, locating, notebook);
  const bool timed = given.keys.table.has("time");
  if (given.to_locate) {
    const std::string reason =
        given.error_columns.empty()
            ? "The fixes are not taken as exact, so "
            : concatenate("The fixes have errors in ", quoted_list(given.error_columns), ", so ");
    return impute_fixes(kept.sheet, std::move(given), recipe, reason, notebook);
  }
  try {
    return regular_fixes(kept.sheet, std::move(given), recipe, notebook);
  } catch (const IrregularTimes& error) {
    // An interval that does not suit a schedule is more likely a slip.
    if (!timed || locating == Locating::never || (asked.interval && error.scheduled))
      throw advice_on(error, timed);
  }
  // The table was given up, as keeping a copy would cost every regular file its memory.
  const Control quiet{.progress = notebook.control().progress};
  Notebook told_already{quiet};
  recipe = asked;
  return impute_fixes(kept.sheet, read_fixes(kept, recipe, saved, Locating::always, told_already),
                      recipe, "The fixes are too irregular for a grid, so ", notebook);
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
