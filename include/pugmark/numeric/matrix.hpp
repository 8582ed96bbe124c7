#pragma once

// g++ 12 reports false uninitialised reads inside its own AVX-512 intrinsics unless they are
// first seen with those warnings off.
#if defined(__AVX512F__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include <Eigen/Core>

#include <cstddef>
#include <span>

namespace pugmark {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// Consecutive indices.
struct Range {
  Index first = 0;
  Index size = 0;

  [[nodiscard]] Index end() const { return first + size; }
};

inline Vector to_vector(std::span<const double> values) {
  return Eigen::Map<const Vector>(values.data(), std::ssize(values));
}

inline std::span<const double> to_span(const Vector& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

}  // namespace pugmark
