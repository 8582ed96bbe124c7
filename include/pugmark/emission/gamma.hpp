#pragma once

#include <pugmark/emission/family.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Gamma {
  std::string column;

  static constexpr std::string_view name = "gamma";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"mean", Link::log}, Parameter{"sd", Link::log}};

  template <class T>
  static T shape(const std::array<T, 2>& p) {
    return square(p[0] / p[1]);
  }

  static Values<2> features(double y) { return {y, std::log(y)}; }
  static Packs<4> coefficients(const Packs<2>& p) {
    return {1 / p[0], log(p[0]), shape(p), detail::stirling_gap(shape(p)).value};
  }
  static Pack kernel(const Packs<2>& y, const Packs<4>& state) {
    const auto [ratio, log_ratio] = statistics(y, state);
    return state[2] * (log_ratio - (ratio - 1)) + state[3] - y[1];
  }
  /// y over the mean, and its log.
  static Packs<2> statistics(const Packs<2>& y, const Packs<4>& state) {
    return {y[0] * state[0], y[1] - state[1]};
  }
  static Score<2> score(const Packs<2>& p, const Packs<2>& means) {
    // In log mean and log shape, which are orthogonal; log shape is 2 log mean - 2 log sd.
    const Pack k = shape(p);
    const detail::StirlingGap gap = detail::stirling_gap(k);
    const Pack by_shape = 2 * k * (means[1] - (means[0] - 1) + gap.slope);
    const Pack information = -4 * k * k * gap.curvature;
    return {{k * (means[0] - 1) + by_shape, -by_shape},
            {{{k + information, -information}, {-information, information}}}};
  }
  static Values<2> maximise(const Values<2>& p, const Values<2>& means) {
    // Minka (2002), "Estimating a Gamma distribution": Newton's method in 1 / shape.
    const double spread = std::max(std::log(means[0]) - means[1], 1e-30);
    double k = (3 - spread + std::sqrt(square(spread - 3) + 24 * spread)) / (12 * spread);
    for (int iteration = 0; iteration < 5; ++iteration) {
      const detail::StirlingGap gap = detail::stirling_gap(broadcast(k));
      k = 1 / (1 / k + (gap.slope[0] - spread) / (k * k * gap.curvature[0]));
    }
    return {p[0] * means[0], p[0] * means[0] / std::sqrt(k)};
  }

  static double cdf(double y, const Values<2>& p) {
    return boost::math::gamma_p(shape(p), shape(p) * y / p[0], detail::MathPolicy{});
  }
  static double sample(Random& random, const Values<2>& p) {
    // A shape near 0 can underflow to 0, which is outside the support.
    return std::max(random.gamma(shape(p)) * p[0] / shape(p), std::numeric_limits<double>::min());
  }
  static double mean(const Values<2>& p) { return p[0]; }
  static double variance(const Values<2>& p) { return square(p[1]); }
};

}  // namespace pugmark::inline PUGMARK_ISA
