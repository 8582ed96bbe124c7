#pragma once

#include <pugmark/detail/linear/slice.hpp>

#include <algorithm>
#include <cmath>

namespace pugmark::detail {

/// Stands in for a logit of minus infinity, so that it can be multiplied by zero.
inline constexpr double impossible_logit = -1e300;

inline constexpr double impossible_below = -1e200;

inline bool is_impossible(double logit) { return logit < impossible_below; }

/// Replaces logits by log probabilities, and returns the log of the sum of their exponentials.
inline double log_normalise(Vector& logits) {
  const double top = largest(logits);
  if (top == -infinity) return top;
  double total = 0;
  for (const double logit : logits) total += std::exp(logit - top);
  for (double& logit : logits) {
    logit = is_impossible(logit - top) ? -infinity : logit - top - std::log(total);
  }
  return top + std::log(total);
}

inline Vector softmax(Vector logits) {
  log_normalise(logits);
  for (double& logit : logits) logit = std::exp(logit);
  return logits;
}

inline Vector logits_of(Vector probabilities) {
  for (double& p : probabilities) p = std::max(std::log(p), impossible_logit);
  return probabilities;
}

}  // namespace pugmark::detail
