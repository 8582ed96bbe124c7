#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

// The regular times that a tag was meant to keep.

namespace pugmark::detail {

/// The roundest number of days, hours, minutes or seconds that is within `slack` of a time.
inline double roundest_near(double time, double slack) {
  for (const double unit : {seconds_per_day, 3600.0, 1800.0, 300.0, 60.0, 1.0}) {
    if (std::abs(std::remainder(time, unit)) <= slack) return unit * std::round(time / unit);
  }
  return std::round(time * 1000) / 1000;
}

struct Schedule {
  double interval = missing;
  double regular_share = 0;  ///< the share of the waits that are close to a few whole intervals
};

/// The interval is the middle of the densest cluster of the waits between records, rounded.
inline Schedule infer_schedule(Numbers waits) {
  std::erase(waits, 0);
  if (waits.empty()) return {};
  std::ranges::sort(waits);
  std::size_t most = 0;
  double middle = 0;
  for (std::size_t first = 0, end = 0; first < waits.size(); ++first) {
    while (end < waits.size() && waits[end] <= 1.4 * waits[first]) ++end;
    if (end - first > most) middle = waits[(first + end) / 2];
    most = std::max(most, end - first);
  }
  // Jitter blurs the middle, the more so the fewer the records.
  const auto centre = std::ranges::lower_bound(waits, 0.8 * middle);
  const std::span cluster{centre, std::ranges::upper_bound(waits, 1.2 * middle)};
  const double spread = cluster[cluster.size() * 3 / 4] - cluster[cluster.size() / 4];
  const double slack =
      std::min(0.025 * middle, 300.0) + 3 * spread / std::sqrt(static_cast<double>(cluster.size()));
  const double interval =
      std::max(roundest_near(cluster[cluster.size() / 2], std::min(slack, 0.1 * middle)), 1e-3);
  const auto regular = std::ranges::count_if(waits, [&](double wait) {
    return wait > interval / 2 && wait < 10.5 * interval &&
           std::abs(std::remainder(wait, interval)) <= 0.15 * interval;
  });
  return {interval, static_cast<double>(regular) / static_cast<double>(waits.size())};
}

/// A time on the grid of this interval that the most of these times are near; rounded if it can be.
template <class Times>
double grid_origin(const Times& times, double interval) {
  constexpr int bins = 24;
  const double start = interval * std::floor(*times.begin() / interval);
  std::array<double, bins> counts{};
  for (const double time : times)
    counts[std::llround((time - start) / interval * bins) % bins] += 1;
  // Where several phases are about as good, as in thinning hourly fixes, the round one wins.
  int best = 0;
  double most = 0;
  for (int bin = 0; bin < bins; ++bin) {
    const double score =
        (2 * counts[bin] + counts[(bin + 1) % bins] + counts[(bin + bins - 1) % bins]) *
        (bin == 0 ? 1.2 : 1);
    if (score > most) best = bin;
    most = std::max(most, score);
  }
  const double rough = start + interval * best / bins;
  double total = 0;
  double count = 0;
  for (const double time : times) {
    if (const double offset = std::remainder(time - rough, interval);
        std::abs(offset) <= 2.5 * interval / bins) {
      total += offset;
      count += 1;
    }
  }
  return roundest_near(rough + total / count, std::min(0.05 * interval, 300.0));
}

}  // namespace pugmark::detail
