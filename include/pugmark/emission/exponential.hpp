#pragma once

#include <pugmark/emission/family.hpp>

#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Exponential {
  std::string column;

  static constexpr std::string_view name = "exponential";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"rate", Link::log}};

  static Values<1> features(double y) { return {y}; }
  static Packs<2> coefficients(const Packs<1>& p) { return {p[0], log(p[0])}; }
  static Pack kernel(const Packs<1>& y, const Packs<2>& state) {
    return state[1] - state[0] * y[0];
  }
  static Packs<1> statistics(const Packs<1>& y, const Packs<2>& /*state*/) { return y; }
  static Score<1> score(const Packs<1>& p, const Packs<1>& means) {
    return {{1 - p[0] * means[0]}, {{{broadcast(1)}}}};
  }
  static Values<1> maximise(const Values<1>& /*p*/, const Values<1>& means) {
    return {1 / means[0]};
  }

  static double cdf(double y, const Values<1>& p) { return -std::expm1(-p[0] * y); }
  static double sample(Random& random, const Values<1>& p) { return random.exponential() / p[0]; }
  static double mean(const Values<1>& p) { return 1 / p[0]; }
  static double variance(const Values<1>& p) { return 1 / square(p[0]); }
};

}  // namespace pugmark::inline PUGMARK_ISA
