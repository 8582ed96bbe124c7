#pragma once

#include <pugmark/data/fill.hpp>
#include <pugmark/data/prepare.hpp>
#include <pugmark/detail/study/positions.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Preparing a sheet's fixes by a recipe.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The time that `from` or `to` stands for. A date alone stands for its whole day.
inline double time_limit(const std::string& text, bool upper, bool calendar) {
  if (text.empty() || text == none) return upper ? infinity : -infinity;
  if (const auto count = io::plain_number(text); count && !calendar)
    return *count + (upper ? 1e-4 : 0);
  const auto moment = io::detail::Moment::parse(text);
  if (!moment || !moment->opens_with_full_year() || is_missing(moment->time(io::DateOrder::ymd))) {
    throw io::OptionError((upper ? option::to : option::from)(text),
                          ": write a date as 2005-03-20, or a time as '2005-03-20 14:00'");
  }
  return moment->time(io::DateOrder::ymd) +
         (!upper ? 0 : (moment->has_clock() ? 1e-4 : seconds_per_day));
}

/// Takes a model's first and last dates where the recipe has none. They bound the record that it
/// was fitted to, so they are set aside for one that lies wholly outside them.
inline void inherit_dates(const Keys& keys, Recipe& recipe, const Recipe& saved,
                          Notebook& notebook) {
  const std::string from = recipe.from.empty() && saved.from != none ? saved.from : "";
  const std::string to = recipe.to.empty() && saved.to != none ? saved.to : "";
  if ((from + to).empty() || keys.time.empty()) return;
  const double first = time_limit(from.empty() ? recipe.from : from, false, keys.calendar);
  const double end = time_limit(to.empty() ? recipe.to : to, true, keys.calendar);
  const auto both = [&](std::string_view lower, std::string_view upper) {
    if (from.empty()) return io::Message{option::to(upper)};
    if (to.empty()) return io::Message{option::from(lower)};
    return io::Message{option::from(lower), " ", option::to(upper)};
  };
  if (std::ranges::none_of(keys.table.numbers("time"),
                           [=](double time) { return time >= first && time < end; })) {
    notebook.fact(Note::Kind::recipe, "The model was fitted with ", both(from, to),
                  ", and is applied here to other dates.");
    return;
  }
  notebook.fact(Note::Kind::recipe, "The model was fitted with ", both(from, to),
                ", which holds here too; ", both(none, none), " drops that.");
  recipe.from += from;
  recipe.to += to;
}

inline Prepared prepare_or_advise(const Table& table, const PrepareOptions& options) try {
  return pugmark::prepare(table, options);
} catch (const IrregularTimes& error) {
  if (is_missing(error.interval))
    throw io::OptionError(error.what(), "; add ", option::interpolate, ", with an ",
                          option::interval, " near the usual wait");
  const io::OptionValue coarser = option::interval(duration_text(error.interval));
  throw io::OptionError(error.what(), "; take the fixes nearest a coarser grid with ", coarser,
                        ", or interpolate with ", coarser, " ", option::interpolate);
}

/// A sheet's fixes as regular tracks.
struct PreparedFixes : Prepared {
  bool geographic = false;
  bool calendar = false;    ///< whether the times are dates
  std::vector<Index> used;  ///< the sheet's columns of the id, the time and the position
  std::vector<Index> time;
  Words lines{};  ///< what was done and what looks wrong, for the model's record

  void add_solar_hour() {
    if (!geographic || !calendar)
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
  if (fixes.account.warnings.empty()) return;
  notebook.add({Note::Kind::fixes, Note::Severity::hint,
                io::Message{"See ", option::from, ", ", option::to, ", ", option::max_speed,
                            " and ", option::interval, "."}});
}

/// Enters in the recipe what it finds out. `saved` is that of a model that is being applied.
inline PreparedFixes prepare_fixes(const io::Sheet& sheet, Recipe& recipe, const Recipe& saved,
                                   Notebook& notebook) {
  const auto position = position_columns(sheet, recipe);
  if (!position) {
    throw io::OptionError(sheet.source(),
                          " has no columns that look like positions; name them with ", option::lon,
                          " and ", option::lat, ", or ", option::x, " and ", option::y,
                          ". Its columns are ", quoted_list(sheet.names()));
  }
  Keys keys{sheet, recipe, saved, notebook};
  checkpoint(notebook.control(), Task::preparing);
  read_positions(sheet, *position, keys.table, recipe, notebook);
  keys.columns.insert(keys.columns.end(), {position->x, position->y});
  if (const auto visible = sheet.find("visible"))
    keys.table.set({"visible", io::numbers(sheet, *visible)});
  inherit_dates(keys, recipe, saved, notebook);
  const PrepareOptions options{.geographic = position->geographic,
                               .interval = recipe.interval.value_or(missing),
                               .tolerance = recipe.tolerance.value_or(PrepareOptions{}.tolerance),
                               .max_gap = recipe.max_gap.value_or(missing),
                               .from = time_limit(recipe.from, false, keys.calendar),
                               .until = time_limit(recipe.to, true, keys.calendar),
                               .max_speed = recipe.max_speed.value_or(infinity),
                               .interpolate = recipe.interpolate.value_or(false)};
  recipe.tolerance = options.tolerance;
  checkpoint(notebook.control(), Task::preparing);
  PreparedFixes fixes{prepare_or_advise(keys.table, options), options.geographic, keys.calendar,
                      keys.columns, keys.time};
  if (!keys.calendar) fixes.tracks.set({"hour", Numbers(fixes.source.size(), missing)});
  if (!recipe.goal.empty())
    fixes.tracks.set({"goal", turns_toward_goal(sheet, recipe.goal, fixes, fixes.geographic)});
  account_for(fixes, options.interpolate, notebook);
  return fixes;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
