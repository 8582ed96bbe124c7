// A chain policy written outside the library: simulate from it, then fit it.

#include <pugmark/pugmark.hpp>

#include <exception>
#include <iostream>
#include <span>

using namespace pugmark;

/// Competing risks: each predictor is the log of a move's rate per row.
struct Hazards {
  Sinusoidal terms;

  static constexpr std::string_view name = "hazards";
  static constexpr bool symmetric = true;

  template <class Number>
  static void row(int from, std::span<const Number> predictors, std::span<Number> next) {
    Number total = 0;
    for (int to = 0; to < std::ssize(next); ++to) {
      if (to != from) next[to] = exp(predictors[to]);
      total = total + next[to];
    }
    const Number stay = exp(-total);
    for (Number& rate : next) rate = (1 - stay) * rate / total;
    next[from] = stay;
  }
};

int main() try {
  const Hmm model{states<2>, Gamma{"step"}, Hazards{{"hour"}}};

  auto truth = model;
  truth.set<0, "mean">(20, 300);
  truth.set<0, "sd">(15, 150);
  truth.set_logits(0, 1, {-1, 1, 0});
  truth.set_logits(1, 0, {-2, -1, 0});
  const Tracks tracks = simulate(truth, hourly_tracks({20000}), 1).tracks;

  const auto fitted = fit(model, tracks);
  std::cout << "Fitted to simulated steps: " << to_text(fitted.status)
            << "\nlog rate from state 1 to 2 (true -1, 1, 0): "
            << fitted.model.logits<0, 1>().transpose() << '\n';
  return fitted.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
