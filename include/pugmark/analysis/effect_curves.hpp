#pragma once

#include <pugmark/analysis/curves.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>

#include <iterator>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// An emission parameter against one of its covariates, in each state, with a band that is
/// symmetric on the link scale. It is the average over a TypicalCycle of the other covariates,
/// without any pull. A factor's values are the indices of its levels.
inline std::vector<CurvePoint> effect_curve(const Uncertainty& uncertainty, const Tracks& tracks,
                                            std::string_view column, std::string_view parameter,
                                            const std::string& covariate, const Numbers& grid) {
  const detail::Layout& layout = uncertainty.model().layout();
  const Index row = layout.locate(column, parameter);
  const auto own = std::ranges::find_if(
      layout.effects(), [&](const detail::Effect& one) { return layout.base_row(one) == row; });
  if (own == layout.effects().end() || std::ranges::count(own->covariates(), covariate) == 0)
    throw InputError("'", parameter, "' of stream '", column, "' does not depend on '", covariate,
                     "'");

  const detail::TypicalCycle typical{own->terms, tracks,
                                     detail::infer_time_step(own->terms, tracks)};
  const Index varied = detail::main_input(own->terms.inputs(), covariate);
  std::vector<detail::TypicalCycle::Stage> stages;
  std::vector<Index> places;  // of each stage in the grid
  for (Index place = 0; place < std::ssize(grid); ++place) {
    for (const Matrix& cycle : typical.cycles)
      std::ranges::move(typical.stages(cycle, varied, grid[place]), std::back_inserter(stages));
    places.resize(stages.size(), place);
  }
  // Each stage is a row of this effect's design. The other effects move other parameters.
  detail::Observations rows{uncertainty.model()};
  auto& design = rows.effects[own - layout.effects().begin()] = {*own, std::ssize(stages)};
  for (Index t = 0; t < std::ssize(stages); ++t) {
    Numbers pulls;
    for (const std::string& pull : own->pulls)
      pulls.push_back(pull == covariate ? grid[places[t]] : missing);
    design.set_row(*own, t, stages[t].inputs.data(), pulls.data(), [] { return "on a curve"; });
  }

  const Link link = layout.rows()[row].link;
  return detail::curve(uncertainty, grid, false, link, [&](const Model& model) {
    const detail::RowParameters parameters{model, rows, std::ssize(stages)};
    Matrix means = Matrix::Zero(model.states(), std::ssize(grid));
    Matrix sines = means;
    for (Index t = 0; t < std::ssize(stages); ++t) {
      for (int state = 0; state < model.states(); ++state) {
        const double value = parameters.of(own->stream, t, state)[own->parameter];
        means(state, places[t]) +=
            stages[t].weight * (link == Link::angle ? std::cos(value) : value);
        sines(state, places[t]) += link == Link::angle ? stages[t].weight * std::sin(value) : 0;
      }
    }
    for (Index k = 0; link == Link::angle && k < means.size(); ++k)
      means(k) = std::atan2(sines(k), means(k));
    return means;
  });
}

}  // namespace pugmark::inline PUGMARK_ISA
