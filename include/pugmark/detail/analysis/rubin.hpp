#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/detail/analysis/wald.hpp>

#include <algorithm>
#include <cmath>
#include <span>

// Rubin's (1987) rules, of which a single fit is the case without any variance between fits.

namespace pugmark::detail {

/// Pulls the values in to three robust standard deviations from their median, and returns their
/// mean. A logit that runs away in one fit would otherwise decide the mean and the variance of all.
inline double winsorise(Numbers& values) {
  const auto median = [](Numbers some) {
    sort_numbers(some);
    return quantile(some, 0.5);
  };
  const double middle = median(values);
  Numbers distances = values;
  for (double& own : distances) own = std::abs(own - middle);
  const double reach = 3 * 1.4826 * median(std::move(distances));
  double excess = 0;
  for (double& own : values) {
    own = std::clamp(own, middle - reach, middle + reach);
    excess += own - middle;
  }
  return middle + excess / static_cast<double>(values.size());
}

/// Deviations whose squares sum to the variance that some fits' values add. `centre` tells an angle
/// which way round to go.
inline Numbers between_fits(Numbers values, Link link, double centre) {
  for (double& own : values) {
    own = link == Link::angle ? wrap_angle(own - centre) : to_link_scale(link, own);
    own = is_missing(own) ? 1e100 : std::clamp(own, -1e100, 1e100);
  }
  const double mean = winsorise(values);
  const auto count = static_cast<double>(values.size());
  for (double& own : values) own = (own - mean) * std::sqrt((1 + 1 / count) / (count - 1));
  return values;
}

/// The mean of the variances, if at least half of the fits have one; else their commonest reason.
inline LinkVariance within_fits(std::span<const LinkVariance> fits) {
  std::array<std::size_t, 4> notes{};
  Numbers variances;
  double freedom = infinity;
  for (const LinkVariance& one : fits) {
    ++notes[static_cast<int>(one.note)];
    if (one.note == Estimate::Note::none) variances.push_back(one.value);
    freedom = std::min(freedom, one.freedom);
  }
  if (2 * variances.size() >= fits.size()) return {winsorise(variances), freedom};
  return {.note = static_cast<Estimate::Note>(std::max_element(notes.begin() + 1, notes.end()) -
                                              notes.begin())};
}

/// `between` is from between_fits(), and empty for a single fit.
inline Estimate estimate_of(double value, Link link, const LinkVariance& within,
                            const Numbers& between, double level) {
  if (within.note != Estimate::Note::none) return {.value = value, .note = within.note};
  double total = within.value;
  for (const double own : between) total += own * own;
  const double share = between.empty() ? missing : 1 - within.value / total;
  const double freedom = between.empty()
                             ? within.freedom
                             : 1 / (square(1 - share) / within.freedom +
                                    square(share) / static_cast<double>(between.size() - 1));
  const double error = std::sqrt(total);
  const double centre = to_link_scale(link, value);
  const double reach = error * student_quantile(freedom, (1 + level) / 2);
  if (link == Link::angle && reach >= pi) return {value, error, -pi, pi, {}, share};
  return {value,
          error * link_slope(link, value),
          from_link_scale(link, centre - reach),
          from_link_scale(link, centre + reach),
          {},
          share};
}

}  // namespace pugmark::detail
