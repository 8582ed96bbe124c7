#pragma once

#include <pugmark/data/dives.hpp>
#include <pugmark/detail/study/keys.hpp>
#include <pugmark/detail/study/other_tables.hpp>
#include <pugmark/study/results.hpp>

#include <map>
#include <string>

namespace pugmark::inline PUGMARK_ISA::study {

namespace detail {

inline io::OptionError lacks_column(const io::Sheet& sheet, io::Option role) {
  return io::OptionError(sheet.source(), " has no column that looks like ", role.name,
                         "; name it with ", role, ". Its columns are ", quoted_list(sheet.names()));
}

/// A record's `id` and `time`, and the column of its depths.
inline std::pair<Keys, Index> keys_of_record(const Filter& kept, Recipe& recipe,
                                             const std::string& depth, Notebook& notebook) {
  const io::Sheet& sheet = kept.sheet;
  const auto depths = depth.empty() ? find_depth(sheet) : sheet.index(depth);
  if (!depths) throw lacks_column(sheet, option::depth);
  recipe.track = none;
  Keys keys{kept, {sheet.empty_table(), {*depths}}, recipe, {}, notebook};
  if (keys.time.empty()) throw lacks_column(sheet, option::time);
  if (!keys.table.has("time"))
    throw io::OptionError("durations need the length of a frame; give it with ", option::time_unit);
  return {std::move(keys), *depths};
}

}  // namespace detail

/// Turns a time-depth record into a row per dive. `depth` names that column, unless its name is a
/// usual one. The recipe gives the id, the time and any conditions.
inline NotedTable dives(const io::Sheet& whole, Recipe recipe = {}, const std::string& depth = {},
                        DiveOptions options = {}, const Control& control = {}) {
  detail::Notebook notebook{control};
  const detail::Filter kept{whole, recipe, {}, notebook};
  const io::Sheet& sheet = kept.sheet;
  auto [keys, depths] = detail::keys_of_record(kept, recipe, depth, notebook);
  keys.table.set({"depth", io::numbers(sheet, depths)});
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
    column.timestamps = (column.name == "time" || column.name == "end") && keys.calendar;
    if (column.name != "hour" || keys.calendar) result.table.set(std::move(column));
  }
  return result;
}

/// The columns to add to a time-depth record: for each sample, its dive's number, state and name in
/// `decoded`, which is the table of dives() with the columns of decode().
inline NotedTable dive_states(const io::Sheet& record, const io::Sheet& decoded, Recipe recipe = {},
                              const std::string& depth = {}, const Control& control = {}) {
  detail::Notebook notebook{control};
  const detail::Filter kept{record, recipe, {}, notebook};
  const detail::Keys keys = detail::keys_of_record(kept, recipe, depth, notebook).first;
  const auto times = [&](const char* name) {
    const Index column = decoded.index(name);
    return keys.calendar ? io::read_times(decoded, {column}).seconds : io::numbers(decoded, column);
  };
  const Labels ids = decoded.labels(decoded.index("id"));
  const Numbers starts = times("time");
  const Numbers ends = times("end");
  constexpr double rounding = 1e-3;  // of the times that dives() writes
  std::map<std::pair<std::string_view, double>, std::int32_t> by_end;
  for (std::int32_t dive = 0; dive < decoded.rows(); ++dive) {
    if (!is_missing(ends[dive])) by_end[{ids[dive], ends[dive] - rounding}] = dive;
  }
  const auto& whose = std::get<Labels>(keys.table.column("id").values);
  const Numbers& when = keys.table.numbers("time");
  RowList dives(record.rows(), -1);
  for (Index row = 0; row < kept.sheet.rows(); ++row) {
    const auto next =
        is_missing(when[row]) ? by_end.end() : by_end.upper_bound({whose[row], when[row]});
    if (next != by_end.end() && next->first.first == whose[row] &&
        starts[next->second] <= when[row] + rounding)
      dives[kept.origins[row]] = next->second;
  }
  const Index within = record.rows() - std::ranges::count(dives, -1);
  if (within == 0)
    throw InputError("no sample of ", record.source(), " is in a dive of ", decoded.source(),
                     "; read the record as it was read for those dives");
  notebook.fact(Note::Kind::rows, within, " of ", counted(record.rows(), "sample"),
                " are in a dive; the state is NA in the others.");
  NotedTable result{{}, notebook.notes()};
  for (const std::string name : {"dive", "state", "state_name"}) {
    if (name == "state_name" && !decoded.find(name)) continue;
    const Labels own = decoded.labels(decoded.index(name));
    result.table.set({name, Labels::encode(record.rows(), [&](Index row) {
                        return dives[row] < 0 ? "" : own[dives[row]];
                      })});
  }
  return result;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
