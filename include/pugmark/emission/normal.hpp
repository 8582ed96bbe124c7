#pragma once

#include <pugmark/emission/family.hpp>

#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Normal {
  std::string column;

  static constexpr std::string_view name = "normal";
  static constexpr Support support = Support::real;
  static constexpr std::array parameters{Parameter{"mean", Link::identity},
                                         Parameter{"sd", Link::log}};

  static Values<1> features(double y) { return {y}; }
  static Packs<3> coefficients(const Packs<2>& p) {
    return {p[0], 1 / p[1], -log(p[1]) - log_two_pi / 2};
  }
  static Pack kernel(const Packs<1>& y, const Packs<3>& state) {
    return state[2] - 0.5 * statistics(y, state)[1];
  }
  /// Standardised, since raw sums of squares would cancel for data far from zero.
  static Packs<2> statistics(const Packs<1>& y, const Packs<3>& state) {
    const Pack z = (y[0] - state[0]) * state[1];
    return {z, z * z};
  }
  static Score<2> score(const Packs<2>& p, const Packs<2>& means) {
    return {{means[0] / p[1], means[1] - 1}, {{{1 / square(p[1])}, {Pack{}, broadcast(2)}}}};
  }
  static Values<2> maximise(const Values<2>& p, const Values<2>& means) {
    const double variance = std::max(means[1] - square(means[0]), 1e-16 * means[1]);
    return {p[0] + p[1] * means[0], p[1] * std::sqrt(variance)};
  }

  static double cdf(double y, const Values<2>& p) { return normal_cdf((y - p[0]) / p[1]); }
  static double sample(Random& random, const Values<2>& p) { return p[0] + p[1] * random.normal(); }
  static double mean(const Values<2>& p) { return p[0]; }
  static double variance(const Values<2>& p) { return square(p[1]); }
};

}  // namespace pugmark::inline PUGMARK_ISA
