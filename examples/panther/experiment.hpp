#pragma once

#include <pugmark/io/io.hpp>
#include <pugmark/pugmark.hpp>

#include <array>
#include <iostream>
#include <numbers>

// Figure 1: how many states BIC finds in simulated tracks that have two.

namespace panther {

using namespace pugmark;

/// 12,000 steps as the paper simulated them, with whole transition coefficients from -3 to 3.
inline Tracks simulate_case(bool daily, bool gps_error, std::uint64_t seed) {
  constexpr double ln10 = std::numbers::ln10;
  Random random{seed, 9};
  Hmm truth{2, LogNormal{"step"}, Sinusoidal{"hour"}};
  truth.set("step", "meanlog", {0, 2 * ln10});
  truth.set("step", "sdlog", {ln10});
  for (const int from : {0, 1}) {
    Numbers logits(3);
    for (double& logit : logits) logit = random.below(7) - 3;
    truth.set_logits(from, 1 - from, daily ? logits : Numbers{logits[0], 0, 0});
  }
  Tracks tracks = simulate(truth, hourly_tracks({12000}), seed).tracks;
  if (gps_error) {
    add_positions(tracks, {.gps_error = 5, .seed = seed});
    derive_steps(tracks);
  }
  return tracks;
}

inline void figure_1(const Replicates& replicates, int starts) {
  std::cout
      << "Figure 1: the number of states that BIC chooses for simulated 2-state tracks, replicates "
      << replicates.first << " to " << replicates.first + replicates.count - 1 << ".\n\n";
  io::TextTable table{{"simulated", "GPS error", "fitted", "2 states", "3 states", "4 states"}};
  const Candidates candidates{.states = {2, 3, 4},
                              .emissions = {streams_of(LogNormal{"step"})},
                              .transitions = {Transition{}, Transition{Sinusoidal{"hour"}}}};
  for (const bool daily : {false, true}) {
    for (const bool gps_error : {false, true}) {
      const auto choices = replicate(replicates, [&](std::uint64_t seed) {
        const Selection selection = select(candidates, simulate_case(daily, gps_error, seed),
                                           {.fit = {.starts = starts, .seed = seed, .threads = 1}});
        const auto states_of = [&](const Ranked& row) {
          const Ranked* best = selection.best_of_type(row.model);
          return best == nullptr ? 0 : best->model.states();
        };
        return std::array{states_of(selection.rows.front()), states_of(selection.rows.back())};
      });
      for (const int type : {0, 1}) {
        table.row(daily ? "sinusoidal" : "homogeneous", gps_error ? "5 m" : "none",
                  type == 0 ? "homogeneous" : "sinusoidal");
        for (const int count : candidates.states)
          table.add(
              std::ranges::count(choices, count, [&](const auto& both) { return both[type]; }));
      }
    }
  }
  std::cout << table;
}

}  // namespace panther
