#pragma once

#include <pugmark/emission/family.hpp>

#include <cmath>

// What the circular families share. Both are symmetric about a mean direction.

namespace pugmark::detail {

inline Values<2> direction(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// 1 - cos and sin of the angle from the mean to y, both given as unit vectors. The first is half
/// the squared chord, which stays accurate for the small angles of a concentrated state.
template <std::size_t Size>
Packs<2> deviation(const Packs<2>& y, const Packs<Size>& mean) {
  const Pack across = y[0] - mean[0];
  const Pack up = y[1] - mean[1];
  return {0.5 * (across * across + up * up), y[1] * mean[0] - y[0] * mean[1]};
}

/// The probability of (-pi, y], from `half(x)`: that of (mean, mean + x] for x in [0, pi].
template <class Half>
double circular_cdf(double y, double mean, Half half) {
  const auto unwrapped = [&](double angle) {
    const double turns = std::round((angle - mean) / (2 * pi));
    const double offset = angle - mean - 2 * pi * turns;
    return turns + std::copysign(half(std::min(std::abs(offset), pi)), offset);
  };
  return std::clamp(unwrapped(wrap_angle(y)) - unwrapped(-pi), 0.0, 1.0);
}

}  // namespace pugmark::detail
