#pragma once

#include <pugmark/io/io.hpp>
#include <pugmark/pugmark.hpp>

#include <array>
#include <cmath>

namespace tuna {

using namespace pugmark;

inline Model two_states() { return Hmm{2, Exponential{"distance_km"}, Logistic{"anomaly"}}; }

/// The paper's parameters, per state: the mean distance, and the intercept and slope of the logit
/// of staying. Ours are the logits of leaving, which are their negatives.
struct PaperParameters {
  std::array<double, 2> mean;
  std::array<double, 2> alpha;
  std::array<double, 2> beta;

  [[nodiscard]] Model model() const {
    Model made = two_states();
    made.set("distance_km", "rate", {1 / mean[0], 1 / mean[1]});
    for (const int from : {0, 1}) made.set_logits(from, 1 - from, {-alpha[from], -beta[from]});
    return made;
  }

  static Vector of(const Model& model) {
    const Vector rate = model.get("distance_km", "rate");
    const Vector first = -model.logits(0, 1);
    const Vector second = -model.logits(1, 0);
    return Vector{{1 / rate[0], 1 / rate[1], first[0], second[0], first[1], second[1]}};
  }

  static constexpr std::array names{"1/lambda1", "1/lambda2", "alpha1", "alpha2", "beta1", "beta2"};
};

/// The paper's temperatures are not public. An AR(1) anomaly with coefficient 0.95 and standard
/// deviation 3 stands in for them.
inline Simulation simulate_fish(const PaperParameters& truth, const std::vector<Index>& days,
                                std::uint64_t seed) {
  Tracks layout = hourly_tracks(days);
  Random random{seed, 9};
  Numbers anomaly;
  for (const Index length : days) {
    for (Index day = 0; day < length; ++day) {
      const double memory = day == 0 ? 0 : 0.95;
      anomaly.push_back((day == 0 ? 0 : memory * anomaly.back()) +
                        3 * std::sqrt(1 - memory * memory) * random.normal());
    }
  }
  layout.set({"anomaly", std::move(anomaly)});
  return simulate(truth.model(), layout, seed);
}

}  // namespace tuna
