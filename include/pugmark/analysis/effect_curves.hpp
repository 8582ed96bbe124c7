#pragma once

#include <pugmark/analysis/curves.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>

#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// Rows with every effect's covariates at typical values, and no pulls.
inline Table typical_rows(const Layout& layout, const Tracks& tracks, std::size_t rows) {
  Table table;
  for (const Effect& effect : layout.effects()) {
    Numbers typical = typical_covariates(effect.terms, tracks);
    const Names names = effect.covariates();
    typical.resize(names.size(), missing);
    for (std::size_t k = 0; k < names.size(); ++k)
      table.set(covariate_column(effect.terms, names[k], Numbers(rows, typical[k])));
  }
  return table;
}

}  // namespace detail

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
  const Names names = own->covariates();
  const Index varied = std::ranges::find(names, covariate) - names.begin();
  const bool pull = varied >= std::ssize(typical.held);
  std::vector<Numbers> columns(names.size());
  Numbers weights;
  std::vector<Index> places;  // of each row in the grid
  for (Index place = 0; place < std::ssize(grid); ++place) {
    for (const Matrix& cycle : typical.cycles) {
      for (auto& stage : typical.stages(cycle, pull ? -1 : varied, grid[place])) {
        stage.covariates.resize(names.size(), missing);
        stage.covariates[varied] = grid[place];
        for (std::size_t k = 0; k < names.size(); ++k) columns[k].push_back(stage.covariates[k]);
        weights.push_back(stage.weight);
        places.push_back(place);
      }
    }
  }
  Table table = detail::typical_rows(layout, tracks, weights.size());
  for (std::size_t k = 0; k < names.size(); ++k)
    table.set(detail::covariate_column(own->terms, names[k], std::move(columns[k])));
  const Tracks rows{table};

  const Link link = layout.rows()[row].link;
  return detail::curve(uncertainty, grid, false, link, [&](const Model& model) {
    const detail::RowParameters parameters{model, rows, false};
    Matrix means = Matrix::Zero(model.states(), std::ssize(grid));
    Matrix sines = means;
    for (Index t = 0; t < rows.rows(); ++t) {
      for (int state = 0; state < model.states(); ++state) {
        const double value = parameters.of(own->stream, t, state)[own->parameter];
        means(state, places[t]) += weights[t] * (link == Link::angle ? std::cos(value) : value);
        sines(state, places[t]) += link == Link::angle ? weights[t] * std::sin(value) : 0;
      }
    }
    for (Index k = 0; link == Link::angle && k < means.size(); ++k)
      means(k) = std::atan2(sines(k), means(k));
    return means;
  });
}

}  // namespace pugmark::inline PUGMARK_ISA
