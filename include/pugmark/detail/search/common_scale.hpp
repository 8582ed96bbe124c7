#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/model/model.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

// A likelihood multiplies densities, which have units, and probabilities, which have none. Where
// one model gives a value a probability and another a density, the probability is divided by the
// width of the values that it stands for.

namespace pugmark::detail {

/// A family can have a mass at 0, at 1, or at every value.
inline constexpr std::array<double, 3> kinds_of_value{0, 1, 0.5};

/// Whether two families' likelihoods compare as they are.
inline bool same_scale(const Stream::Description& a, const Stream::Description& b) {
  const auto width = [](const Stream::Description& about) {
    return about.unit > 0 ? about.unit : 1;
  };
  return width(a) == width(b) && std::ranges::all_of(kinds_of_value, [&](double y) {
           return a.has_mass_at(y) == b.has_mass_at(y);
         });
}

/// The least distance from `y` to another of the values.
inline double nearest_gap(const Numbers& values, double y) {
  double gap = infinity;
  for (const double other : values)
    gap = other != y && std::abs(other - y) < gap ? std::abs(other - y) : gap;
  return gap < infinity ? gap : 1;
}

/// What one column adds to the log-likelihood under `own`, to compare with all these families.
inline double column_shift(const Stream::Description& own,
                           const std::vector<const Stream::Description*>& rivals,
                           const Numbers& values) {
  const auto stated_width = [](const Stream::Description& about) {
    return about.unit > 0 ? about.unit : (about.discrete() ? 1 : infinity);
  };
  double finest = infinity;
  for (const auto* rival : rivals) finest = std::min(finest, stated_width(*rival));
  double shift = 0;
  for (const double y : kinds_of_value) {
    if (!own.has_mass_at(y)) continue;
    const double recorded = finest < infinity ? finest : nearest_gap(values, y);
    const auto width = [&](const Stream::Description* about) {
      return !about->has_mass_at(y) ? 0 : (about->discrete() ? stated_width(*about) : recorded);
    };
    if (std::ranges::all_of(rivals, [&](const auto* rival) { return width(rival) == width(&own); }))
      continue;
    const auto rows = std::ranges::count_if(values, [&](double value) {
      return value == 0 || value == 1 ? value == y : y == 0.5 && !is_missing(value);
    });
    shift -= static_cast<double>(rows) * std::log(width(&own));
  }
  return shift;
}

/// What puts a candidate's log-likelihood on one scale with the others'. It is 0 if they all are.
inline double scale_shift(const Model& model, const std::vector<Model>& candidates,
                          const Tracks& tracks) {
  double shift = 0;
  for (const Margin& margin : model.layout().margins()) {
    const auto& own = margin.stream->about;
    std::vector<const Stream::Description*> rivals;
    for (const Model& other : candidates) {
      if (std::ranges::count(other.layout().columns(), own.column) > 0)
        rivals.push_back(&other.layout().margin(own.column).stream->about);
    }
    const auto alike = [&](const auto* rival) { return same_scale(own, *rival); };
    if (own.levels.empty() && !std::ranges::all_of(rivals, alike))
      shift += column_shift(own, rivals, tracks.table().numbers(own.column));
  }
  return shift;
}

}  // namespace pugmark::detail
