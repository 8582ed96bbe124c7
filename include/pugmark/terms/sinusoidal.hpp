#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/numeric/special.hpp>
#include <pugmark/terms/policy.hpp>

#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/sin_pi.hpp>

#include <cmath>

namespace pugmark::inline PUGMARK_ISA {

/// Logits that follow a cosine and a sine of each harmonic of a cycle.
struct Sinusoidal {
  static constexpr int max_harmonics = 100;

  std::string column;
  double period = 24;
  int harmonics = 1;

  [[nodiscard]] Names covariates() const { return {column}; }

  [[nodiscard]] Names terms() const {
    if (harmonics < 1 || harmonics > max_harmonics) {
      throw InputError(formula(), ": ", harmonics, " harmonics; choose 1 to ", max_harmonics);
    }
    if (period == infinity) throw InputError(formula(), ": the period must be finite");
    Names names{"cos", "sin"};
    for (int k = 2; k <= harmonics; ++k) {
      names.insert(names.end(), {concatenate("cos", k), concatenate("sin", k)});
    }
    return names;
  }

  void basis(std::span<const double> time, std::span<double> terms) const {
    // Exact zeros show a harmonic that rows as far apart as these cannot measure.
    const double half_turns = 2 * std::remainder(time[0], period) / period;
    for (int k = 1; k <= harmonics; ++k) {
      terms[2 * k - 2] = boost::math::cos_pi(k * half_turns, detail::MathPolicy{});
      terms[2 * k - 1] = boost::math::sin_pi(k * half_turns, detail::MathPolicy{});
    }
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("sinusoidal(", detail::formula_name(column),
                       period == 24 ? "" : concatenate(", period=", period),
                       harmonics == 1 ? "" : concatenate(", harmonics=", harmonics), ")");
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
