#pragma once

// Elementary and special functions of a Pack, for parameters that differ from row to row.

#include <pugmark/numeric/pack.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace pugmark::inline PUGMARK_ISA {

inline constexpr double log_two_pi = 1.8378770664093454836;

using std::abs;
using std::atan2;
using std::log1p;
using std::sqrt;

inline Pack square(Pack x) { return x * x; }
inline Pack abs(Pack x) { return larger(x, -x); }

inline Pack sqrt(Pack x) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_pd(0xff, x);
#elif defined(__AVX__)
  return _mm256_sqrt_pd(x);
#else
  return each_element(x, [](double one) { return std::sqrt(one); });
#endif
}

/// The second term restores what rounding 1 + x lost, which matters only where that is near 1.
inline Pack log1p(Pack x, Pack rounded) {
  return log(rounded) + (abs(x) < 0.5 ? (x - (rounded - 1)) * (1 - x) : Pack{});
}
inline Pack log1p(Pack x) { return log1p(x, 1 + x); }

/// log(1 + x^2) for a finite square, in half the time of log1p.
inline Pack log1p_square(Pack x) {
  const Pack rounded = 1 + x * x;
  const auto [mantissa, exponent] = detail::split_near_one(rounded);
  return detail::log_of_parts(rounded >= std::numbers::sqrt2 ? mantissa - 1 : x * x, exponent);
}

/// The cosine and the sine.
inline std::array<Pack, 2> unit_vector(Pack angle) {
  static constexpr auto series = [] {
    std::array<std::array<double, 12>, 2> terms{};
    double term = 1;
    for (int k = 0; k < 24; term /= ++k) terms[k % 2][k / 2] = k % 4 < 2 ? term : -term;
    return terms;
  }();
  const Pack shifted = angle * std::numbers::inv_pi + 0x1.8p52;  // rounds to whole half turns
  const Pack half_turns = shifted - 0x1.8p52;
  const Pack rest = angle - half_turns * 0x1.921fb544p1 - half_turns * 0x1.0b4611a626331p-33;
  const Pack sign =
      (std::bit_cast<detail::PackBits>(shifted) & 1U) != 0 ? broadcast(-1) : broadcast(1);
  return {sign * detail::polynomial(rest * rest, series[0]),
          sign * rest * detail::polynomial(rest * rest, series[1])};
}

/// A guess within 0.08, and the arctangent's series for the rest.
inline Pack atan2(Pack y, Pack x) {
  static constexpr std::array series{1.0,     -1.0 / 3,  1.0 / 5, -1.0 / 7,
                                     1.0 / 9, -1.0 / 11, 1.0 / 13};
  const Pack size = abs(x) + abs(y);
  const Pack upper = pi / 2 * (1 - x / size);
  const Pack guess = y < 0 ? -upper : upper;
  const auto [cosine, sine] = unit_vector(guess);
  const Pack rest = (y * cosine - x * sine) / (x * cosine + y * sine);
  return size == 0 ? Pack{} : guess + rest * detail::polynomial(rest * rest, series);
}

namespace detail {

/// k log k - k - log Gamma(k) and its first two derivatives. The terms nearly cancel for a large
/// k, so densities are written in this and not in the gamma function itself.
struct StirlingGap {
  Pack value;
  Pack slope;
  Pack curvature;
};

/// Stirling's series, from k + 10 by the recurrence if k is below 10.
inline StirlingGap stirling_gap(Pack k) {
  static constexpr auto series = [] {
    constexpr std::array bernoulli{1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};
    std::array<std::array<double, 8>, 3> terms{};
    for (int i = 0; i < 8; ++i) {
      terms[0][i] = bernoulli[i] / ((2 * i + 2) * (2 * i + 1));
      terms[1][i] = bernoulli[i] / (2 * i + 2);
      terms[2][i] = bernoulli[i];
    }
    return terms;
  }();
  const auto shifted = k < 10;
  const Pack z = shifted ? k + 10 : k;
  const Pack r = 1 / z;
  const Pack r2 = r * r;
  const Pack log_z = log(z);
  const StirlingGap stirling{0.5 * (log_z - log_two_pi) - r * detail::polynomial(r2, series[0]),
                             0.5 * r + r2 * detail::polynomial(r2, series[1]),
                             -r2 * (0.5 + r * detail::polynomial(r2, series[2]))};
  // k (k + 1) ... (k + 9), with its first derivative and half its second.
  Pack product = k;
  Pack first = broadcast(1);
  Pack second{};
#pragma GCC unroll 9
  for (int i = 1; i < 10; ++i) {
    second = second * (k + i) + first;
    first = first * (k + i) + product;
    product *= k + i;
  }
  const Pack log_ratio = log(k) - log_z;
  const Pack reciprocals = first / product;
  return {
      shifted ? stirling.value + k * log_ratio - 10 * log_z + 10 + log(product) : stirling.value,
      shifted ? stirling.slope + log_ratio + reciprocals : stirling.slope,
      shifted ? stirling.curvature + 1 / k - r - square(reciprocals) + 2 * second / product
              : stirling.curvature};
}

}  // namespace detail

inline Pack log_gamma(Pack x) { return x * log(x) - x - detail::stirling_gap(x).value; }
inline Pack digamma(Pack x) { return log(x) - detail::stirling_gap(x).slope; }
inline Pack trigamma(Pack x) { return 1 / x - detail::stirling_gap(x).curvature; }

namespace detail {

/// The modified Bessel function times exp(-x), which unlike the function itself never overflows.
/// Abramowitz and Stegun 9.6.10 below 20, and 9.7.1 above.
template <int Order>
Pack scaled_bessel(Pack x) {
  static constexpr auto power_series = [] {
    std::array<double, 36> terms{1};
    for (int k = 1; k < 36; ++k) terms[k] = terms[k - 1] / (k * (k + Order));
    return terms;
  }();
  static constexpr auto asymptotic = [] {
    std::array<double, 22> terms{1};
    for (int k = 1; k < 22; ++k)
      terms[k] = terms[k - 1] * ((2 * k - 1) * (2 * k - 1) - 4 * Order) / (8 * k);
    return terms;
  }();
  const Pack half = 0.5 * x;
  const Pack below = detail::polynomial(half * half, power_series) * exp_without_overflow(-x);
  return x < 20 ? (Order == 0 ? below : half * below)
                : detail::polynomial(1 / x, asymptotic) / sqrt(2 * pi * x);
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
