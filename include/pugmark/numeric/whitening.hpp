#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <cmath>
#include <vector>

namespace pugmark {

/// A change of basis that makes a design's terms uncorrelated and of size about 1, so that fitting
/// does not depend on their units or offsets. Terms that the data cannot tell from earlier ones
/// are left out.
struct Whitening {
  Matrix forward;             ///< coefficients of the terms, to coefficients of the whitened terms
  Matrix backward;            ///< the reverse, with 0 for a term that was left out
  std::vector<Index> places;  ///< of each term among the whitened ones, or -1

  [[nodiscard]] Index rank() const { return forward.rows(); }
};

/// Whitens `design`, one item to a row, in place by weighted Gram-Schmidt. Indicators keep their
/// exact zeros, which lets a logit of minus infinity through. Terms for which `keeps(term)` holds
/// stay as they are, and take no part.
template <class Predicate>
Whitening whiten(Matrix& design, const Vector& weights, Predicate keeps) {
  const Index terms = design.cols();
  Matrix forward = Matrix::Zero(terms, terms);
  Matrix backward = Matrix::Zero(terms, terms);
  std::vector<double> norms;
  std::vector<Index> places(terms, -1);
  Index rank = 0;
  for (Index term = 0; term < terms; ++term) {
    if (keeps(term)) {
      design.col(rank) = design.col(term);
      forward(rank, term) = backward(term, rank) = 1;
      places[term] = rank++;
      norms.push_back(0);
      continue;
    }
    Vector rest = design.col(term);
    Vector recipe = Vector::Unit(terms, term);
    const double size = weights.dot(rest.cwiseAbs2());
    for (int sweep = 0; sweep < 2; ++sweep) {  // the second removes the first's rounding error
      for (Index k = 0; k < rank; ++k) {
        if (norms[k] == 0) continue;
        const double share = weights.dot(rest.cwiseProduct(design.col(k))) / norms[k];
        rest -= share * design.col(k);
        recipe -= share * backward.col(k);
        forward(k, term) += share;
      }
    }
    const double norm = weights.dot(rest.cwiseAbs2());
    if (norm <= 1e-24 * size) continue;
    // Its typical size where it is not 0, which leaves an indicator as it is.
    const double scale = std::sqrt(weights.dot(rest.cwiseAbs2().cwiseAbs2()) / norm);
    design.col(rank) = rest / scale;
    backward.col(rank) = recipe / scale;
    places[term] = rank;
    forward(rank++, term) = scale;
    norms.push_back(norm / (scale * scale));
  }
  design.conservativeResize(Eigen::NoChange, rank);
  return {forward.topRows(rank), backward.leftCols(rank), places};
}

}  // namespace pugmark
