#pragma once

#include <pugmark/detail/study/filters.hpp>
#include <pugmark/io/timestamps.hpp>

#include <optional>
#include <string>
#include <vector>

// The columns that say whose each row is, and when.

namespace pugmark::inline PUGMARK_ISA::study::detail {

inline Words names_of(const io::Sheet& sheet, const std::vector<Index>& columns) {
  Words names;
  for (const Index column : columns) names.push_back(sheet.names()[column]);
  return names;
}

/// Lists such as A,B as columns, which may have commas in their own names.
inline std::vector<Index> columns_named(const io::Sheet& sheet, const Words& lists) {
  std::vector<Index> columns;
  for (std::string_view rest : lists) {
    while (!rest.empty()) {
      std::string_view name = rest;
      while (!sheet.find(io::trimmed(name)) && name.find(',') != std::string_view::npos)
        name = name.substr(0, name.rfind(','));
      columns.push_back(sheet.index(io::trimmed(name)));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
  }
  return columns;
}

inline bool is_none(const Words& words) { return words.size() == 1 && words[0] == none; }

/// The columns that a recipe names as the time, or else those that look like it.
inline std::vector<Index> time_columns(const io::Sheet& sheet, const Words& time) {
  if (is_none(time) && !sheet.find(none)) return {};
  return time.empty() ? io::detail::find_time(sheet) : columns_named(sheet, time);
}

/// Reads the times, and enters the order of their dates in the recipe. The `saved`
/// recipe's order serves where the dates themselves allow it.
inline io::Times read_times(const io::Sheet& sheet, const std::vector<Index>& columns,
                            Recipe& recipe, const Recipe& saved, Notebook& notebook) {
  io::Times times = io::read_times(sheet, columns, recipe.date_order, saved.date_order);
  if (!recipe.date_order && times.order && times.order == saved.date_order) {
    notebook.fact(Note::Kind::recipe, "The dates are read with ",
                  option::date_order(io::date_order_names[static_cast<int>(*times.order)]),
                  ", as the model's were.");
  }
  recipe.date_order = times.order;
  return times;
}

/// A sheet's ids and times, as preparing fixes and finding dives take them.
struct Keys {
  Table table;                 ///< with `id` and `time`, where the sheet has them
  std::vector<Index> columns;  ///< the id's, if there is one, then the time's
  std::vector<Index> time;
  bool calendar = false;  ///< whether the times are dates, and not plain numbers

  Keys(const io::Sheet& sheet, Recipe& recipe, const Recipe& saved, Notebook& notebook)
      : table(sheet.empty_table()), time(time_columns(sheet, recipe.time)) {
    if (const auto id = id_column(sheet, recipe.id)) {
      table.set({"id", sheet.labels(*id)});
      columns.push_back(*id);
    }
    notebook.fact(
        Note::Kind::columns,
        "Id: ", columns.empty() ? "none, so one individual" : quoted_list(names_of(sheet, columns)),
        ". Time: ",
        time.empty() ? "none, so the rows are taken as regular and in order"
                     : quoted_list(names_of(sheet, time)),
        ".");
    if (time.empty()) return;
    io::Times times = read_times(sheet, time, recipe, saved, notebook);
    recipe.time = names_of(sheet, time);
    if (!times.note.empty()) notebook.fact(Note::Kind::rows, times.note);
    calendar = times.calendar;
    if (!calendar)
      notebook.fact(Note::Kind::columns,
                    "The times are plain numbers: they are taken as seconds, with no hour of day.");
    table.set({"time", std::move(times.seconds)});
    columns.insert(columns.end(), time.begin(), time.end());
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
