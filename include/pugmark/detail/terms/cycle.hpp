#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/linear/slice.hpp>
#include <pugmark/detail/terms/formula.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

// The steps through one cycle of a periodic policy.

namespace pugmark::detail {

/// The usual advance from row to row of a column that repeats after `period`.
inline double infer_time_step(const Tracks& tracks, const std::string& column, double period,
                              bool irregular = false) {
  const Numbers& time = tracks.table().numbers(column);
  std::vector<double> steps;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size(); ++t) {
      const double step = std::fmod(time[rows[t]] - time[rows[t - 1]], period);
      if (std::isfinite(step)) steps.push_back(step < 0 ? step + period : step);
    }
  }
  if (steps.empty()) return 0;
  // Whole hours that label more frequent rows advance only on average, as do irregular times.
  if (irregular || 4 * std::ranges::count(steps, 0.0) > std::ssize(steps)) {
    return std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
  }
  std::nth_element(steps.begin(), steps.begin() + std::ssize(steps) / 2, steps.end());
  return steps[steps.size() / 2];
}

/// The usual advance of a formula's cycle; 0 without one.
inline double infer_time_step(const Formula& formula, const Tracks& tracks) {
  const auto& cycle = formula.cycle();
  return cycle
             ? infer_time_step(tracks, cycle->column, cycle->period, !formula.wait_column().empty())
             : 0;
}

/// Where the cycle begins that `time` is in. That is 0 unless a trend tells the cycles apart.
inline double start_of_cycle(const Input& input, double time) {
  const bool first = !input.trend || input.one_cycle || (time >= 0 && time <= input.period);
  return first ? 0 : input.period * std::floor(time / input.period);
}

/// The inputs (down) of the rows (across) that lead round the cycle, ending with `last`.
/// Five-hourly rows take five days to come round. Other columns keep their values.
inline Matrix cycle_ending_at(const Formula& formula, const Vector& last, double time_step) {
  const auto& cycle = formula.cycle();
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
  const double start = start_of_cycle(formula.inputs()[cycle->input], last[cycle->input]);
  for (Index k = 1; k < length; ++k) {
    const double advance =
        cycle->period * static_cast<double>(k * laps) / static_cast<double>(length);
    set_input(formula.inputs(), cycle->input,
              start + std::fmod(last[cycle->input] - start + advance, cycle->period),
              &rows(0, k - 1));
  }
  return rows;
}

}  // namespace pugmark::detail
