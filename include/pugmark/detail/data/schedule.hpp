#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

// The regular times that a tag was meant to keep.

namespace pugmark::detail {

/// The roundest number of days, hours, minutes or seconds that is within `slack` of a time.
inline double roundest_near(double time, double slack) {
  for (const double unit : {seconds_per_day, 3600.0, 1800.0, 300.0, 60.0, 1.0}) {
    if (std::abs(std::remainder(time, unit)) <= slack) return unit * std::round(time / unit);
  }
  return std::round(time * 1000) / 1000;
}

/// The interval that some sorted, similar waits were meant to be.
inline double intended_interval(std::span<const double> waits) {
  const double middle = waits[waits.size() / 2];
  const auto count = static_cast<double>(waits.size());
  // A clock that is exact stays so. Times since 1970 are good to a microsecond.
  if (waits[waits.size() - 1 - waits.size() / 10] - waits[waits.size() / 10] < 1e-6 && count >= 3)
    return std::max(std::round(middle * 1e6) / 1e6, 1e-3);
  // Jitter blurs the middle, the more so the fewer the waits. It cancels in their mean.
  const double mean = std::accumulate(waits.begin(), waits.end(), 0.0) / count;
  const double centre = std::abs(mean / middle - 1) < 0.03 ? mean : middle;
  const double spread = waits[waits.size() * 3 / 4] - waits[waits.size() / 4];
  const double blur = std::min(3 * spread / std::sqrt(count), 0.075 * middle);
  for (const double unit : {seconds_per_day, 3600.0, 1800.0, 300.0, 60.0, 1.0, 0.1, 0.01}) {
    for (const double estimate : {centre, middle}) {
      // A tag's time to a fix lengthens its waits, but only a very round interval explains that.
      const double round = std::round(estimate / unit) * (100 * unit) / 100;
      const bool very_round =
          unit >= 3600 || (unit >= 1 && std::fmod(unit >= 60 ? seconds_per_day : 60, round) == 0);
      if (std::abs(round - (very_round ? estimate : centre)) <=
          (very_round ? blur + std::min(0.025 * middle, 300.0) : blur / 3 + 1e-6))
        return round;
    }
  }
  return std::max(centre, 1e-3);
}

/// The densest cluster of some sorted waits.
inline std::span<const double> densest(const Numbers& waits) {
  std::size_t most = 0;
  double middle = 0;
  for (std::size_t first = 0, end = 0; first < waits.size(); ++first) {
    while (end < waits.size() && waits[end] <= 1.4 * waits[first]) ++end;
    if (end - first > most) middle = waits[(first + end) / 2];
    most = std::max(most, end - first);
  }
  return {std::ranges::lower_bound(waits, 0.8 * middle),
          std::ranges::upper_bound(waits, 1.2 * middle)};
}

/// Up to about 200,000 of the positive waits, sorted.
inline Numbers sorted_sample(const Numbers& waits) {
  const std::size_t stride = waits.size() / 200'000 + 1;
  Numbers sample;
  for (std::size_t k = 0; k < waits.size(); ++k) {
    if (k / 1000 % stride == 0 && waits[k] > 0) sample.push_back(waits[k]);
  }
  std::ranges::sort(sample);
  return sample;
}

/// Joins the waits within each burst of fixes to the pause after it, if there are bursts: many
/// short runs of waits that take up little of the time, and very little if the pauses could be
/// nights. It returns the fixes in a burst, or 0.
inline double join_bursts(Numbers& waits, const Numbers& sorted) {
  double within = 0;
  for (std::size_t k = 1; k < sorted.size(); ++k) {
    within += sorted[k - 1];
    const std::size_t pauses = sorted.size() - k;
    const double pause = sorted[k + pauses / 2];
    if (sorted[k] < 5 * sorted[k - 1] || 5 * k < sorted.size() || pauses < 5 ||
        pauses * pauses < k ||
        (pause < 6 * 3600 ? 3 : 10) * within > static_cast<double>(pauses) * pause)
      continue;
    std::size_t kept = 0;
    for (double burst = 0; const double wait : waits) {
      burst += wait;
      if (!(wait < 2 * sorted[k - 1])) waits[kept++] = std::exchange(burst, 0);
    }
    waits.resize(kept);
    return static_cast<double>(sorted.size()) / static_cast<double>(pauses);
  }
  return 0;
}

struct Schedule {
  double interval;
  double time;  ///< that was spent on it
};

/// The schedules that some trails keep.
struct Timing {
  std::vector<Schedule> schedules;  ///< from the finest
  double commonest = missing;       ///< the interval of the most waits
  double regular_share = 0;         ///< of the waits, those that are close to a few whole intervals
  bool bursts = false;  ///< whether these are the schedules of bursts, not of their fixes

  Timing() = default;

  /// The waits are in order of time; a missing one parts two trails.
  explicit Timing(const Numbers& waits) {
    Numbers rest = sorted_sample(waits);
    // The commonest wait is a schedule, and so is any other that mostly follows itself. A missed
    // fix or a nightly pause does not.
    for (int cluster = 0; cluster < 12 && !rest.empty(); ++cluster) {
      const auto similar = densest(rest);
      const double interval = intended_interval(similar);
      const auto first = rest.begin() + (similar.data() - rest.data());
      rest.erase(first, first + std::ssize(similar));
      Index count = 0;
      Index repeats = 0;
      for (bool before = false; const double wait : waits) {
        const bool on = std::abs(wait - interval) <= 0.15 * interval;
        count += on ? 1 : 0;
        repeats += on && before ? 1 : 0;
        before = on;
      }
      if (cluster == 0) commonest = interval;
      if (cluster == 0 || (repeats >= 4 && 2 * repeats > count))
        schedules.push_back({interval, static_cast<double>(count) * interval});
    }
    std::erase_if(schedules, [this, total = scheduled_time()](const Schedule& one) {
      return one.interval != commonest && 20 * one.time < total;
    });
    std::ranges::sort(schedules, {}, &Schedule::interval);
    const auto regular = std::ranges::count_if(waits, [&](double wait) {
      return std::ranges::any_of(schedules,
                                 [=](const Schedule& one) { return fits(wait, one.interval, 10); });
    });
    const auto all = std::ranges::count_if(waits, [](double wait) { return wait > 0; });
    regular_share = static_cast<double>(regular) / static_cast<double>(std::max<Index>(all, 1));
  }

  /// Whether a wait is close to a whole number of intervals, up to `most`.
  static bool fits(double wait, double interval, double most) {
    const double count = wait / interval;
    return count > 0.5 && count < most + 0.5 && std::abs(count - std::floor(count + 0.5)) <= 0.15;
  }

  [[nodiscard]] double scheduled_time() const {
    return std::accumulate(schedules.begin(), schedules.end(), 0.0,
                           [](double sum, const Schedule& one) { return sum + one.time; });
  }

  /// The share of that time on schedules that give no step at this interval.
  [[nodiscard]] double share_slower_than(double interval) const {
    double slower = 0;
    for (const Schedule& one : schedules) slower += one.interval > 1.2 * interval ? one.time : 0;
    return slower / scheduled_time();
  }

  /// The shortest interval at which every schedule has a fix, or missing.
  [[nodiscard]] double common_interval() const {
    for (int multiple = 1; multiple <= 12 && !schedules.empty(); ++multiple) {
      const double interval = multiple * schedules.back().interval;
      if (std::ranges::all_of(schedules, [=](const Schedule& one) {
            return interval > 5 * one.interval || fits(interval, one.interval, 5);
          }))
        return interval;
    }
    return missing;
  }
};

/// The timing of fixes, or of their bursts.
inline Timing timing_of(const Numbers& waits) {
  Numbers between = waits;
  const double burst = join_bursts(between, sorted_sample(waits));
  if (burst == 0) return Timing{waits};
  Timing timing{between};
  timing.bursts = true;
  // Trips that are few or long are no bursts, unless they keep a schedule themselves.
  return timing.regular_share >= 0.6 || (burst < 20 && between.size() > 20) ? timing
                                                                            : Timing{waits};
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
  // Only a grid that comes round daily gains from round times.
  const bool daily =
      std::fmod(seconds_per_day, interval) == 0 || std::fmod(interval, seconds_per_day) == 0;
  return roundest_near(rough + total / count, std::min(0.05 * interval, daily ? 300.0 : 0.5));
}

}  // namespace pugmark::detail
