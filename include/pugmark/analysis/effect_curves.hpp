#pragma once

#include <pugmark/analysis/curves.hpp>
#include <pugmark/inference/row_parameters.hpp>

#include <string>
#include <vector>

namespace pugmark {

/// An emission parameter against one of its covariates, in each state, with a band that is
/// symmetric on the link scale. The other covariates are held at typical values of the tracks, a
/// random intercept at 0, and a pull at none. A factor's values are the indices of its levels.
inline std::vector<CurvePoint> effect_curve(const Uncertainty& uncertainty, const Tracks& tracks,
                                            std::string_view column, std::string_view parameter,
                                            const std::string& covariate, const Numbers& grid) {
  const Layout& layout = uncertainty.model().layout();
  const Index row = layout.locate(column, parameter);
  const auto own = std::ranges::find_if(
      layout.effects(), [&](const Effect& one) { return layout.base_row(one) == row; });
  if (own == layout.effects().end() || std::ranges::count(own->covariates(), covariate) == 0)
    throw InputError("'", parameter, "' of stream '", column, "' does not depend on '", covariate,
                     "'");

  Table table;
  for (const Effect& effect : layout.effects()) {
    const Numbers typical = typical_covariates(effect.terms, tracks);
    for (std::size_t k = 0; const std::string& name : effect.covariates()) {
      const double held = k < typical.size() ? typical[k++] : missing;
      table.set(covariate_column(effect.terms, name,
                                 name == covariate ? grid : Numbers(grid.size(), held)));
    }
  }
  const Tracks rows{table};
  return detail::curve(uncertainty, grid, false, layout.rows()[row].link, [&](const Model& model) {
    const RowParameters parameters{model, rows, false};
    return Matrix{Matrix::NullaryExpr(model.states(), rows.rows(), [&](Index state, Index place) {
      return parameters.of(own->stream, place, static_cast<int>(state))[own->parameter];
    })};
  });
}

}  // namespace pugmark
