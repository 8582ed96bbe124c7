#pragma once

#include <pugmark/emission/poisson.hpp>

#include <boost/math/special_functions/beta.hpp>

#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

/// Counts with variance mean + mean^2 / size. It stays accurate as the size grows toward the
/// Poisson.
struct NegativeBinomial {
  std::string column;

  static constexpr std::string_view name = "negative_binomial";
  static constexpr Support support = Support::count;
  static constexpr std::array parameters{Parameter{"mean", Link::log},
                                         Parameter{"size", Link::log}};

  static constexpr auto features = Poisson::features;
  static Packs<6> coefficients(const Packs<2>& p) {
    const detail::StirlingGap gap = detail::stirling_gap(p[1]);
    return {p[0], p[1], 1 / (p[0] + p[1]), log(p[0]) - 1, gap.value, gap.slope};
  }
  static Pack kernel(const Packs<2>& y, const Packs<6>& state) {
    const Pack total = y[0] + state[1];
    return total * log_ratio(y, state) + y[0] * state[3] - y[1] +
           (state[4] - detail::stirling_gap(total).value);
  }
  /// The gradient, and the square of the size's, as its information has no closed form.
  static Packs<3> statistics(const Packs<2>& y, const Packs<6>& state) {
    const Pack excess = (y[0] - state[0]) * state[2];
    const Pack by_size = state[1] * (log_ratio(y, state) - excess +
                                     (state[5] - detail::stirling_gap(y[0] + state[1]).slope));
    return {state[1] * excess, by_size, by_size * by_size};
  }
  static Score<2> score(const Packs<2>& p, const Packs<3>& means) {
    return {{means[0], means[1]}, {{{p[0] * p[1] / (p[0] + p[1])}, {Pack{}, means[2]}}}};
  }

  static double cdf(double y, const Values<2>& p) {
    if (y < 0) return 0;
    // Whichever of the two odds is the smaller has kept its digits.
    return p[0] < p[1] ? boost::math::ibetac(std::floor(y) + 1, p[1], p[0] / (p[0] + p[1]),
                                             detail::MathPolicy{})
                       : boost::math::ibeta(p[1], std::floor(y) + 1, p[1] / (p[0] + p[1]),
                                            detail::MathPolicy{});
  }
  static double sample(Random& random, const Values<2>& p) {
    return Poisson::sample(random, {std::max(random.gamma(p[1]) * p[0] / p[1], 1e-300)});
  }
  static double mean(const Values<2>& p) { return p[0]; }
  static double variance(const Values<2>& p) { return p[0] + square(p[0]) / p[1]; }

 private:
  /// The log of the ratio of y + size to mean + size.
  static Pack log_ratio(const Packs<2>& y, const Packs<6>& state) {
    return log1p((y[0] - state[0]) * state[2], (y[0] + state[1]) * state[2]);
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
