#pragma once

#include <pugmark/data/dives.hpp>
#include <pugmark/detail/study/keys.hpp>
#include <pugmark/study/results.hpp>

#include <string>

namespace pugmark::inline PUGMARK_ISA::study {

/// Turns a time-depth record into a row per dive. `depth` names that column, unless its name is a
/// usual one. The recipe gives the id, the time and any conditions.
inline NotedTable dives(const io::Sheet& whole, Recipe recipe = {}, const std::string& depth = {},
                        DiveOptions options = {}, const Control& control = {}) {
  detail::Notebook notebook{control};
  const io::Sheet sheet = detail::Filter{whole, recipe, {}, notebook}.sheet;
  const auto lacking = [&](io::Option role) {
    return io::OptionError(sheet.source(), " has no column that looks like ", role.name,
                           "; name it with ", role, ". Its columns are ",
                           quoted_list(sheet.names()));
  };
  const auto depths = depth.empty() ? io::detail::find_depth(sheet) : sheet.index(depth);
  if (!depths) throw lacking(option::depth);
  detail::Keys keys{sheet, recipe, {}, notebook};
  if (keys.time.empty()) throw lacking(option::time);
  keys.table.set({"depth", io::numbers(sheet, *depths)});
  for (const Index column : detail::columns_named(sheet, std::exchange(options.events, {}))) {
    const std::string& name = sheet.names()[column];
    options.events.push_back(keys.table.has(name) ? name + "_count" : name);
    keys.table.set({options.events.back(), io::numbers(sheet, column)});
  }
  detail::checkpoint(control, Task::preparing);
  const Dives found = find_dives(keys.table, options);
  for (const std::string& line : found.notes) notebook.fact(Note::Kind::rows, line);
  NotedTable result{{}, notebook.notes()};
  for (Column column : found.table.columns()) {
    column.timestamps = column.name == "time" && keys.calendar;
    if (column.name != "hour" || keys.calendar) result.table.set(std::move(column));
  }
  return result;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
