#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/study/control.hpp>

#include <string>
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

/// The numbers `value(row)`.
template <class Value>
Numbers tabulate(Index rows, Value value) {
  Numbers values(rows);
  for (Index row = 0; row < rows; ++row) values[row] = value(row);
  return values;
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA::study
