#pragma once

#include <pugmark/data/table.hpp>

#include <algorithm>
#include <cmath>

// Whether a covariate comes round along one track, as a column of day and night does.

namespace pugmark::detail {

/// The share of the rows whose value differs from that of `lag` rows earlier, from a sample.
inline double share_changed(const Numbers& values, Index lag) {
  constexpr int samples = 199;
  const Index rows = std::ssize(values) - lag;
  int count = 0;
  for (Index sample = 0; sample < samples; ++sample) {
    const Index t = (sample * rows / samples + sample % 7) % rows;
    count += std::abs(values[t + lag] - values[t]) > 1e-3 * std::abs(values[t]) + 1e-9 ? 1 : 0;
  }
  return count / static_cast<double>(samples);
}

/// share_changed() if the values come round after `lag` rows, and are not just constant; else 1.
inline double repeat_error(const Numbers& values, Index lag) {
  if (lag < 2 || 2 * lag > std::ssize(values)) return 1;
  const double error = share_changed(values, lag);
  const bool repeats =
      error <= 0.05 && std::max(share_changed(values, lag / 2),
                                share_changed(values, (lag + 3) / 4)) > 0.1 + 4 * error;
  return repeats ? error : 1;
}

/// After how many rows the values come round; 1 if they do not.
inline Index rows_per_repeat(const Numbers& values) {
  constexpr Index longest = 1440;
  Index period = 1;
  double least = 1;
  for (Index lag = 2; lag <= std::min(longest, std::ssize(values) / 2) && least > 0; ++lag) {
    const double error = repeat_error(values, lag);
    if (error > least - 0.02) continue;
    least = error;
    period = lag;
  }
  return period;
}

}  // namespace pugmark::detail
