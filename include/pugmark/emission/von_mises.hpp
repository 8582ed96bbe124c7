#pragma once

#include <pugmark/detail/emission/circular.hpp>
#include <pugmark/detail/emission/quadrature.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct VonMises {
  std::string column;

  static constexpr std::string_view name = "von_mises";
  static constexpr Support support = Support::angle;
  static constexpr std::array parameters{Parameter{"mean", Link::angle},
                                         Parameter{"concentration", Link::log}};

  static constexpr auto features = detail::direction;
  static Packs<4> coefficients(const Packs<2>& p) {
    const auto [cosine, sine] = unit_vector(p[0]);
    return {cosine, sine, p[1], -log(2 * pi * detail::scaled_bessel<0>(p[1]))};
  }
  static Pack kernel(const Packs<2>& y, const Packs<4>& state) {
    return state[3] - state[2] * detail::deviation(y, state)[0];
  }
  static constexpr auto statistics = detail::deviation<4>;
  static Score<2> score(const Packs<2>& p, const Packs<2>& means) {
    const Pack k = p[1];
    const auto [length, slope] = resultant(k);
    return {{k * means[1], k * (1 - length - means[0])}, {{{k * length}, {Pack{}, k * k * slope}}}};
  }
  static Values<2> maximise(const Values<2>& p, const Values<2>& means) {
    const double target = std::clamp(std::hypot(1 - means[0], means[1]), 1e-30, 1 - 1e-14);
    // Newton's method, from the approximation of Banerjee et al. (2005).
    double k = target * (2 - target * target) / (1 - target * target);
    for (int iteration = 0; iteration < 5; ++iteration) {
      const auto [length, slope] = resultant(broadcast(k));
      k -= (length[0] - target) / slope[0];
    }
    return {wrap_angle(p[0] + std::atan2(means[1], 1 - means[0])), k};
  }

  static double cdf(double y, const Values<2>& p) {
    const double k = p[1];
    const double reach = k < 20 ? pi : 2 * std::asin(std::sqrt(20 / k));  // e^-40 of the peak
    const double total = 2 * pi * detail::scaled_bessel<0>(broadcast(k))[0];
    return detail::circular_cdf(y, p[0], [&](double x) {
      if (x >= reach) return 0.5;
      Pack area{};
      for (const auto& [places, weights] : nodes())
        area += weights *
                detail::exp_without_overflow(-2 * k * square(unit_vector(0.5 * x * places)[1]));
      return x * detail::sum(area) / total;
    });
  }
  /// Rejection from a wrapped Cauchy, as in Best and Fisher (1979), but in the half angle, which
  /// stays accurate at any concentration.
  static double sample(Random& random, const Values<2>& p) {
    const double k = p[1];
    const double offset = 0.5 + 0.5 / (std::hypot(1, 2 * k) + 2 * k);  // k (r - 1) in the paper
    const double width = std::sqrt(offset / (offset + 2 * k));
    while (true) {
      const double half = std::atan(width * std::tan(pi * (random.uniform() - 0.5)));
      const double c = offset + 2 * k * square(std::sin(half));
      if (random.uniform() <= c * std::exp(1 - c)) return wrap_angle(p[0] + 2 * half);
    }
  }
  static double mean(const Values<2>& p) { return p[0]; }

 private:
  using Rule = std::array<Packs<2>, 32 / pack_width>;

  /// Gauss's rule on (0, 1): packs of places and of their weights.
  static const Rule& nodes() {
    static const Rule packed = [] {
      Rule rule{};
      for (int node = 0; node < 30; ++node) {
        for (const int part : {0, 1})
          rule[node / pack_width][part][node % pack_width] = detail::gauss_node<30>(node)[part];
      }
      return rule;
    }();
    return packed;
  }

  /// The mean resultant length at a concentration, and its derivative.
  static Packs<2> resultant(Pack k) {
    const Pack length = detail::scaled_bessel<1>(k) / detail::scaled_bessel<0>(k);
    return {length, k < 1e4 ? 1 - length / k - length * length : (0.5 + 0.25 / k) / (k * k)};
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
