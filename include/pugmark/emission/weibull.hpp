#pragma once

#include <pugmark/emission/family.hpp>

#include <cmath>
#include <numbers>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Weibull {
  std::string column;

  static constexpr std::string_view name = "weibull";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"shape", Link::log},
                                         Parameter{"scale", Link::log}};

  static Values<1> features(double y) { return {std::log(y)}; }
  static Packs<3> coefficients(const Packs<2>& p) { return {p[0], log(p[1]), log(p[0])}; }
  static Pack kernel(const Packs<1>& log_y, const Packs<3>& state) {
    const Pack z = state[0] * (log_y[0] - state[1]);
    return state[2] + z - exp(z) - log_y[0];
  }
  static Packs<2> statistics(const Packs<1>& log_y, const Packs<3>& state) {
    const Pack z = state[0] * (log_y[0] - state[1]);
    const Pack excess = exp(z) - 1;
    return {z * excess, excess};
  }
  static Score<2> score(const Packs<2>& p, const Packs<2>& means) {
    constexpr double bias = 1 - std::numbers::egamma;
    return {{1 - means[0], p[0] * means[1]},
            {{{broadcast(pi * pi / 6 + bias * bias)}, {-bias * p[0], square(p[0])}}}};
  }

  static double cdf(double y, const Values<2>& p) { return -std::expm1(-std::pow(y / p[1], p[0])); }
  static double sample(Random& random, const Values<2>& p) {
    return p[1] * std::pow(random.exponential(), 1 / p[0]);
  }
  static double mean(const Values<2>& p) { return p[1] * std::tgamma(1 + 1 / p[0]); }
  static double variance(const Values<2>& p) {
    return square(p[1]) * std::tgamma(1 + 2 / p[0]) - square(mean(p));
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
