#pragma once

#include "tuna/model.hpp"

#include <iostream>

// The application to tagged fish: Table 3, and Figures 3 and 5.

namespace tuna {

inline void print_residuals(const Selection& selection, const Tracks& tracks) {
  io::TextTable table{{"model", "rows", "mean", "sd", "2.5%", "97.5%", "lag 1", "lag 2", "lag 5"}};
  const auto add = [&](const std::string& model, const std::string& rows,
                       const Numbers& residuals) {
    const Band band = band_of(residuals);
    const Vector lags = autocorrelation(residuals, tracks, 5);
    table.row(model, rows);
    for (const double value :
         {band.mean, band.sd, band.lower, band.upper, lags[1], lags[2], lags[5]})
      table.add(io::fixed(value, 2));
  };
  for (const Ranked& row : selection.rows) {
    const Residuals residuals = pseudo_residuals(row.model, tracks).front();
    const std::string name =
        row.model.states() == 1
            ? "one state"
            : (row.model.transition().memoryless() ? "memoryless" : "two states");
    add(name, "all", residuals.overall);
    for (int state = 0; state < 2 && &row == &selection.rows.back(); ++state)
      add(name, concatenate("state ", state + 1), residuals.of_state(state));
  }
  std::cout << "\nFigure 3: pseudo-residuals. A true model gives 0, 1, -1.96, 1.96 and no "
               "autocorrelation.\n\n"
            << table;
}

inline void print_fish(const SeparateFits& fits, const Tracks& tracks) {
  const Numbers anomalies{-8, -4, -2, 0, 2, 4, 8};
  io::TextTable table_3{{"fish"}};
  for (const char* name : PaperParameters::names) table_3.add(name);
  io::TextTable figure_5{{"fish"}};
  for (const double anomaly : anomalies) figure_5.add(anomaly);
  const auto add = [&](const std::string& name, const Model& model, const Tracks& own) {
    const Uncertainty uncertainty{model, own};
    table_3.row(name);
    for (const Estimate& one : uncertainty.delta(PaperParameters::of)) {
      table_3.add(concatenate(
          io::rounded(one.value, 3), " (",
          one.note == Estimate::Note::none ? io::rounded(one.standard_error, 2) : "none", ")"));
    }
    figure_5.row(name);
    for (const CurvePoint& point : stationary_curve(uncertainty, "anomaly", anomalies)) {
      if (point.state == 0) figure_5.add(io::with_interval(point, 2));
    }
  };
  for (std::size_t k = 0; k < fits.labels.size(); ++k)
    add(fits.labels[k], fits.separate[k].model, tracks.individual(fits.labels[k]));
  add("shared", fits.shared.model, tracks);
  std::cout << "\nTable 3: estimates, with standard errors; there is none on a boundary.\n\n"
            << table_3 << "\nA model per fish against the shared one: statistic "
            << io::fixed(fits.test.statistic, 2) << ", " << fits.test.degrees_of_freedom
            << " degrees of freedom, p = " << io::rounded(fits.test.p_value, 2)
            << "\n\nFigure 5: stationary probability of the resident state by temperature anomaly, "
               "with 95% bands.\n\n"
            << figure_5;
}

inline void application(const Tracks& tracks, const FitOptions& options) {
  const Exponential distance{"distance_km"};
  const Selection selection =
      select(std::vector<Model>{Hmm{1, distance}, Hmm{2, distance, Memoryless{Logistic{"anomaly"}}},
                                two_states()},
             tracks, {.fit = options});
  std::cout << io::selection_table(selection);
  print_residuals(selection, tracks);
  print_fish(fit_separately(two_states(), tracks, "id", options), tracks);
}

}  // namespace tuna
