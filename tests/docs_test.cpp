// The code that the docs show.

#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

TEST_CASE("the library guide", "[docs]") {
  Hmm truth{states<2>, Joint{ZeroInflated{Gamma{"step"}}, VonMises{"angle"}}, Sinusoidal{"hour"}};
  truth.set("step", "mean", {30, 500});
  truth.set("step", "sd", {30, 300});
  truth.set("step", "zero_mass", {0.05, 0});
  truth.fix("angle", "mean", {pi, 0});
  truth.set("angle", "concentration", {0.5, 3});
  truth.set_logits(0, 1, {-2, 1, 0});  // intercept, cos, sin
  truth.set_logits(1, 0, {-1, -1, 0});
  const Simulation simulated = simulate(truth, hourly_tracks({2000, 1000}), /*seed=*/1);

  const auto fitted = fit_direct(truth, simulated.tracks);
  CHECK_THAT(fitted.model.get("step", "mean")[1], near(500, 40));
}
