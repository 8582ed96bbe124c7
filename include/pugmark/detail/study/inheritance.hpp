#pragma once

#include <pugmark/detail/study/columns.hpp>
#include <pugmark/study/data.hpp>

#include <algorithm>
#include <string>

// Where a user's recipe is silent, a model's own holds. Conditions and dates depend on the rows, so
// filters.hpp, times.hpp and dates.hpp take those over.

namespace pugmark::inline PUGMARK_ISA::study::detail {

template <class Value>
void inherit(Value& given, const Value& saved) {
  if (given == Value{}) given = saved;
}

/// Takes the columns that the sheet has. Those that it lacks are looked for by their usual names.
inline void inherit_columns(const io::Sheet& sheet, Recipe& recipe, const DataRecord& record) {
  const Recipe& saved = record.recipe;
  const auto present = [&](const std::string& name) {
    return name == none || has_columns(sheet, name);
  };
  if (present(saved.id) && !record.found_id) inherit(recipe.id, saved.id);
  if (present(saved.track)) inherit(recipe.track, saved.track);
  if (present(saved.location_error) || io::plain_number(saved.location_error))
    inherit(recipe.location_error, saved.location_error);
  if (std::ranges::all_of(saved.time, present)) inherit(recipe.time, saved.time);
  if (!recipe.time.empty() && recipe.time == saved.time) {
    inherit(recipe.time_format, saved.time_format);
    inherit(recipe.time_unit, saved.time_unit);
  }
  if (!(recipe.lon + recipe.x).empty() || !present(saved.lon + saved.x) ||
      !present(saved.lat + saved.y))
    return;
  recipe.lon = saved.lon;
  recipe.lat = saved.lat;
  recipe.x = saved.x;
  recipe.y = saved.y;
}

inline void inherit_settings(Recipe& recipe, const Recipe& saved) {
  inherit(recipe.interval, saved.interval);
  inherit(recipe.max_gap, saved.max_gap);
  inherit(recipe.tolerance, saved.tolerance);
  inherit(recipe.max_speed, saved.max_speed);
  inherit(recipe.interpolate, saved.interpolate);
  if (!recipe.interpolate.value_or(false)) inherit(recipe.imputations, saved.imputations);
  inherit(recipe.seed, saved.seed);
  inherit(recipe.goal, saved.goal);
  inherit(recipe.keep_outliers, saved.keep_outliers);
  inherit(recipe.missing_values, saved.missing_values);
  inherit(recipe.layer, saved.layer);
  inherit(recipe.time_zone, saved.time_zone);
  inherit(recipe.zeros, saved.zeros);
  inherit(recipe.lengths, saved.lengths);
  inherit(recipe.fill, saved.fill);
  inherit(recipe.state_names, saved.state_names);
  recipe.units.insert(saved.units.begin(), saved.units.end());
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
