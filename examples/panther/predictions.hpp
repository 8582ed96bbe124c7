#pragma once

#include "panther/selections.hpp"

// The figures that compare predictions with the data: 4 and 5.

namespace panther {

/// For log10 steps: the data, the exact prediction of each type's best model, and simulations along
/// the Viterbi path of the smallest homogeneous model.
inline void print_predictions(const Tracks& tracks, const Settings& settings,
                              const std::string& unit,
                              std::vector<Comparison> PredictiveCheck::* statistic) {
  const Selection selection = select_types(tracks, settings);
  const auto check = [&](const Model& model) {
    const CheckOptions options{
        .transform = [](double step) { return std::log10(step); },
        .replicates = {.count = 100, .seed = settings.fit.seed, .threads = settings.fit.threads}};
    return predictive_check(model, tracks, "step", options).*statistic;
  };
  io::TextTable table{{unit, "observed", "Viterbi"}};
  std::vector<std::vector<Comparison>> columns;
  std::vector<Comparison> along_path;
  for (const ModelType& type : model_types()) {
    const Ranked* best = selection.best_of_type(Hmm{1, LogNormal{"step"}, type.transition});
    if (best == nullptr) continue;
    table.add(concatenate(type.name, " ", best->model.states()));
    columns.push_back(check(best->model));
  }
  for (const Ranked& row : selection.rows) {
    if (along_path.empty() && row.model.transition().formula() == "homogeneous")
      along_path = check(row.model);
  }
  for (std::size_t k = 0; k < along_path.size(); ++k) {
    table.row(k, io::fixed(along_path[k].observed, 3), io::fixed(along_path[k].given_path.mean, 3));
    for (const auto& column : columns) table.add(io::fixed(column[k].exact, 3));
  }
  for (const bool simulated : {false, true}) {
    const auto distance = [](const std::vector<Comparison>& column, auto difference) {
      double total = 0;
      for (const Comparison& one : column) total += square(difference(one));
      return io::fixed(std::sqrt(total / static_cast<double>(column.size())), 3);
    };
    const auto miss = [](const Comparison& one) { return one.given_path.mean - one.observed; };
    table.row(simulated ? "rms from simulation" : "rms from observed", "",
              simulated ? "" : distance(along_path, miss));
    for (const auto& column : columns) {
      table.add(distance(column, [&](const Comparison& one) {
        return one.exact - (simulated ? one.simulated.mean : one.observed);
      }));
    }
  }
  std::cout << table;
}

inline void figure_4(const Tracks& tracks, const Settings& settings) {
  std::cout << "Figure 4: mean log10 step by hour, observed and under each type's best number of "
               "states.\n\n";
  print_predictions(tracks, settings, "hour", &PredictiveCheck::mean_by_hour);
}

inline void figure_5(const Tracks& tracks, const Settings& settings) {
  std::cout << "Figure 5: autocorrelation of log10 steps, observed and under each type's best "
               "number of states.\n\n";
  print_predictions(tracks, settings, "lag", &PredictiveCheck::autocorrelation);
}

}  // namespace panther
