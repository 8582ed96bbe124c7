#pragma once

#include <pugmark/io/read.hpp>
#include <pugmark/study/results.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::study {

/// A file's table, in the recipe's encoding. Without one it is UTF-8, or if it is not, in the
/// encoding of the `saved` recipe of the model that it is read for.
inline io::Sheet read(const std::filesystem::path& path, const Recipe& recipe = {},
                      const Recipe& saved = {}) {
  if (!recipe.encoding.empty()) return io::read_sheet(path, recipe.encoding);
  try {
    return io::read_sheet(path);
  } catch (const io::detail::WrongEncoding&) {
    if (saved.encoding.empty() || !std::filesystem::is_regular_file(path)) throw;
    return io::read_sheet(path, saved.encoding);
  }
}

/// Takes a unit that is written as COLUMN=UNIT.
inline void set_unit(Recipe& recipe, const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos)
    throw io::OptionError(option::units(text), ": write COLUMN=UNIT");
  recipe.units[text.substr(0, equals)] = text.substr(equals + 1);
}

/// All of a sheet's columns: as numbers where that loses nothing, and otherwise as labels.
inline Table table_of(const io::Sheet& sheet) {
  // Codes such as 007, and those with more digits than a double holds, are no quantities.
  const auto is_quantity = [](const std::string& cell) {
    if (std::ranges::all_of(cell, io::is_digit))
      return cell.size() <= 15 && (cell.size() == 1 || cell[0] != '0');
    return io::detail::spells_missing(cell) || io::detail::number(cell, '.') ||
           io::detail::number(cell, ',');
  };
  Table table;
  for (Index column = 0; const std::string& name : sheet.names()) {
    Column own{name, sheet.labels(column)};
    try {
      if (std::ranges::all_of(std::get<Labels>(own.values).levels, is_quantity))
        own.values = io::numbers(sheet, column);
      // NOLINTNEXTLINE(bugprone-empty-catch): numbers that read two ways stay as they are written
    } catch (const InputError&) {
    }
    detail::append(table, std::move(own));
    ++column;
  }
  return table;
}

/// The sheet with the cells that a recipe names as missing.
inline io::Sheet with_missing_values(const io::Sheet& sheet, const Recipe& recipe) {
  const bool is_none = recipe.missing_values.size() == 1 && recipe.missing_values[0] == none;
  return is_none ? sheet : sheet.with_missing(recipe.missing_values);
}

}  // namespace pugmark::inline PUGMARK_ISA::study
