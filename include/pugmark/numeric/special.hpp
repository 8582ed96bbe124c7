#pragma once

#include <pugmark/numeric/pack.hpp>

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include <cmath>
#include <numbers>

namespace pugmark {

namespace detail {
namespace policies = boost::math::policies;
}

/// Boost.Math in plain double precision. A trial point far out gives an infinity or a NaN, which
/// the optimiser backs away from, rather than an exception.
using MathPolicy =
    detail::policies::policy<detail::policies::promote_double<false>,
                             detail::policies::domain_error<detail::policies::ignore_error>,
                             detail::policies::pole_error<detail::policies::ignore_error>,
                             detail::policies::overflow_error<detail::policies::ignore_error>,
                             detail::policies::rounding_error<detail::policies::ignore_error>,
                             detail::policies::evaluation_error<detail::policies::ignore_error>>;

inline constexpr double log_two_pi = 1.8378770664093454836;

inline double square(double x) { return x * x; }
inline double logistic(double x) { return 1 / (1 + std::exp(-x)); }
inline double logit(double p) { return std::log(p) - std::log1p(-p); }
inline double log_gamma(double x) { return boost::math::lgamma(x, MathPolicy{}); }
inline double digamma(double x) { return boost::math::digamma(x, MathPolicy{}); }
inline double trigamma(double x) { return boost::math::trigamma(x, MathPolicy{}); }
inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

inline double normal_quantile(double p) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, MathPolicy{});
}

/// The same direction in (-pi, pi].
inline double wrap_angle(double angle) {
  const double wrapped = std::remainder(angle, 2 * pi);
  return wrapped == -pi ? pi : wrapped;
}

/// k log k - k - log Gamma(k) and its first two derivatives. The terms nearly cancel for a large
/// k, where Stirling's series takes over.
struct StirlingGap {
  double value;
  double slope;
  double curvature;
};

inline StirlingGap stirling_gap(double k) {
  if (k < 100) {
    return {k * std::log(k) - k - log_gamma(k), std::log(k) - digamma(k), 1 / k - trigamma(k)};
  }
  const double r = 1 / k;
  const double r2 = r * r;
  return {(std::log(k) - log_two_pi) / 2 - r * (1.0 / 12 - r2 * (1.0 / 360 - r2 / 1260)),
          r / 2 + r2 * (1.0 / 12 - r2 * (1.0 / 120 - r2 / 252)),
          -r2 * (0.5 + r * (1.0 / 6 - r2 * (1.0 / 30 - r2 / 42)))};
}

/// The modified Bessel function times exp(-x), which unlike the function itself never overflows.
inline double scaled_bessel(int order, double x) {
  if (x < 500) return boost::math::cyl_bessel_i(order, x, MathPolicy{}) * std::exp(-x);
  double term = 1;
  double series = 1;
  for (int k = 1; k <= 6; ++k) {  // Abramowitz and Stegun 9.7.1
    term *= (square(2 * k - 1) - 4 * order * order) / (8 * k * x);
    series += term;
  }
  return series / std::sqrt(2 * pi * x);
}

}  // namespace pugmark
