#pragma once

#include <pugmark/detail/linear/slice.hpp>

#include <algorithm>

namespace pugmark::detail {

/// The stationary distribution of a transition matrix, by the elimination of Grassmann, Taksar and
/// Heyman (1985). It never subtracts, so it stays accurate for states that are rarely left.
class StationarySolver {
 public:
  explicit StationarySolver(Index states)
      : reduced_(states, states), leaving_(states), distribution_(states) {}

  const Vector& solve(const Matrix& transitions) {
    const Index states = distribution_.size();
    // The floor gives a chain that falls into separate parts one distribution among its many.
    for (Index k = 0; k < reduced_.size(); ++k) reduced_(k) = std::max(transitions(k), 1e-250);
    for (Index k = states - 1; k > 0; --k) {
      leaving_[k] = 0;
      for (Index j = 0; j < k; ++j) leaving_[k] += reduced_(k, j);
      for (Index i = 0; i < k; ++i) {
        reduced_(i, k) /= leaving_[k];
        for (Index j = 0; j < k; ++j) reduced_(i, j) += reduced_(i, k) * reduced_(k, j);
      }
    }
    distribution_[0] = 1;
    for (Index k = 1; k < states; ++k) {
      distribution_[k] = dot(slice(distribution_, {0, k}), column_of(reduced_, k));
      scale(slice(distribution_, {0, k + 1}), 1 / (1 + distribution_[k]));
    }
    return distribution_;
  }

  [[nodiscard]] const Vector& distribution() const { return distribution_; }

  /// Turns a function's gradient in the distribution d into the u for which its derivative in
  /// entry (i, j) of the matrix is d[i] u[j], along any change that keeps the rows' sums.
  void back_propagate(Vector& gradient) const {
    const Index states = distribution_.size();
    const double mean = dot(distribution_, gradient);
    for (double& slope : gradient) slope -= mean;
    for (Index k = states - 1; k > 0; --k)
      add_scaled(slice(gradient, {0, k}), gradient[k], column_of(reduced_, k));
    gradient[0] = 0;
    for (Index k = 1; k < states; ++k) {
      for (Index j = 0; j < k; ++j) gradient[k] += reduced_(k, j) * gradient[j];
      gradient[k] /= leaving_[k];
    }
  }

 private:
  Matrix reduced_;
  Vector leaving_;
  Vector distribution_;
};

inline Vector stationary_distribution(const Matrix& transitions) {
  return StationarySolver{transitions.rows()}.solve(transitions);
}

}  // namespace pugmark::detail
