#pragma once

#include <pugmark/study/data.hpp>
#include <pugmark/terms/policy.hpp>

#include <functional>
#include <string>
#include <type_traits>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::study {

/// A call's table, and the notes that arose in making it.
struct NotedTable {
  Table table;
  Notes notes;
};

namespace detail {

/// Adds a column, with a suffix if its name is taken, as when a user's covariate is called `state`.
inline void append(Table& table, Column column) {
  const std::string stem = column.name;
  for (int copy = 2; table.has(column.name); ++copy) column.name = concatenate(stem, "_", copy);
  table.set(std::move(column));
}

/// Adds a column with a property of each item, which is a number or text.
template <class Items, class Property>
void add_column(Table& table, const std::string& name, const Items& items, Property property) {
  using Value = std::invoke_result_t<Property&, const typename Items::value_type&>;
  std::conditional_t<std::is_arithmetic_v<std::decay_t<Value>>, Numbers, Names> values;
  for (const auto& item : items) values.emplace_back(std::invoke(property, item));
  table.set({name, std::move(values)});
}

/// The numbers `value(row)`.
template <class Value>
Numbers tabulate(Index rows, Value value) {
  Numbers values(rows);
  for (Index row = 0; row < rows; ++row) values[row] = value(row);
  return values;
}

/// The numbers `value(row of the tracks)` for the rows of the user's table.
template <class Value>
Numbers by_given_row(const Data& data, Value value) {
  const RowList& rows = data.track_rows;
  return tabulate(std::ssize(rows),
                  [&](Index row) -> double { return rows[row] < 0 ? missing : value(rows[row]); });
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA::study
