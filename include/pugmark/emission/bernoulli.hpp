#pragma once

#include <pugmark/emission/family.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Bernoulli {
  std::string column;

  static constexpr std::string_view name = "bernoulli";
  static constexpr Support support = Support::binary;
  static constexpr std::array parameters{Parameter{"prob", Link::logit}};

  static Values<1> features(double y) { return {y}; }
  static Packs<2> coefficients(const Packs<1>& p) { return {log1p(-p[0]), log(p[0])}; }
  static Pack kernel(const Packs<1>& y, const Packs<2>& state) {
    return y[0] > 0 ? state[1] : state[0];
  }
  static Packs<1> statistics(const Packs<1>& y, const Packs<2>& /*state*/) { return y; }
  static Score<1> score(const Packs<1>& p, const Packs<1>& means) {
    return {{means[0] - p[0]}, {{{p[0] * (1 - p[0])}}}};
  }
  static Values<1> maximise(const Values<1>& /*p*/, const Values<1>& means) {
    return {std::clamp(means[0], 1e-15, 1 - 1e-15)};
  }

  static double cdf(double y, const Values<1>& p) { return y < 0 ? 0 : (y < 1 ? 1 - p[0] : 1); }
  static double sample(Random& random, const Values<1>& p) {
    return random.uniform() < p[0] ? 1 : 0;
  }
  static double mean(const Values<1>& p) { return p[0]; }
  static double variance(const Values<1>& p) { return p[0] * (1 - p[0]); }
};

}  // namespace pugmark::inline PUGMARK_ISA
