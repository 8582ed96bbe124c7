#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/emission/bernoulli.hpp>

#include <boost/math/special_functions/beta.hpp>
#include <boost/random/binomial_distribution.hpp>

#include <cmath>
#include <cstdint>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

/// Successes in a number of trials, which is the same in every row or is in another column.
struct Binomial {
  std::string column;
  double trials = missing;
  std::string trials_column{};

  static constexpr std::string_view name = "binomial";
  static constexpr Support support = Support::count;
  static constexpr auto parameters = Bernoulli::parameters;

  Binomial(std::string own, double count) : column(std::move(own)), trials(count) {
    if (!detail::objection(Support::count, count).empty())
      throw InputError("stream '", column, "': the number of trials, ", count, ", is not a count");
  }
  Binomial(std::string own, std::string other)
      : column(std::move(own)), trials_column(std::move(other)) {}
  static Binomial with_trials(double count) { return {{}, count}; }

  [[nodiscard]] Values<3> features(double y) const {
    return {y, trials - y, log_factorial(trials) - log_factorial(y) - log_factorial(trials - y)};
  }
  static constexpr auto coefficients = Bernoulli::coefficients;
  static Pack kernel(const Packs<3>& y, const Packs<2>& state) {
    const Pack own =
        y[2] + (y[0] > 0 ? y[0] * state[1] : Pack{}) + (y[1] > 0 ? y[1] * state[0] : Pack{});
    return y[1] < 0 ? broadcast(-infinity) : own;
  }
  static Packs<2> statistics(const Packs<3>& y, const Packs<2>& /*state*/) {
    return {y[0], y[0] + y[1]};
  }
  static Score<1> score(const Packs<1>& p, const Packs<2>& means) {
    return {{means[0] - means[1] * p[0]}, {{{means[1] * p[0] * (1 - p[0])}}}};
  }
  static Values<1> maximise(const Values<1>& p, const Values<2>& means) {
    return means[1] > 0 ? Bernoulli::maximise(p, {means[0] / means[1]}) : p;
  }

  [[nodiscard]] double cdf(double y, const Values<1>& p) const {
    if (y < 0 || y >= trials) return y < 0 ? 0 : 1;
    return boost::math::ibetac(std::floor(y) + 1, trials - std::floor(y), p[0],
                               detail::MathPolicy{});
  }
  double sample(Random& random, const Values<1>& p) const {
    using Distribution = boost::random::binomial_distribution<std::int64_t>;
    return static_cast<double>(random.draw(Distribution{std::llround(trials), p[0]}));
  }
  [[nodiscard]] double mean(const Values<1>& p) const { return trials * p[0]; }
  [[nodiscard]] double variance(const Values<1>& p) const { return trials * p[0] * (1 - p[0]); }
};

}  // namespace pugmark::inline PUGMARK_ISA
