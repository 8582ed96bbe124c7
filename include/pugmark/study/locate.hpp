#pragma once

#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/study/results.hpp>

#include <utility>

namespace pugmark::inline PUGMARK_ISA::study {

/// Where each individual was: `id`, `time`, `x`, `y`, `sd_x` and `sd_y`, at the recipe's interval
/// or else at the time of each of the table's rows. With degrees, the last two are in metres.
inline NotedTable locate(const io::Sheet& sheet, Recipe recipe = {}, const Control& control = {}) {
  detail::Notebook notebook{control};
  const detail::Filter kept{sheet, recipe, {}, notebook};
  detail::FixTable given = detail::read_fixes(kept, recipe, {}, detail::Locating::always, notebook);
  LocatedTracks located =
      detail::locate_fixes(kept.sheet, given, recipe, {.own_times = !recipe.interval}, control);
  for (const std::string& line : located.account.lines()) notebook.fact(Note::Kind::rows, line);
  for (const std::string& line : located.account.warnings) notebook.warn(Note::Kind::fixes, line);
  notebook.fact(
      Note::Kind::rows, "Located ", counted(located.tracks.rows(), "position"),
      ". Such means move too little and too straight, so fit a model to the fixes themselves.");
  Table all = std::move(located.tracks).into_table();
  Table table;
  for (const std::string name : {"id", "time", "x", "y", "sd_x", "sd_y"}) {
    Column column = all.extract(name);
    column.timestamps = name == "time" && given.keys.calendar;
    table.set(std::move(column));
  }
  return {std::move(table), notebook.notes()};
}

}  // namespace pugmark::inline PUGMARK_ISA::study
