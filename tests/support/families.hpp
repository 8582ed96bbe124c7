#pragma once

#include <pugmark/pugmark.hpp>

#include <string>
#include <vector>

namespace families {

using namespace pugmark;

/// A user's family, with nothing but what users write.
struct Gumbel {
  std::string column;
  static constexpr std::string_view name = "gumbel";
  static constexpr Support support = Support::real;
  static constexpr std::array parameters{Parameter{"location", Link::identity},
                                         Parameter{"scale", Link::log}};

  template <class Number>
  static Number log_density(Number y, const std::array<Number, 2>& p) {
    const Number z = (y - p[0]) / p[1];
    return -z - exp(-z) - log(p[1]);
  }
  static double cdf(double y, const Values<2>& p) { return std::exp(-std::exp((p[0] - y) / p[1])); }
  static double sample(Random& random, const Values<2>& p) {
    return p[0] - p[1] * std::log(random.exponential());
  }
};

/// A family on column "y", with two well separated states and then some extreme ones.
struct Case {
  Streams streams;
  std::vector<std::vector<double>> states;

  [[nodiscard]] const detail::Stream& stream() const { return *streams.front(); }
  [[nodiscard]] std::string name() const { return stream().about.label(); }

  /// The first two states, which persist.
  [[nodiscard]] Model model() const {
    Model made = Hmm{2, streams};
    for (int state = 0; state < 2; ++state)
      made.parameters().emission.col(state) = detail::to_vector(states[state]);
    made.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
    return made;
  }
};

const std::vector<Case>& all();

}  // namespace families
