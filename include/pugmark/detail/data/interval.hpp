#pragma once

#include <pugmark/detail/data/findings.hpp>
#include <pugmark/detail/data/regular.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Choosing the interval between rows, or explaining why none will do.

namespace pugmark::detail {

inline PrepareOptions with_interval(PrepareOptions options, double interval) {
  options.interval = interval;
  if (is_missing(options.max_gap)) options.max_gap = 24 * interval;
  return options;
}

/// What a grid makes of the fixes.
struct Yield {
  double interval;
  Index kept = 0;      ///< fixes
  Index slots = 0;     ///< pairs of consecutive rows
  Index adjacent = 0;  ///< those of them with two fixes
  Index even = 0;      ///< and of those, the steps

  [[nodiscard]] double covered_time() const { return static_cast<double>(even) * interval; }
  /// Most fixes give no step, and most of the time has none.
  [[nodiscard]] bool is_sparse() const { return 5 * even < slots && 10 * even < 6 * kept; }
  [[nodiscard]] bool is_even() const {
    return even > 0 && 10 * even >= 7 * adjacent && 20 * even >= kept;
  }
};

inline Yield try_interval(const std::vector<Trail>& trails, PrepareOptions options,
                          double interval) {
  options.interpolate = false;
  Regulariser grid{with_interval(options, interval)};
  Yield yield{interval};
  if (grid.padding(trails) > max_padding) return yield;
  for (const Trail& trail : trails) {
    for (const Slots& run : grid(trail.fixes)) {
      yield.slots += std::ssize(run) - 1;
      yield.kept += std::ssize(run) - std::ranges::count_if(run, &Slot::inserted);
    }
  }
  yield.adjacent = grid.adjacent;
  yield.even = grid.even;
  return yield;
}

/// The commonest wait, while its steps cover a third of the time that another schedule's would: a
/// coarser grid blurs the states. Otherwise the finest interval that covers most of that time.
inline double choose_interval(const std::vector<Trail>& trails, const Timing& timing,
                              const PrepareOptions& options) {
  if (timing.schedules.size() < 2) return timing.commonest;
  std::vector<Yield> yields;
  for (const Schedule& one : timing.schedules) {
    if (one.interval >= timing.commonest)
      yields.push_back(try_interval(trails, options, one.interval));
  }
  if (const double common = timing.common_interval(); common > yields.back().interval)
    yields.push_back(try_interval(trails, options, common));
  const double most = std::ranges::max(yields, {}, &Yield::covered_time).covered_time();
  for (const Yield& yield : yields) {
    if (yield.is_even() &&
        (yield.interval == timing.commonest ? 3 : 2) * yield.covered_time() >= most)
      return yield.interval;
  }
  return timing.commonest;
}

/// In seconds, from one to a week.
inline Numbers round_intervals() {
  Numbers intervals{1, 2, 5, 10, 15, 30};
  for (const double minutes :
       {1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 480, 720, 1440, 2880, 5760, 10080})
    intervals.push_back(60 * minutes);
  return intervals;
}

/// The refusal of an interval, with the shortest other one at which nearly all steps would be even.
inline IrregularTimes irregular_times(const std::vector<Trail>& trails, const Timing& timing,
                                      const PrepareOptions& options, const Yield& yield) {
  const bool inferred = is_missing(options.interval);
  const std::string at = duration_text(yield.interval);
  const std::string finding =
      timing.regular_share < 0.5 && inferred
          ? concatenate("only ", std::round(100 * timing.regular_share), "% of the waits between ",
                        timing.bursts ? "bursts of " : "", "fixes fit the commonest, ", at)
          : concatenate("the fixes come ", schedules_text(timing), ", and only ", yield.even,
                        " of ", yield.kept, " have another ", at, " later, which would cover ",
                        std::round(100 * static_cast<double>(yield.even) /
                                   static_cast<double>(std::max<Index>(yield.slots, 1))),
                        "% of the tracked time");
  Numbers waits = sorted_sample(waits_of(trails));
  const double middle = order_statistic(waits, 0.75);
  double usual = missing;
  double workable = missing;
  Numbers intervals = round_intervals();
  if (timing.regular_share >= 0.5) intervals.insert(intervals.begin(), timing.common_interval());
  for (const double interval : intervals) {
    if (is_missing(usual) && interval >= middle) usual = interval;
    if (!(interval > (inferred ? middle / 16 : yield.interval)) || !is_missing(workable)) continue;
    const Yield trial = try_interval(trails, options, interval);
    if (trial.even >= 10 && 100 * trial.even >= 80 * trial.adjacent &&
        2 * trial.even >= trial.slots)
      workable = interval;
  }
  return {finding, workable, is_missing(usual) ? std::round(middle) : usual,
          timing.regular_share >= 0.5};
}

}  // namespace pugmark::detail
