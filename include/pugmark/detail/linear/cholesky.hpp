#pragma once

#include <pugmark/detail/linear/slice.hpp>

#include <cmath>

namespace pugmark::detail {

/// The solver for a symmetric matrix that should be positive definite. A coordinate that the ones
/// before it explain, to within `tolerance` of its own variance, is left out of every solution.
class Cholesky {
 public:
  /// Factorises a matrix from its lower triangle. It allocates only for a new size.
  void compute(const Matrix& matrix, double tolerance = 1e-15) {
    root_.resize(matrix.rows(), matrix.rows());
    for (Index k = 0; k < matrix.rows(); ++k) {
      const Slice own{&root_(0, k), k};
      for (Index l = 0; l < k; ++l) own[l] = matrix(k, l);
      substitute(own);
      const double rest = matrix(k, k) - dot(own, own);
      root_(k, k) = rest > tolerance * matrix(k, k) ? 1 / std::sqrt(rest) : 0;
    }
  }

  [[nodiscard]] bool keeps(Index k) const { return root_(k, k) > 0; }

  /// What the coordinates before one leave of its diagonal entry.
  [[nodiscard]] double remainder(Index k) const {
    return keeps(k) ? 1 / (root_(k, k) * root_(k, k)) : 0;
  }

  void solve(Slice vector) const {
    substitute(vector);
    for (Index k = root_.cols() - 1; k >= 0; --k)
      add_scaled({vector.data(), k}, -(vector[k] *= root_(k, k)), column_of(root_, k));
  }

 private:
  void substitute(Slice vector) const {
    for (Index k = 0; k < std::ssize(vector); ++k)
      vector[k] = (vector[k] - dot({vector.data(), k}, column_of(root_, k))) * root_(k, k);
  }

  Matrix root_;  // upper triangular, with reciprocals on the diagonal
};

}  // namespace pugmark::detail
