#pragma once

#include <pugmark/emission/family.hpp>

#include <boost/random/poisson_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Poisson {
  std::string column;

  static constexpr std::string_view name = "poisson";
  static constexpr Support support = Support::count;
  static constexpr std::array parameters{Parameter{"lambda", Link::log}};

  static Values<2> features(double y) { return {y, log_factorial(y)}; }
  static Packs<2> coefficients(const Packs<1>& p) { return {p[0], log(p[0])}; }
  static Pack kernel(const Packs<2>& y, const Packs<2>& state) {
    return y[0] * state[1] - y[1] - state[0];
  }
  static Packs<1> statistics(const Packs<2>& y, const Packs<2>& /*state*/) { return {y[0]}; }
  static Score<1> score(const Packs<1>& p, const Packs<1>& means) {
    return {{means[0] - p[0]}, {{{p[0]}}}};
  }
  static Values<1> maximise(const Values<1>& /*p*/, const Values<1>& means) {
    return {std::max(means[0], 1e-30)};  // a state of zeros only
  }

  static double cdf(double y, const Values<1>& p) {
    return y < 0 ? 0 : boost::math::gamma_q(std::floor(y) + 1, p[0], detail::MathPolicy{});
  }
  static double sample(Random& random, const Values<1>& p) {
    return static_cast<double>(
        random.draw(boost::random::poisson_distribution<std::int64_t>{p[0]}));
  }
  static double mean(const Values<1>& p) { return p[0]; }
  static double variance(const Values<1>& p) { return p[0]; }
};

}  // namespace pugmark::inline PUGMARK_ISA
