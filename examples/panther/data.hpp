#pragma once

#include <pugmark/io/io.hpp>
#include <pugmark/pugmark.hpp>

#include <algorithm>
#include <string>

namespace panther {

using namespace pugmark;

/// One animal as Li and Bolker (2017) used it: one track in file order, with zero steps as
/// missing. The columns become `step`, `angle` and `hour`.
inline Tracks read_animal(const std::string& path, const std::string& animal) {
  const Tracks all =
      io::read_tracks(path, {"Steplength(m)", "Turningangle(rad)", "Time"}, {.id = "animal_id"});
  Tracks tracks = all.individual(animal);
  Numbers steps = tracks.table().numbers("Steplength(m)");
  std::ranges::replace(steps, 0.0, missing);
  tracks.set({"step", std::move(steps)});
  tracks.set({"angle", tracks.table().numbers("Turningangle(rad)")});
  tracks.set({"hour", tracks.table().numbers("Time")});
  return tracks;
}

/// A simulated panther, from a 3-state sinusoidal fit to animal 1, rounded.
inline Tracks simulate_animal() {
  Hmm model{3, Joint{LogNormal{"step"}, VonMises{"angle"}}, Sinusoidal{"hour"},
            StationaryInitial{}};
  model.set("step", "meanlog", {3.23, 4.89, 6.88});
  model.set("step", "sdlog", {1.13, 1.41, 0.65});
  model.set("angle", "mean", {3.1, 2.88, -0.04});
  model.set("angle", "concentration", {0.61, 0.11, 1.68});
  model.set_logits(0, 1, {-14.6, -4.3, -14.4});
  model.set_logits(0, 2, {-5.4, 2.1, 3.0});
  model.set_logits(1, 0, {-1.4, -0.4, -0.1});
  model.set_logits(1, 2, {-1.2, -0.3, -1.4});
  model.set_logits(2, 0, {-1.2, -1.9, 0.9});
  model.set_logits(2, 1, {-2.6, 1.4, -0.2});
  return simulate(model, hourly_tracks({10000}), 1).tracks;
}

}  // namespace panther
