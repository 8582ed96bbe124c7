#include "truth.hpp"

#include <pugmark/pugmark.hpp>

pugmark::Tracks simulated_steps() {
  using namespace pugmark;
  Hmm truth{states<2>, Gamma{"step"}};
  truth.set("step", "mean", {20, 400});
  truth.set("step", "sd", {15, 150});
  return simulate(truth, hourly_tracks({2000}), 1).tracks;
}
