#pragma once

#include "panther/models.hpp"

#include <pugmark/io/io.hpp>

#include <iostream>
#include <numbers>

// The figures that compare models: 2, 3 and 6.

namespace panther {

struct Settings {
  int fewest_states = 3;
  int most_states = 7;
  FitOptions fit{};

  [[nodiscard]] std::vector<int> states() const {
    std::vector<int> counts;
    for (int count = fewest_states; count <= most_states; ++count) counts.push_back(count);
    return counts;
  }
};

/// For each type of model, the number of states that BIC, ICL and the knee point choose.
inline void print_choices(const Selection& selection) {
  io::TextTable table{
      {"transition", "families", "states by BIC", "dBIC", "by ICL", "by knee point"}};
  for (const Ranked& row : selection.rows) {
    if (selection.best_of_type(row.model) != &row) continue;
    table.row(chain_name(row.model), emission_name(row.model), row.model.states(),
              io::fixed(row.by(Criterion::bic).difference, 1),
              selection.best_of_type(row.model, Criterion::icl)->model.states(),
              selection.knee(row.model)->model.states());
  }
  std::cout << io::selection_table(selection) << '\n' << table;
}

inline void figure_2(const Tracks& tracks, const Settings& settings) {
  Candidates candidates{.states = settings.states(),
                        .emissions = {},
                        .transitions = {Transition{}, Transition{Sinusoidal{"hour"}}}};
  for (const Streams& step : {streams_of(LogNormal{"step"}), streams_of(Weibull{"step"})}) {
    for (const Streams& turn :
         {Streams{}, streams_of(VonMises{"angle"}), streams_of(WrappedCauchy{"angle"})}) {
      candidates.emissions.push_back(streams_of(Joint{step, turn}));
    }
  }
  std::cout << "Figure 2: step and turn families. Models with turns are ranked apart from those "
               "without.\n\n";
  print_choices(select(candidates, tracks, {.fit = settings.fit}));
}

inline Selection select_types(const Tracks& tracks, const Settings& settings) {
  return select(figure_3_models(settings.fewest_states, settings.most_states), tracks,
                {.fit = settings.fit});
}

inline void figure_3(const Tracks& tracks, const Settings& settings) {
  std::cout << "Figure 3: the seven model types, with log-normal steps.\n\n";
  print_choices(select_types(tracks, settings));
}

inline void figure_6(const Tracks& tracks, const Settings& settings) {
  const Selection selection =
      select(Candidates{.states = settings.states(),
                        .emissions = {streams_of(LogNormal{"step"})},
                        .transitions = {Transition{}, Transition{Sinusoidal{"hour"}}}},
             tracks, {.fit = settings.fit});
  io::TextTable table{{"transition", "state", "mean", "sd"}};
  for (const Ranked& row : selection.rows) {
    if (selection.best_of_type(row.model) != &row) continue;
    const Matrix values = row.model.parameters().emission / std::numbers::ln10;
    for (int state = 0; state < row.model.states(); ++state) {
      table.row(row.model.transition().formula(), state + 1, io::fixed(values(0, state), 3),
                io::fixed(values(1, state), 3));
    }
  }
  std::cout << "Figure 6: log10 step length in each state of the models that BIC chooses.\n\n"
            << table;
}

/// The semi-Markov models that the paper had no tools for, beside its homogeneous and periodic
/// ones.
inline void compare_dwell_times(const Tracks& tracks, const Settings& settings) {
  Candidates grid{.states = settings.states(),
                  .emissions = {streams_of(LogNormal{"step"})},
                  .transitions = {Transition{}, Transition{Sinusoidal{"hour"}}}};
  std::vector<Model> models = grid.models();
  grid.transitions = {Transition{}};
  grid.dwells = {streams_of(Poisson{"dwell"}), streams_of(NegativeBinomial{"dwell"})};
  std::ranges::copy(grid.models(), std::back_inserter(models));
  std::cout << "Dwell times against a daily cycle, with log-normal steps.\n\n";
  print_choices(select(models, tracks, {.fit = settings.fit}));
}

}  // namespace panther
