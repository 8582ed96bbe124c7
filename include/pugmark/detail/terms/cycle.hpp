#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/linear/slice.hpp>
#include <pugmark/terms/formula.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

// The steps through one cycle of a periodic policy.

namespace pugmark::detail {

/// The usual advance of the cycle's time from row to row; 0 without a cycle.
inline double infer_time_step(const Transition& transition, const Tracks& tracks) {
  const auto& cycle = transition.cycle();
  if (!cycle) return 0;
  const Numbers& time = tracks.table().numbers(transition.covariates()[cycle->covariate]);
  std::vector<double> steps;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size(); ++t) {
      const double step = std::fmod(time[rows[t]] - time[rows[t - 1]], cycle->period);
      if (std::isfinite(step)) steps.push_back(step < 0 ? step + cycle->period : step);
    }
  }
  if (steps.empty()) return 0;
  // Whole hours that label more frequent rows advance only on average.
  if (4 * std::ranges::count(steps, 0.0) > std::ssize(steps)) {
    return std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
  }
  std::nth_element(steps.begin(), steps.begin() + std::ssize(steps) / 2, steps.end());
  return steps[steps.size() / 2];
}

/// The covariates of the rows that lead round the cycle, one to a column, ending with `last`.
/// Five-hourly rows take five days to come round. Other covariates keep their values.
inline Matrix cycle_ending_at(const Transition& transition, const Vector& last, double time_step) {
  const auto& cycle = transition.cycle();
  const auto repeated = [&](Index count) {
    Matrix rows(last.size(), count);
    for (Index k = 0; k < count; ++k) assign(column_of(rows, k), last);
    return rows;
  };
  if (!cycle || !(time_step > 1e-6 * cycle->period)) return repeated(1);
  const double steps_per_lap = cycle->period / time_step;
  int laps = 1;
  while (std::abs(std::remainder(laps * steps_per_lap, 1)) > 0.002 * laps * steps_per_lap) ++laps;
  const auto length = static_cast<Index>(std::round(laps * steps_per_lap));
  Matrix rows = repeated(length);
  for (Index k = 1; k < length; ++k) {
    const double advance =
        cycle->period * static_cast<double>(k * laps) / static_cast<double>(length);
    rows(cycle->covariate, k - 1) = std::fmod(last[cycle->covariate] + advance, cycle->period);
  }
  return rows;
}

}  // namespace pugmark::detail
