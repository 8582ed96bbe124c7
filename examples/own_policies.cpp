// An emission family and a transition policy written outside the library: simulate from them, then
// fit them.

#include <pugmark/pugmark.hpp>

#include <array>
#include <cmath>
#include <exception>
#include <iostream>

using namespace pugmark;

/// The length of a step whose two components are normal.
struct Rayleigh {
  std::string column;

  static constexpr std::string_view name = "rayleigh";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"scale", Link::log}};

  template <class Number>
  static Number log_density(Number y, const std::array<Number, 1>& p) {
    const Number z = y / p[0];
    return log(z / p[0]) - 0.5 * z * z;
  }

  static double sample(Random& random, const Values<1>& p) {
    return p[0] * std::sqrt(2 * random.exponential());
  }
};

/// Logits that peak around dawn and dusk.
struct Twilight {
  std::string column;

  [[nodiscard]] Names covariates() const { return {column}; }
  static Names terms() { return {"twilight"}; }
  static void basis(std::span<const double> hour, std::span<double> terms) {
    terms[0] = std::exp(-std::min(std::abs(hour[0] - 6), std::abs(hour[0] - 18)));
  }
};

int main() try {
  const Hmm model{states<2>, Rayleigh{"step"}, Twilight{"hour"}};

  auto truth = model;
  truth.set("step", "scale", {20, 300});
  truth.set_logits(0, 1, {-3, 4});
  truth.set_logits(1, 0, {-1, -2});
  const Tracks tracks = simulate(truth, hourly_tracks({20000}), 1).tracks;

  const auto fitted = fit(model, tracks);
  std::cout << "Fitted to simulated steps: " << to_text(fitted.status)
            << "\nscales (true 20, 300): " << fitted.model.get("step", "scale").transpose()
            << "\nlogits from state 1 to 2 (true -3, 4): " << fitted.model.logits(0, 1).transpose()
            << '\n';
  return fitted.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
