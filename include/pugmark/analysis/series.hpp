#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/data/tracks.hpp>
#include <pugmark/numeric/special.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Summaries of a series with one value per row, any of which may be missing.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

inline void require_lags(int max_lag) {
  if (max_lag < 0 || max_lag > 10000)
    throw InputError("the largest lag is ", max_lag, "; choose 0 to 10000");
}

/// At each lag, the sum of the products of a series, in track order, with itself within each track.
inline Vector lagged_products(const Vector& x, const Tracks& tracks, int max_lag) {
  require_lags(max_lag);
  Vector sums = Vector::Zero(max_lag + 1);
  for (const auto& track : tracks.tracks()) {
    const Range span = track.span;
    for (Index lag = 0; lag <= max_lag && lag < span.size; ++lag)
      sums[lag] +=
          x.segment(span.first, span.size - lag).dot(x.segment(span.first + lag, span.size - lag));
  }
  return sums;
}

/// At each lag, the pairs of values that are both observed and in one track.
inline Vector observed_pairs(const Numbers& values, const Tracks& tracks, int max_lag) {
  Vector observed(tracks.rows());
  for (Index t = 0; const auto row : tracks.order())
    observed[t++] = is_missing(values[row]) ? 0 : 1;
  return lagged_products(observed, tracks, max_lag);
}

}  // namespace detail

/// At lags 0 to `max_lag`: the mean product of deviations over the pairs that are both observed and
/// in one track, relative to the variance.
inline Vector autocorrelation(const Numbers& values, const Tracks& tracks, int max_lag) {
  const Vector pairs = detail::observed_pairs(values, tracks, max_lag);
  double mean = 0;
  for (const double value : values) mean += is_missing(value) ? 0 : value;
  mean /= pairs[0];
  Vector deviation(tracks.rows());
  for (Index t = 0; const auto row : tracks.order())
    deviation[t++] = is_missing(values[row]) ? 0 : values[row] - mean;
  const Vector products = detail::lagged_products(deviation, tracks, max_lag);
  return products.cwiseQuotient(pairs) * (pairs[0] / products[0]);
}

/// At each lag, how far from 0 that goes by chance if the values are independent, at this level.
/// Short tracks and gaps leave fewer pairs at some lags than at others.
inline Vector autocorrelation_limits(const Numbers& values, const Tracks& tracks, int max_lag,
                                     double level = 0.95) {
  detail::require_level(level);
  return normal_quantile((1 + level) / 2) *
         detail::observed_pairs(values, tracks, max_lag).cwiseSqrt().cwiseInverse();
}

struct QuantilePair {
  double expected;
  double observed;
};

/// The sorted values against the standard normal's quantiles.
inline std::vector<QuantilePair> qq_points(Numbers values) {
  std::erase_if(values, is_missing);
  detail::sort_numbers(values);
  std::vector<QuantilePair> points;
  for (double rank = 0.5; const double value : values) {
    points.push_back({normal_quantile(rank++ / static_cast<double>(values.size())), value});
  }
  return points;
}

}  // namespace pugmark::inline PUGMARK_ISA
