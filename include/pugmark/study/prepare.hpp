#pragma once

#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/detail/study/rows.hpp>

#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// Regular steps and turns. The user's other columns are not copied: `carried` says how a front end
/// takes them from its own table, in their own types.
struct StepTable {
  struct Carried {
    Index column;      ///< of the user's table
    bool repeats;      ///< whether an inserted row repeats the row before, as all but times do
    std::string name;  ///< its own, unless a column of the steps must have that
  };

  Table table;
  std::vector<Carried> carried;
  RowList sources;  ///< for each row, the user's; an inserted row has the one before it
  std::vector<bool> inserted;
  Notes notes;

  /// The user's row from which a row takes a carried column, or -1 if it is missing there.
  [[nodiscard]] Index source_of(const Carried& column, Index row) const {
    return column.repeats || !inserted[row] ? sources[row] : -1;
  }
};

/// Turns fixes into regular steps and turns; with `solar`, it adds the hour by the sun.
inline StepTable prepare(const io::Sheet& sheet, Recipe recipe = {}, bool solar = false,
                         const Control& control = {}) {
  if (recipe.imputations > 0 || (!recipe.location_error.empty() && recipe.location_error != none))
    throw io::OptionError("a table of steps takes the fixes as exact; with ", option::imputations,
                          " or ", option::location_error, ", fit the fixes themselves");
  detail::Notebook notebook{control};
  const detail::Filter kept{sheet, recipe, {}, notebook};
  detail::PreparedFixes fixes =
      detail::prepare_fixes(kept, recipe, {}, detail::Locating::never, notebook);
  if (solar) fixes.add_solar_hour();
  Table table = std::move(fixes.tracks).into_table();
  StepTable steps;
  for (const double flag : table.numbers("inserted")) steps.inserted.push_back(flag == 1);
  const auto is_used = [&](Index column) {
    const auto among = [=](const detail::Indices& columns) {
      return std::ranges::count(columns, column) > 0;
    };
    return (among(fixes.keys.id) && fixes.keys.id.size() == 1) || among(fixes.keys.time) ||
           among(fixes.position);
  };
  std::vector<std::string> names = sheet.names();
  for (const std::string name : {"id", "track", "time", "x", "y", "step", "angle", "hour",
                                 "solar_hour", "goal", "inserted"}) {
    if (!table.has(name)) continue;
    Column column = table.extract(name);
    column.timestamps = name == "time" && fixes.keys.calendar;
    for (Index own = 0; own < std::ssize(names); ++own) {
      // A formula's `hour` is the user's. The other names are how fit() knows this table.
      const bool yields = name.ends_with("hour") && !sheet.find("inserted");
      if (!(yields ? io::same_letters(names[own], name) : names[own] == name) || is_used(own))
        continue;
      (yields ? column.name : names[own]) += yields ? "_derived" : "_original";
      notebook.fact(Note::Kind::columns, "The file has its own '", sheet.names()[own], "', so ",
                    yields ? "the derived one" : "that", " is written as '",
                    yields ? column.name : names[own], "'.");
    }
    steps.table.set(std::move(column));
  }
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (is_used(column)) continue;
    const bool is_time =
        io::detail::holds_dates_or_clock_times(kept.sheet, column) ||
        detail::follows_clock(kept.sheet, column, fixes.source, steps.inserted, fixes.interval);
    steps.carried.push_back({column, !is_time, names[column]});
  }
  steps.sources = std::move(fixes.source);
  for (auto& row : steps.sources) row = kept.origins[row];
  if (fixes.account.inserted > 0 && !steps.carried.empty()) {
    notebook.fact(Note::Kind::covariates, "Filled the other columns of the ",
                  counted(fixes.account.inserted, "inserted row"), " from the row before.");
  }
  steps.notes = notebook.notes();
  return steps;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
