#pragma once

#include <pugmark/io/sheet.hpp>

#include <algorithm>
#include <optional>

// A sheet's columns as numbers.

namespace pugmark::io {

namespace detail {

/// The values of a column's cells, as far as the first that `read` refuses.
template <class Read>
Numbers read_while_possible(const Sheet& sheet, Index column, Read read) {
  Numbers values;
  values.reserve(sheet.rows());
  for (Index row = 0; row < sheet.rows(); ++row) {
    const std::string_view cell = sheet.cell(row, column);
    const std::optional<double> value = spells_missing(cell) ? missing : read(cell);
    if (!value) break;
    values.push_back(*value);
  }
  return values;
}

/// Whether an early cell of the sheet is a number under this decimal mark and not under the other.
inline bool shows_mark(const Sheet& sheet, char mark) {
  for (Index row = 0; row < std::min<Index>(sheet.rows(), 1000); ++row) {
    for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
      const std::string_view cell = sheet.cell(row, column);
      if (cell.find(mark) != cell.npos && number(cell, mark) &&
          !number(cell, mark == '.' ? ',' : '.'))
        return true;
    }
  }
  return false;
}

}  // namespace detail

/// A column as numbers, with one decimal mark throughout; a column of clock times, as hours.
/// Where cells such as 1,234 read both ways, the rest of the sheet decides.
inline Numbers numbers(const Sheet& sheet, Index column) {
  if (sheet.is_typed(column)) {
    Numbers values(sheet.rows());
    for (Index row = 0; row < sheet.rows(); ++row) values[row] = sheet.value(row, column);
    return values;
  }
  const auto with_mark = [&](char mark) {
    return detail::read_while_possible(sheet, column,
                                       [=](auto cell) { return detail::number(cell, mark); });
  };
  const auto complete = [&](const Numbers& values) { return std::ssize(values) == sheet.rows(); };
  Numbers point = with_mark('.');
  Numbers comma = with_mark(',');
  if (complete(point) && complete(comma)) {
    const auto same = [](double a, double b) { return a == b || is_missing(a); };
    const Index row = std::ranges::mismatch(point, comma, same).in1 - point.begin();
    if (row == sheet.rows()) return point;
    const bool points = detail::shows_mark(sheet, '.');
    if (points != detail::shows_mark(sheet, ',')) return points ? point : comma;
    if (sheet.cell(row, column).find(',') == std::string_view::npos) return point;
    throw InputError(sheet.quote(row, column),
                     " could hold a decimal comma or separate thousands; save the file with "
                     "decimal points and no thousands separator");
  }
  if (complete(point)) return point;
  if (complete(comma)) return comma;
  Numbers hours = detail::read_while_possible(sheet, column, detail::clock_time);
  if (complete(hours)) return hours;
  const auto row = static_cast<Index>(std::max({point.size(), comma.size(), hours.size()}));
  throw InputError(sheet.quote(row, column),
                   " is not a number written like those above it; correct it, or leave it empty "
                   "if it is missing");
}

}  // namespace pugmark::io
