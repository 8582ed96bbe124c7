#pragma once

#include <pugmark/detail/emission/circular.hpp>

#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct WrappedCauchy {
  std::string column;

  static constexpr std::string_view name = "wrapped_cauchy";
  static constexpr Support support = Support::angle;
  static constexpr std::array parameters{Parameter{"mean", Link::angle},
                                         Parameter{"concentration", Link::logit}};

  static constexpr auto features = detail::direction;
  static Packs<5> coefficients(const Packs<2>& p) {
    const Pack rho = p[1];
    const auto [cosine, sine] = unit_vector(p[0]);
    return {cosine, sine, square(1 - rho), 2 * rho, log((1 - rho) * (1 + rho)) - log_two_pi};
  }
  static Pack kernel(const Packs<2>& y, const Packs<5>& state) {
    return state[4] - log(state[2] + state[3] * detail::deviation(y, state)[0]);
  }
  static Packs<3> statistics(const Packs<2>& y, const Packs<5>& state) {
    const auto [versine, sine] = detail::deviation(y, state);
    const Pack inverse = 1 / (state[2] + state[3] * versine);
    return {sine * inverse, versine * inverse, inverse};
  }
  static Score<2> score(const Packs<2>& p, const Packs<3>& means) {
    const Pack rho = p[1];
    const Pack by_rho = (1 - rho) * ((1 - rho) * means[2] - means[1]) - rho / (1 + rho);
    const Pack information = 2 * square(rho / (1 + rho));
    return {{2 * rho * means[0], 2 * rho * by_rho},
            {{{information / square(1 - rho)}, {Pack{}, information}}}};
  }

  static double cdf(double y, const Values<2>& p) {
    return detail::circular_cdf(y, p[0], [&](double x) {
      return std::atan2((1 + p[1]) * std::sin(x / 2), (1 - p[1]) * std::cos(x / 2)) / pi;
    });
  }
  static double sample(Random& random, const Values<2>& p) {
    const double cauchy = std::tan(pi * (random.uniform() - 0.5));
    return wrap_angle(p[0] + 2 * std::atan(cauchy * (1 - p[1]) / (1 + p[1])));
  }
  static double mean(const Values<2>& p) { return p[0]; }
};

}  // namespace pugmark::inline PUGMARK_ISA
