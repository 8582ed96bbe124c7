#pragma once

#include <pugmark/numeric/special.hpp>

#include <cmath>
#include <cstdint>
#include <string_view>

namespace pugmark {

/// The map from a parameter's own range to the real line, on which it is fitted.
enum class Link : std::uint8_t {
  identity,  ///< any number
  log,       ///< a positive number
  logit,     ///< a probability
  angle,     ///< a direction, which wraps
};

struct Parameter {
  std::string_view name;
  Link link;
};

inline double to_link_scale(Link link, double value) {
  if (link == Link::log) return std::log(value);
  return link == Link::logit ? logit(value) : value;
}

inline double from_link_scale(Link link, double value) {
  if (link == Link::log) return std::exp(value);
  if (link == Link::logit) return logistic(value);
  return link == Link::angle ? wrap_angle(value) : value;
}

/// The derivative of a parameter, at `value`, in its link-scale form.
inline double link_slope(Link link, double value) {
  if (link == Link::log) return value;
  return link == Link::logit ? value * (1 - value) : 1;
}

/// What a parameter must be, if `value` is not that; else empty.
inline std::string_view violated_range(Link link, double value) {
  if (link == Link::log) return value > 0 && value < infinity ? "" : "a positive number";
  if (link == Link::logit) return value >= 0 && value <= 1 ? "" : "between 0 and 1";
  return std::isfinite(value) ? "" : "a finite number";
}

}  // namespace pugmark
