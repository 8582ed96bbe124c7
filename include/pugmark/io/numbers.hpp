#pragma once

#include <pugmark/detail/threads.hpp>
#include <pugmark/io/message.hpp>
#include <pugmark/io/sheet.hpp>

#include <algorithm>
#include <atomic>
#include <optional>

// A sheet's columns as numbers.

namespace pugmark::io {

namespace detail {

/// Calls `visit(row, room)` on all cores, with room for a cell. Where it returns false, some of the
/// rows after are skipped.
template <class Visit>
void each_row(const Sheet& sheet, Visit visit) {
  constexpr Index batch = 32768;
  pugmark::detail::parallel_for((sheet.rows() + batch - 1) / batch, 0, [&](Index part, int) {
    const Index end = std::min(sheet.rows(), (part + 1) * batch);
    std::string room;
    for (Index row = part * batch; row < end && visit(row, room);) ++row;
  });
}

/// The values of a column's cells, as far as the first that `read` refuses.
template <class Read>
Numbers read_while_possible(const Sheet& sheet, Index column, Read read) {
  Numbers values(sheet.rows());
  std::atomic<Index> refused = sheet.rows();
  each_row(sheet, [&](Index row, std::string& room) {
    const std::string_view cell = sheet.cell(row, column, room);
    const std::optional<double> value = spells_missing(cell) ? missing : read(cell);
    values[row] = value.value_or(missing);
    for (Index first = refused;
         !value && row < first && !refused.compare_exchange_weak(first, row);) {
    }
    return row < refused;
  });
  values.resize(refused);
  return values;
}

/// Whether an early cell of the sheet is a number under this decimal mark and not under the other.
inline bool shows_mark(const Sheet& sheet, char mark) {
  for (Index row = 0; row < std::min<Index>(sheet.rows(), 1000); ++row) {
    for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
      const std::string cell = sheet.cell(row, column);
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
  if (!sheet.has_unlike_files()) sheet.require_throughout(column);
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
  // A point that cannot separate thousands settles it.
  const auto only_with_point = [&](Index row) {
    return !detail::number(sheet.cell(row, column), ',');
  };
  const Index first = std::ranges::find_if_not(point, is_missing) - point.begin();
  if (complete(point) && (first == sheet.rows() || only_with_point(first))) return point;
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
  throw OptionError(
      sheet.quote(row, column),
      " is not a number written like those above it; correct it, or if it is missing, say so with ",
      option::missing_values);
}

}  // namespace pugmark::io
