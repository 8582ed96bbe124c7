#pragma once

#include <pugmark/detail/io/column_kinds.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

// How cells are spelled in the tables that pugmark writes.

namespace pugmark::io::detail {

/// Text that a spreadsheet would run as a formula gets an apostrophe, which reading takes off.
/// Numbers such as -1,5 and marks such as - are harmless, and stay as they are.
inline void append_cell(std::string& line, std::string_view text) {
  const std::string_view bare = trimmed(text);
  const bool guarded = opens_formula(bare) && !spells_number(bare) && !spells_missing(bare);
  static constexpr auto special = [] {
    std::array<bool, 256> is{};
    for (const char c : std::string_view{",\"\n\r;#\t"}) is[c] = true;
    return is;
  }();
  const bool quoted = std::ranges::any_of(text, [](unsigned char c) { return special[c]; });
  if (quoted) line += '"';
  if (guarded) line += '\'';
  if (guarded) text = bare;
  for (std::size_t end = 0; quoted && (end = text.find('"')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    line.append(text.substr(0, end)).append("\"\"");
  }
  line += text;
  if (quoted) line += '"';
}

/// A column's numbers, if it has numbers that R would not read as they stand; else nothing.
inline Numbers respelled(const Sheet& sheet, Index column) {
  if (sheet.is_typed(column))
    return sheet.is_timestamps(column) ? Numbers{} : numbers(sheet, column);
  if (!holds_numbers(sheet, column) || !mostly(sheet, column, has_digit)) return {};
  std::string room;
  const auto odd = [&](Index row) {
    const std::string_view cell = sheet.cell(row, column, room);
    const auto usual = [](char c) { return is_digit(c) || c == '.' || c == '-'; };
    return !cell.empty() && (!is_digit(cell.back()) || !std::ranges::all_of(cell, usual)) &&
           !is_blank(cell);
  };
  Index row = 0;
  while (row < sheet.rows() && !odd(row)) ++row;
  try {
    return row < sheet.rows() ? numbers(sheet, column) : Numbers{};
  } catch (const InputError&) {
    return {};  // a column that nothing uses passes through as text
  }
}

}  // namespace pugmark::io::detail
