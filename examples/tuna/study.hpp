#pragma once

#include "tuna/model.hpp"

#include <iostream>
#include <numeric>

// The simulation study: Tables 1 and 2, and Figure 2.

namespace tuna {

struct Scenario {
  std::string name;
  PaperParameters truth;
  std::vector<int> lengths;
};

inline std::vector<Scenario> scenarios() {
  const std::vector<int> all{100, 200, 300, 400, 700, 1000, 2000};
  return {{"case 1, different", {{0.05, 2}, {3, 3}, {-0.4, 1.3}}, all},
          {"case 1, similar", {{0.5, 2}, {3, 3}, {-0.4, 1.3}}, all},
          {"case 2, different", {{0.05, 2}, {0, 0}, {0.8, 0.8}}, {300, 2000}},
          {"case 2, similar", {{0.5, 2}, {0, 0}, {0.8, 0.8}}, {300, 2000}}};
}

/// For the first days of one simulated fish: the six estimates, then the percentage of days that
/// are misclassified under them and under the truth.
inline Vector one_replicate(const Scenario& scenario, int days, std::uint64_t seed) {
  const Simulation fish = simulate_fish(scenario.truth, {2000}, seed);
  RowList rows(days);
  std::iota(rows.begin(), rows.end(), 0);
  const Tracks tracks{fish.tracks.table().take(rows)};
  const auto wrong = [&](const Model& model) {
    const std::vector<int> decoded = local_decoding(model, tracks);
    return 100.0 *
           std::inner_product(decoded.begin(), decoded.end(), fish.states.begin(), 0, std::plus{},
                              std::not_equal_to{}) /
           days;
  };
  const Model fitted = fit(two_states(), tracks, {.starts = 16, .seed = seed, .threads = 1}).model;
  return (Vector(8) << PaperParameters::of(fitted), wrong(fitted), wrong(scenario.truth.model()))
      .finished();
}

inline io::TextTable table_1(const Vector& truth, const std::vector<Band>& bands, int count) {
  io::TextTable table{{"", "truth", "median", "MSE", "relative error %"}};
  for (Index k = 0; k < truth.size(); ++k) {
    const double bias = bands[k].mean - truth[k];
    table.row(PaperParameters::names[k], truth[k], io::rounded(bands[k].median),
              io::rounded(square(bias) + square(bands[k].sd) * (count - 1) / count, 2),
              io::fixed(100 * bias / truth[k], 2));
  }
  return table;
}

inline void print_replicates(const std::string& label, int index,
                             const std::vector<Vector>& results) {
  for (const Vector& result : results) {
    std::cout << label << ", " << index++;
    for (const double value : result) std::cout << ", " << to_text(value);
    std::cout << '\n';
  }
}

/// With `list`, prints each replicate's numbers instead, for runs that are to be joined.
inline void study(const Replicates& replicates, bool list) {
  io::TextTable figure_2{{"scenario", "days"}};
  for (const char* name : PaperParameters::names) figure_2.add(name);
  io::TextTable table_2{{"scenario", "days", "at the estimates", "at the truth"}};
  for (const Scenario& scenario : scenarios()) {
    for (const int days : scenario.lengths) {
      const auto results = replicate(
          replicates, [&](std::uint64_t seed) { return one_replicate(scenario, days, seed); });
      if (list) print_replicates(concatenate(scenario.name, ", ", days), replicates.first, results);
      const std::vector<Band> bands = bands_of(results, 0.5);
      if (days == 300 || days == 2000)
        table_2.row(scenario.name, days, io::fixed(bands[6].mean, 1), io::fixed(bands[7].mean, 1));
      if (list || scenario.lengths.size() == 2) continue;
      figure_2.row(scenario.name, days);
      for (int k = 0; k < 6; ++k)
        figure_2.add(io::with_interval({bands[k].median, missing, bands[k].lower, bands[k].upper},
                                       k == 0 ? 3 : 2));
      if (scenario.name == scenarios().front().name && days == 2000) {
        std::cout << "Table 1: estimates from " << replicates.count
                  << " simulated fish of 2000 days.\n\n"
                  << table_1(PaperParameters::of(scenario.truth.model()), bands, replicates.count);
      }
    }
  }
  if (list) return;
  std::cout << "\nFigure 2: median estimates, with quartiles, by length of track.\n\n"
            << figure_2 << "\nTable 2: mean percentage of days misclassified.\n\n"
            << table_2;
}

}  // namespace tuna
