#pragma once

#include <pugmark/detail/linear/slice.hpp>

#include <cmath>
#include <vector>

namespace pugmark::detail {

/// A change of basis that makes a design's terms uncorrelated and of size about 1, so that fitting
/// does not depend on their units or offsets. Terms that the data cannot tell from earlier ones
/// are left out.
struct Whitening {
  Matrix forward;             ///< coefficients of the terms, to coefficients of the whitened terms
  Matrix backward;            ///< the reverse, with 0 for a term that was left out
  std::vector<Index> places;  ///< of each term among the whitened ones, or -1
  std::vector<bool> minor;  ///< for each whitened term, whether it is a large smooth's fine detail

  [[nodiscard]] Index rank() const { return forward.rows(); }
};

/// The leading rows and columns of a matrix, with zeros where it has none.
inline Matrix corner(const Matrix& matrix, Index rows, Index columns) {
  Matrix result = Matrix::Zero(rows, columns);
  for (Index j = 0; j < std::min(columns, matrix.cols()); ++j)
    std::copy_n(column_of(matrix, j).begin(), std::min(rows, matrix.rows()),
                column_of(result, j).begin());
  return result;
}

/// Whitens `design`, one item to a row, in place by weighted Gram-Schmidt. Indicators keep their
/// exact zeros, which lets a logit of minus infinity through. Terms for which `keeps(term)` holds
/// stay as they are, and take no part.
template <class Predicate>
Whitening whiten(Matrix& design, const Vector& weights, Predicate keeps) {
  const Index terms = design.cols();
  Matrix forward = Matrix::Zero(terms, terms);
  Matrix backward = Matrix::Zero(terms, terms);
  std::vector<Index> places(terms, -1);
  std::vector<double> norms(terms);  // 0 for a term that is kept as it is
  const auto weighted = [&](ConstSlice a, ConstSlice b) {
    double total = 0;
    for (Index item = 0; item < weights.size(); ++item) total += weights[item] * a[item] * b[item];
    return total;
  };
  Index rank = 0;
  for (Index term = 0; term < terms; ++term) {
    const Slice rest = column_of(design, rank);
    const Slice recipe = column_of(backward, rank);
    if (rank < term) assign(rest, column_of(design, term));
    set_all(recipe, 0);
    recipe[term] = 1;
    double typical = 1;
    if (!keeps(term)) {
      const double size = weighted(rest, rest);
      for (Index step = 0; step < 2 * rank;
           ++step) {  // a second sweep removes the first's rounding error
        const Index k = step % rank;
        const double share = norms[k] > 0 ? weighted(rest, column_of(design, k)) / norms[k] : 0;
        add_scaled(rest, -share, column_of(design, k));
        add_scaled(recipe, -share, column_of(backward, k));
        forward(k, term) += share;
      }
      const double norm = weighted(rest, rest);
      if (norm <= 1e-24 * size) continue;
      // Its size where it is not 0, which leaves an indicator as it is.
      double fourth = 0;
      for (Index item = 0; item < weights.size(); ++item)
        fourth += weights[item] * rest[item] * rest[item] * rest[item] * rest[item];
      typical = std::sqrt(fourth / norm);
      norms[rank] = norm / (typical * typical);
    }
    scale(rest, 1 / typical);
    scale(recipe, 1 / typical);
    forward(rank, term) = typical;
    places[term] = rank++;
  }
  if (rank < terms) design = corner(design, design.rows(), rank);
  return {corner(forward, rank, terms), corner(backward, terms, rank), places,
          std::vector<bool>(rank)};
}

}  // namespace pugmark::detail
