#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/data/tracks.hpp>
#include <pugmark/numeric/special.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Summaries of a series with one value per row, any of which may be missing.

namespace pugmark {

inline void require_lags(int max_lag) {
  if (max_lag < 0 || max_lag > 10000)
    throw InputError("the largest lag is ", max_lag, "; choose 0 to 10000");
}

/// At lags 0 to `max_lag`: the mean product of deviations over the pairs that are both observed and
/// in one track, relative to the variance.
inline Vector autocorrelation(const Numbers& values, const Tracks& tracks, int max_lag) {
  require_lags(max_lag);
  Vector observed(tracks.rows());
  Vector deviation(tracks.rows());
  for (Index t = 0; const auto row : tracks.order()) {
    observed[t] = is_missing(values[row]) ? 0 : 1;
    deviation[t++] = is_missing(values[row]) ? 0 : values[row];
  }
  deviation -= observed * (deviation.sum() / observed.sum());
  Vector products = Vector::Zero(max_lag + 1);
  Vector pairs = products;
  for (const auto& track : tracks.tracks()) {
    const Range span = track.span;
    for (Index lag = 0; lag <= max_lag && lag < span.size; ++lag) {
      const auto lagged = [&](const Vector& x) {
        return x.segment(span.first, span.size - lag)
            .dot(x.segment(span.first + lag, span.size - lag));
      };
      products[lag] += lagged(deviation);
      pairs[lag] += lagged(observed);
    }
  }
  return products.cwiseQuotient(pairs) * (pairs[0] / products[0]);
}

struct QuantilePair {
  double expected;
  double observed;
};

/// The sorted values against the standard normal's quantiles.
inline std::vector<QuantilePair> qq_points(Numbers values) {
  std::erase_if(values, is_missing);
  sort_numbers(values);
  std::vector<QuantilePair> points;
  for (double rank = 0.5; const double value : values) {
    points.push_back({normal_quantile(rank++ / static_cast<double>(values.size())), value});
  }
  return points;
}

}  // namespace pugmark
