#pragma once

#include <pugmark/emission/family.hpp>

#include <boost/math/special_functions/beta.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct Beta {
  std::string column;

  static constexpr std::string_view name = "beta";
  static constexpr Support support = Support::proportion;
  static constexpr std::array parameters{Parameter{"shape1", Link::log},
                                         Parameter{"shape2", Link::log}};

  static Values<2> features(double y) { return {std::log(y), std::log1p(-y)}; }
  static Packs<3> coefficients(const Packs<2>& p) {
    return {p[0] - 1, p[1] - 1, log_gamma(p[0] + p[1]) - log_gamma(p[0]) - log_gamma(p[1])};
  }
  static Pack kernel(const Packs<2>& logs, const Packs<3>& state) {
    return state[0] * logs[0] + state[1] * logs[1] + state[2];
  }
  static Packs<2> statistics(const Packs<2>& logs, const Packs<3>& /*state*/) { return logs; }
  static Score<2> score(const Packs<2>& p, const Packs<2>& means) {
    const auto [a, b] = p;
    const Pack slope = digamma(a + b);
    const Pack shared = trigamma(a + b);
    return {{a * (means[0] + slope - digamma(a)), b * (means[1] + slope - digamma(b))},
            {{{a * a * (trigamma(a) - shared), -a * b * shared},
              {-a * b * shared, b * b * (trigamma(b) - shared)}}}};
  }

  static double cdf(double y, const Values<2>& p) {
    return boost::math::ibeta(p[0], p[1], std::clamp(y, 0.0, 1.0), detail::MathPolicy{});
  }
  static double sample(Random& random, const Values<2>& p) {
    constexpr double tiny = std::numeric_limits<double>::min();  // 0 and 1 are outside the support
    const double first = std::max(random.gamma(p[0]), tiny);
    return std::clamp(first / (first + random.gamma(p[1])), tiny, 1 - 0x1p-53);
  }
  static double mean(const Values<2>& p) { return p[0] / (p[0] + p[1]); }
  static double variance(const Values<2>& p) { return mean(p) * (1 - mean(p)) / (p[0] + p[1] + 1); }
};

}  // namespace pugmark::inline PUGMARK_ISA
