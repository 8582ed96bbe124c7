#pragma once

#include <pugmark/numeric/pack_functions.hpp>

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <cmath>
#include <numbers>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

namespace policies = boost::math::policies;

/// Boost.Math in plain double precision. A trial point far out gives an infinity or a NaN, which
/// the optimiser backs away from, rather than an exception.
using MathPolicy = policies::policy<
    policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
    policies::pole_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>,
    policies::rounding_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>>;

/// Dividing by 10 gives the number that a file's "0.3" reads as; multiplying by 0.1 does not.
inline double nearest_multiple(double x, double unit) {
  const double units = std::round(x / unit) + 0.0;
  return unit < 1 ? units / (1 / unit) : units * unit;
}

}  // namespace detail

inline double square(double x) { return x * x; }
template <class T>
T logistic(T x) {
  return 1 / (1 + exp(-x));
}
template <class T>
T logit(T p) {
  return log(p) - log1p(-p);
}
inline double log_gamma(double x) { return boost::math::lgamma(x, detail::MathPolicy{}); }
inline double log_factorial(double count) {
  static const auto tabulated = [] {
    std::array<double, 256> table{};
    for (double k = 0; double& entry : table) entry = log_gamma(++k);
    return table;
  }();
  return count >= 0 && count < tabulated.size() ? tabulated[static_cast<std::size_t>(count)]
                                                : log_gamma(count + 1);
}

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

inline double normal_quantile(double p) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, detail::MathPolicy{});
}

/// The same direction in (-pi, pi].
inline double wrap_angle(double angle) {
  if (angle > -pi && angle <= pi) return angle;
  const double wrapped = std::remainder(angle, 2 * pi);
  return wrapped == -pi ? pi : wrapped;
}

}  // namespace pugmark::inline PUGMARK_ISA
