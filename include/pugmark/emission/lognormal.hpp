#pragma once

#include <pugmark/emission/normal.hpp>

#include <cmath>

namespace pugmark::inline PUGMARK_ISA {

/// Normal in log y, with the Jacobian, so that its likelihood compares with other step families'.
struct LogNormal {
  std::string column;

  static constexpr std::string_view name = "lognormal";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"meanlog", Link::identity},
                                         Parameter{"sdlog", Link::log}};

  static Values<1> features(double y) { return {std::log(y)}; }
  static constexpr auto coefficients = Normal::coefficients;
  static Pack kernel(const Packs<1>& log_y, const Packs<3>& state) {
    return Normal::kernel(log_y, state) - log_y[0];
  }
  static constexpr auto statistics = Normal::statistics;
  static constexpr auto score = Normal::score;
  static constexpr auto maximise = Normal::maximise;

  static double cdf(double y, const Values<2>& p) { return Normal::cdf(std::log(y), p); }
  static double sample(Random& random, const Values<2>& p) {
    return std::exp(Normal::sample(random, p));
  }
  static double mean(const Values<2>& p) { return std::exp(p[0] + square(p[1]) / 2); }
  static double variance(const Values<2>& p) { return std::expm1(square(p[1])) * square(mean(p)); }
};

}  // namespace pugmark::inline PUGMARK_ISA
