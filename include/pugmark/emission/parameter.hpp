#pragma once

#include <pugmark/numeric/special.hpp>

#include <cmath>
#include <cstdint>
#include <string_view>

namespace pugmark::inline PUGMARK_ISA {

/// The map from a parameter's own range to the real line, on which it is fitted.
enum class Link : std::uint8_t {
  identity,     ///< any number
  log,          ///< a positive number
  logit,        ///< a probability
  angle,        ///< a direction, which wraps
  correlation,  ///< between -1 and 1, as Fisher's z
};

struct Parameter {
  std::string_view name;
  Link link;
};

// These take a double or a Pack.

namespace detail {

template <class T>
T to_link_scale(Link link, T value) {
  if (link == Link::log) return log(value);
  if (link == Link::correlation) return 0.5 * (log1p(value) - log1p(-value));
  return link == Link::logit ? logit(value) : value;
}

/// A Pack of angles is not wrapped, as only its cosines and sines are used.
template <class T>
T from_link_scale(Link link, T value) {
  if (link == Link::log) return exp(value);
  if (link == Link::logit) return logistic(value);
  if constexpr (std::is_same_v<T, double>) {
    if (link == Link::angle) return wrap_angle(value);
  }
  return link == Link::correlation ? 2 * logistic(2 * value) - 1 : value;
}

/// The derivative of a parameter, at `value`, in its link-scale form.
template <class T>
T link_slope(Link link, T value) {
  if (link == Link::log) return value;
  if (link == Link::correlation) return 1 - value * value;
  return link == Link::logit ? value * (1 - value) : broadcast<T>(1);
}

/// What a parameter must be, if `value` is not that; else empty.
inline std::string_view violated_range(Link link, double value) {
  if (link == Link::log) return value > 0 && value < infinity ? "" : "a positive number";
  if (link == Link::logit) return value >= 0 && value <= 1 ? "" : "between 0 and 1";
  if (link == Link::correlation) return std::abs(value) < 1 ? "" : "strictly between -1 and 1";
  return std::isfinite(value) ? "" : "a finite number";
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
