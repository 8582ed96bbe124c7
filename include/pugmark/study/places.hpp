#pragma once

#include <pugmark/detail/study/positions.hpp>
#include <pugmark/study/data.hpp>
#include <pugmark/study/read.hpp>

namespace pugmark::inline PUGMARK_ISA::study {

/// Where each row of a user's table is, for a map.
struct Places {
  Numbers x;  ///< missing where the fix failed
  Numbers y;
  bool geographic;
};

/// `data` is what set_up() or replay() made of the table.
inline Places places(const io::Sheet& sheet, const Data& data) {
  Recipe recipe = data.record.recipe;
  const io::Sheet whole = with_missing_values(sheet, recipe);
  auto columns = detail::position_columns(whole, data.record.prepared ? recipe : Recipe{});
  if (!columns)
    throw InputError(sheet.source(),
                     " has no positions to put on a map; write a table, such as states.csv");
  if (!data.record.prepared) columns->geographic = data.setting.geographic;
  (columns->geographic ? recipe.lon : recipe.x) = sheet.names()[columns->x];
  Table table = detail::read_positions(whole, *columns, recipe);
  return {table.numbers("x"), table.numbers("y"), columns->geographic};
}

}  // namespace pugmark::inline PUGMARK_ISA::study
