#pragma once

#include <pugmark/core.hpp>
#include <pugmark/location/fixes.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

/// A simulated animal that forages and travels, in straight lines from hour to hour, and its
/// simulated Argos fixes. They come at random times, and are off by more than their ellipses say.
struct SimulatedArgos {
  static pugmark::Model truth() {
    using namespace pugmark;
    Model model = Hmm{2, Joint{Gamma{"step"}, VonMises{"angle"}}};
    model.set("step", "mean", {600, 3000});
    model.set("step", "sd", {400, 1200});
    model.set("angle", "mean", {0});
    model.set("angle", "concentration", {0.5, 6});
    model.set_transition_matrix({{0.9, 0.1}, {0.1, 0.9}});
    return model;
  }

  /// `error` scales the ellipses, whose half axes have medians of 1,000 and 200 m.
  SimulatedArgos(pugmark::Index hours, std::uint64_t seed, double per_hour = 1.5, double error = 1)
      : hourly(pugmark::simulate(truth(), pugmark::hourly_tracks({hours}), seed)) {
    using namespace pugmark;
    const Table& table = hourly.tracks.table();
    double heading = 0;
    for (Index hour = 0; hour < hours; ++hour) {
      heading += table.numbers("angle")[hour];
      const double step = table.numbers("step")[hour];
      places.push_back({places.back()[0] + step * std::cos(heading),
                        places.back()[1] + step * std::sin(heading)});
    }
    Random random{seed, 3};
    std::array<Numbers, 6> columns;
    for (double hour = 0; hour < static_cast<double>(hours);
         hour += random.exponential() / per_hour) {
      const double major = 1000 * error * std::exp(random.normal());
      const double minor = std::min(major, 200 * error * std::exp(0.7 * random.normal()));
      const double bearing = 90 + 25 * random.normal();
      const double tail = std::sqrt(2.5 / random.gamma(2.5) / 2);  // Student's t on 5 degrees
      const double along = major * tail * random.normal();
      const double across = minor * tail * random.normal();
      const double sine = std::sin(bearing * pi / 180);
      const double cosine = std::cos(bearing * pi / 180);
      const auto [x, y] = at(3600 * hour);
      for (std::size_t k = 0;
           const double value : {std::round(3600 * hour), x + along * sine + across * cosine,
                                 y + along * cosine - across * sine, major, minor, bearing})
        columns[k++].push_back(value);
    }
    for (std::size_t k = 0;
         const char* name : {"time", "x", "y", "semi_major", "semi_minor", "orientation"})
      fixes.set({name, columns[k++]});
  }

  [[nodiscard]] std::array<double, 2> at(double seconds) const {
    const auto hour = std::min(static_cast<std::size_t>(seconds / 3600), places.size() - 2);
    const double share = seconds / 3600 - static_cast<double>(hour);
    return {std::lerp(places[hour][0], places[hour + 1][0], share),
            std::lerp(places[hour][1], places[hour + 1][1], share)};
  }

  /// The share of some rows whose state is that of the nearest hour.
  [[nodiscard]] double agreement(const pugmark::Numbers& times,
                                 const std::vector<int>& path) const {
    double right = 0;
    for (std::size_t row = 0; row < path.size(); ++row) {
      const auto hour =
          std::min<std::size_t>(std::lround(times[row] / 3600), hourly.states.size() - 1);
      right += path[row] == hourly.states[hour] ? 1 : 0;
    }
    return right / static_cast<double>(path.size());
  }

  pugmark::Simulation hourly;  ///< the steps and states without error
  std::vector<std::array<double, 2>> places{{0, 0}};
  pugmark::Table fixes;
};
