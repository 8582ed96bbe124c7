#pragma once

#include <pugmark/detail/data/interval.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

// The times at which tracks are located, and the cells in which their walk keeps a state.

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The shortest round interval that is about this long or longer.
inline double round_interval(double least) {
  for (const double interval : detail::round_intervals()) {
    if (interval >= 0.95 * least && least > 0.5) return interval;
  }
  return least > 0.5 ? seconds_per_day * std::ceil(least / seconds_per_day)
                     : std::pow(10, std::ceil(std::log10(std::max(least, 1e-3))));
}

/// The tag's schedule, if it keeps one. Otherwise a round interval with about one fix in each row:
/// the mean wait, without long gaps. A burst of fixes counts as one.
inline double natural_interval(const std::vector<detail::Trail>& trails) {
  Numbers waits;
  for (const auto& [individual, fixes] : trails) {
    double before = missing;
    for (const detail::Fix& fix : fixes) {
      if (!fix.failed()) waits.push_back(fix.time - std::exchange(before, fix.time));
    }
    waits.push_back(missing);
  }
  const detail::Timing timing = detail::timing_of(waits);
  if (timing.bursts) detail::join_bursts(waits, detail::sorted_sample(waits));
  waits = detail::sorted_sample(waits);
  if (waits.empty()) throw InputError("there is no data: no track has two fixes with positions");
  const double gap = 10 * detail::order_statistic(waits, 0.9);
  std::erase_if(waits, [=](double wait) { return wait > gap; });
  const double mean = detail::to_vector(waits).mean();
  return timing.regular_share >= 0.7 && 2 * timing.commonest > mean ? timing.commonest
                                                                    : round_interval(mean);
}

struct Timetable {
  double interval;
  double natural;

  /// Fixes that are further apart say too little of the steps between them.
  [[nodiscard]] double longest_wait() const { return 4 * std::max(interval, natural); }
  [[nodiscard]] double long_gap() const { return 24 * std::max(interval, natural); }

  /// The interval, unless that is far from the natural one. Then it is a part or a multiple of it.
  [[nodiscard]] double cell() const {
    return interval >= natural ? interval / std::floor(interval / natural)
                               : interval * std::ceil(natural / (3 * interval));
  }

  /// The row in whose step a time falls. One that is a little early belongs to the next.
  [[nodiscard]] double row_of(double time, double origin) const {
    return std::floor((time - origin) / interval + 0.06);
  }

  [[nodiscard]] Numbers rows(double first, double last, double origin) const {
    Numbers times;
    for (double k = row_of(first, origin); k <= row_of(last, origin); ++k)
      times.push_back(origin + k * interval);
    return times;
  }

  [[nodiscard]] Numbers borders(double first, double last, double origin) const {
    Numbers times;
    for (double k = std::floor((first - origin) / cell()) + 1; origin + k * cell() < last; ++k)
      times.push_back(origin + k * cell());
    return times;
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
