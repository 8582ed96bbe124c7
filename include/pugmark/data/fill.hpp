#pragma once

#include <pugmark/data/tracks.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark {

/// Fills a covariate's missing values in the rows for which `allowed(row)` holds, from the row
/// before in the same track, or at a track's start from its first value. With `hours_per_row`, the
/// column is an hour of day, and advances. Returns how many rows it filled.
template <class Predicate>
Index fill_covariate(Tracks& tracks, const std::string& name, Predicate allowed,
                     double hours_per_row = 0) {
  Column column = tracks.table().column(name);
  auto* const numbers = std::get_if<Numbers>(&column.values);
  auto* const labels = std::get_if<Labels>(&column.values);
  const auto known = [&](Index row) { return column.has_value(row); };
  Index filled = 0;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    Index source = std::ranges::find_if(rows, known) - rows.begin();
    for (Index t = 0; t < std::ssize(rows) && source < std::ssize(rows); ++t) {
      if (known(rows[t])) source = t;
      if (source == t || !allowed(rows[t])) continue;
      ++filled;
      if (numbers == nullptr) {
        labels->codes[rows[t]] = labels->codes[rows[source]];
        continue;
      }
      const double value =
          (*numbers)[rows[source]] + hours_per_row * static_cast<double>(t - source);
      (*numbers)[rows[t]] = hours_per_row > 0 ? value - 24 * std::floor(value / 24) : value;
    }
  }
  if (filled > 0) tracks.set(std::move(column));
  return filled;
}

}  // namespace pugmark
