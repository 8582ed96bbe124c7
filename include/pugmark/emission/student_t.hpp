#pragma once

#include <pugmark/emission/family.hpp>

#include <boost/math/special_functions/beta.hpp>

#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

/// A bell curve with heavy tails, which becomes the normal as `df` grows.
struct StudentT {
  std::string column;

  static constexpr std::string_view name = "student_t";
  static constexpr Support support = Support::real;
  static constexpr std::array parameters{Parameter{"location", Link::identity},
                                         Parameter{"scale", Link::log}, Parameter{"df", Link::log}};

  static Values<1> features(double y) { return {y}; }
  static Packs<4> coefficients(const Packs<3>& p) {
    const Pack half = 0.5 * p[2];
    const Pack gaps = detail::stirling_gap(half).value - detail::stirling_gap(half + 0.5).value;
    return {p[0], 1 / (p[1] * sqrt(p[2])), half + 0.5,
            (half + 0.5) * log1p(1 / p[2]) + gaps - log(p[1]) - (1 + log_two_pi) / 2};
  }
  static Pack kernel(const Packs<1>& y, const Packs<4>& state) {
    return state[3] - state[2] * log1p_square((y[0] - state[0]) * state[1]);
  }
  static Packs<3> statistics(const Packs<1>& y, const Packs<4>& state) {
    const Pack z = (y[0] - state[0]) * state[1];
    const Pack damped = z / (1 + z * z);
    return {damped, z * damped, log1p_square(z)};
  }
  /// The information is that of Lange, Little and Taylor (1989).
  static Score<3> score(const Packs<3>& p, const Packs<3>& means) {
    const Pack df = p[2];
    const Pack half = 0.5 * df;
    const detail::StirlingGap low = detail::stirling_gap(half);
    const detail::StirlingGap high = detail::stirling_gap(half + 0.5);
    const Pack by_scale = (df + 1) * means[1] - 1;
    const Pack by_df = half * (log1p(1 / df) + low.slope - high.slope - means[2]) + 0.5 * by_scale;
    const Pack cross = -2 * df / ((df + 1) * (df + 3));
    const Pack exact = half * half * (high.curvature - low.curvature) - df / ((df + 1) * (df + 3));
    return {{(df + 1) * means[0] / (p[1] * sqrt(df)), by_scale, by_df},
            {{{(df + 1) / ((df + 3) * square(p[1]))},
              {Pack{}, 2 * df / (df + 3)},
              {Pack{}, cross, df < 1e4 ? exact : 3.5 / (df * df)}}}};
  }

  static double cdf(double y, const Values<3>& p) {
    const double z2 = square((y - p[0]) / p[1]);
    const double tails =
        z2 < p[2] ? boost::math::ibetac(0.5, p[2] / 2, z2 / (p[2] + z2), detail::MathPolicy{})
                  : boost::math::ibeta(p[2] / 2, 0.5, p[2] / (p[2] + z2), detail::MathPolicy{});
    return y < p[0] ? tails / 2 : 1 - tails / 2;
  }
  static double sample(Random& random, const Values<3>& p) {
    const double z = random.normal();
    return p[0] + p[1] * z * std::sqrt(p[2] / 2 / std::max(random.gamma(p[2] / 2), 1e-300));
  }
  static double mean(const Values<3>& p) { return p[0]; }
};

}  // namespace pugmark::inline PUGMARK_ISA
