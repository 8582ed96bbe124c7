#pragma once

#include <pugmark/detail/study/dates.hpp>
#include <pugmark/detail/study/error_columns.hpp>
#include <pugmark/detail/study/marks.hpp>
#include <pugmark/detail/study/positions.hpp>

#include <cstdint>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Whether to look for the track behind the fixes.
enum class Locating : std::uint8_t { never, if_noisy, always };

/// A sheet's fixes as prepare() or locate() takes them.
struct FixTable {
  Keys keys;  ///< which hold the table
  Indices position;
  PrepareOptions options;
  bool to_locate;
  Words error_columns;
  double stated_error;
};

/// Enters in the recipe what it finds out. `saved` is that of a model that is being applied.
inline FixTable read_fixes(const Filter& kept, Recipe& recipe, const DataRecord& saved,
                           Locating locating, Notebook& notebook) {
  const io::Sheet& sheet = kept.sheet;
  auto position = position_columns(sheet, recipe);
  if (!position)
    throw io::OptionError(sheet.source(), " has no columns that look like positions; ",
                          how_to_go_on(sheet));
  Table table = read_positions(sheet, *position, recipe);
  const Indices axes =
      position->x == position->y ? Indices{position->x} : Indices{position->x, position->y};
  const ErrorColumns errors{sheet,
                            locating == Locating::never ? std::string{none} : recipe.location_error,
                            position->geographic};
  const bool to_locate =
      locating == Locating::always || errors.stated > 0 || errors.cover(table.numbers("x"));
  const bool keep_outliers = recipe.keep_outliers.value_or(false);
  Marks marks{kept, table.numbers("x"), keep_outliers, to_locate};
  if (!marks.reasons.codes.empty()) table.set({"drop", std::move(marks.reasons)});
  checkpoint(notebook.control(), Task::preparing);
  Indices taken = axes;
  std::ranges::copy(to_locate ? errors.all() : Indices{}, std::back_inserter(taken));
  Keys keys{kept, {std::move(table), taken, position->geographic}, recipe, saved, notebook};
  notebook.fact(Note::Kind::columns, "Position: ", quoted_list(names_of(sheet, axes)),
                position->geographic ? ", in degrees; steps are in metres." : ", planar.");
  if (!position->geographic) require_one_zone(sheet, keys.table, keys.track);
  inherit_dates(keys, recipe, saved.recipe, notebook);
  if (to_locate) errors.add_to(keys.table);
  if (!marks.sensors.codes.empty()) keys.table.set({"sensor", std::move(marks.sensors)});
  const PrepareOptions options{.geographic = position->geographic,
                               .interval = recipe.interval.value_or(missing),
                               .tolerance = recipe.tolerance.value_or(PrepareOptions{}.tolerance),
                               .max_gap = recipe.max_gap.value_or(missing),
                               .from = time_limit(recipe.from, false, keys.calendar),
                               .until = time_limit(recipe.to, true, keys.calendar),
                               .max_speed = recipe.max_speed.value_or(infinity),
                               .interpolate = recipe.interpolate.value_or(false),
                               .keep_outliers = keep_outliers};
  recipe.tolerance = options.tolerance;
  checkpoint(notebook.control(), Task::preparing);
  return {std::move(keys), axes, options, to_locate, names_of(sheet, errors.decisive()),
          errors.stated};
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
