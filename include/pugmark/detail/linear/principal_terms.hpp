#pragma once

#include <pugmark/detail/linear/whitening.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// The eigenvectors (across) of a symmetric matrix, from that of the largest eigenvalue, by
/// Jacobi's rotations. Eigen's solver would add seconds to the build of every program that fits a
/// model.
inline Matrix principal_axes(Matrix matrix) {
  const Index n = matrix.rows();
  Matrix axes = Matrix::Identity(n, n);
  const auto turn = [](Slice a, Slice b, double cosine, double sine) {
    for (std::size_t k = 0; k < a.size(); ++k)
      b[k] = sine * std::exchange(a[k], cosine * a[k] - sine * b[k]) + cosine * b[k];
  };
  const double negligible = 1e-13 * largest(matrix);
  for (int sweep = 0, turns = 1; sweep < 30 && std::exchange(turns, 0) > 0; ++sweep) {
    for (Index pair = 0; pair < n * n; ++pair) {
      const Index p = pair / n;
      const Index q = pair % n;
      const auto [pp, pq, qq] = std::array{matrix(p, p), matrix(p, q), matrix(q, q)};
      if (q <= p || std::abs(pq) <= negligible + 1e-3 * std::sqrt(std::abs(pp * qq))) continue;
      const double angle = std::atan2(2 * pq, qq - pp) / 2;
      const double cosine = std::cos(angle);
      const double sine = std::sin(angle);
      turn(column_of(axes, p), column_of(axes, q), cosine, sine);
      turn(column_of(matrix, p), column_of(matrix, q), cosine, sine);
      matrix(p, p) = cosine * cosine * pp - 2 * sine * cosine * pq + sine * sine * qq;
      matrix(q, q) = pp + qq - matrix(p, p);
      matrix(p, q) = matrix(q, p) = 0;
      for (Index k = 0; k < n; ++k) {
        matrix(p, k) = matrix(k, p);
        matrix(q, k) = matrix(k, q);
      }
      ++turns;
    }
  }
  std::vector<double> keys;
  for (Index k = 0; k < n; ++k) keys.push_back(-matrix(k, k));
  Matrix sorted(n, n);
  for (Index k = 0; const int axis : sort_order(keys))
    assign(column_of(sorted, k++), column_of(axes, axis));
  return sorted;
}

/// Rotates a large smooth's whitened terms to the principal axes of its rows, which leaves its
/// penalty as it is. They are then nearly uncorrelated and fall off fast, so all but the first few
/// are minor.
inline void to_principal_terms(Matrix& design, const Vector& weights, Range smooth,
                               Whitening& whitening) {
  constexpr Index major_terms = 10;
  constexpr Index most_rows = 4096;  // any rotation is exact, so a sample can choose it
  const Index n = smooth.size;
  if (n <= major_terms) return;
  Matrix gram = Matrix::Zero(n, n);
  Vector own(n);
  for (Index row = 0; row < design.rows(); row += design.rows() / most_rows + 1) {
    for (Index k = 0; k < n; ++k) own[k] = design(row, smooth.first + k);
    for (Index k = 0; k < n; ++k) add_scaled(column_of(gram, k), weights[row] * own[k], own);
  }
  const Matrix axes = principal_axes(gram);
  const auto rotate = [&](Matrix& matrix) {
    constexpr Index chunk = 32;  // rows, which stay in the cache
    Matrix before(chunk, n);
    for (Index first = 0; first < matrix.rows(); first += chunk) {
      const Index rows = std::min(chunk, matrix.rows() - first);
      for (Index k = 0; k < n; ++k)
        std::copy_n(&matrix(first, smooth.first + k), rows, &before(0, k));
      for (Index k = 0; k < n; ++k)
        multiply(before, column_of(axes, k), {&matrix(first, smooth.first + k), rows});
    }
  };
  rotate(design);
  rotate(whitening.backward);
  for (Index term = 0; term < whitening.forward.cols(); ++term) {
    std::copy_n(&whitening.forward(smooth.first, term), n, own.data());
    for (Index k = 0; k < n; ++k)
      whitening.forward(smooth.first + k, term) = dot(own, column_of(axes, k));
  }
  std::fill_n(whitening.minor.begin() + smooth.first + major_terms, n - major_terms, true);
}

}  // namespace pugmark::detail
