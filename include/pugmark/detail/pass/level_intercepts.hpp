#pragma once

#include <pugmark/detail/pass/prepared_data.hpp>

#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace pugmark::detail {

/// Where one level's random intercept is, among a problem's coordinates and its parameters.
struct Intercept {
  Index coordinate;
  double sd;  ///< between levels
  bool of_transition;
  Index row;  ///< of Parameters::logits, or of Parameters::emission
};

using Intercepts = std::vector<Intercept>;

/// The free intercepts of each of a column's levels, by label.
inline std::map<std::string, Intercepts> intercepts_by_level(const PreparedData& problem,
                                                             const std::string& column) {
  const Model& model = problem.model;
  const Layout& layout = model.layout();
  std::map<std::string, Intercepts> all;
  for (const Penalty& penalty : problem.coordinates.penalties()) {
    if (column.empty() || penalty.smooth_in(model).levels_of != column) continue;
    const bool moves = penalty.of_transition;
    const Formula& terms = moves ? model.transition()
                                 : layout.effects()[layout.smooths()[penalty.smooth].effect].terms;
    const Range rows =
        moves ? penalty.smooth_in(model).terms : layout.smooths()[penalty.smooth].rows;
    const Names labels = terms.random_levels(column);
    for (Index k = 0; const Index coordinate : penalty.coordinates) {
      // A transition has all its terms once for each group.
      const Index row =
          moves ? rows.first + k++ % rows.size : coordinate % std::ssize(layout.rows());
      all[labels[row - rows.first]].push_back(
          {coordinate, 1 / std::sqrt(penalty.strength), moves, row});
    }
  }
  return all;
}

/// Copies some intercepts from values for one model to the terms of the same names in another.
inline void copy_intercepts(const Intercepts& some, const Model& source, const Parameters& values,
                            Model& target) {
  const auto copy_row = [](const Matrix& from, Index row, Matrix& to, Index place) {
    for (Index k = 0; k < from.cols(); ++k) to(place, k) = from(row, k);
  };
  for (const Intercept& one : some) {
    if (!one.of_transition) {
      const Layout::Row& row = source.layout().rows()[one.row];
      copy_row(values.emission, one.row, target.parameters().emission,
               target.layout().find(row.column, row.name));
      continue;
    }
    const Names& terms = target.transition().terms();
    const Index place =
        std::ranges::find(terms, source.transition().terms()[one.row]) - terms.begin();
    for (std::size_t g = 0; g < values.logits.size(); ++g)
      copy_row(values.logits[g], one.row, target.parameters().logits[g], place);
  }
}

}  // namespace pugmark::detail
