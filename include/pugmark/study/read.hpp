#pragma once

#include <pugmark/io/read.hpp>
#include <pugmark/study/recipe.hpp>

#include <filesystem>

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

/// The sheet with the cells that a recipe names as missing.
inline io::Sheet with_missing_values(const io::Sheet& sheet, const Recipe& recipe) {
  const bool is_none = recipe.missing_values.size() == 1 && recipe.missing_values[0] == none;
  return is_none ? sheet : sheet.with_missing(recipe.missing_values);
}

}  // namespace pugmark::inline PUGMARK_ISA::study
