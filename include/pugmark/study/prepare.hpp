#pragma once

#include <pugmark/detail/study/fixes.hpp>

#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// Regular steps and turns. The user's other columns are not copied: `carried` says how a front end
/// takes them from its own table, in their own types.
struct StepTable {
  struct Carried {
    Index column;  ///< of the user's table
    bool repeats;  ///< whether an inserted row repeats the row before, as all but times do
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
  detail::Notebook notebook{control};
  const detail::Filter kept{sheet, recipe, {}, notebook};
  detail::PreparedFixes fixes = detail::prepare_fixes(kept.sheet, recipe, {}, notebook);
  if (solar) fixes.add_solar_hour();
  Table table = std::move(fixes.tracks).into_table();
  StepTable steps;
  for (const auto row : fixes.source) steps.sources.push_back(kept.origins[row]);
  for (const double flag : table.numbers("inserted")) steps.inserted.push_back(flag == 1);
  for (const std::string name : {"id", "track", "time", "x", "y", "step", "angle", "hour",
                                 "solar_hour", "goal", "inserted"}) {
    if (!table.has(name)) continue;
    Column column = table.extract(name);
    column.timestamps = name == "time" && fixes.calendar;
    steps.table.set(std::move(column));
  }
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    if (std::ranges::count(fixes.used, column) == 0)
      steps.carried.push_back(
          {column, !io::detail::holds_dates_or_clock_times(kept.sheet, column)});
  }
  if (fixes.account.inserted > 0 && !steps.carried.empty()) {
    notebook.fact(Note::Kind::covariates, "Filled the other columns of the ",
                  counted(fixes.account.inserted, "inserted row"), " from the row before.");
  }
  steps.notes = notebook.notes();
  return steps;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
