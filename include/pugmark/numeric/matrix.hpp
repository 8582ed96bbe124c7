#pragma once

#include <pugmark/numeric/instruction_set.hpp>

#include <Eigen/Core>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace pugmark {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double pi = std::numbers::pi;

/// Consecutive indices.
struct Range {
  Index first = 0;
  Index size = 0;

  [[nodiscard]] Index end() const { return first + size; }
};

namespace detail {

inline Vector to_vector(std::span<const double> values) {
  Vector result(values.size());
  std::copy(values.begin(), values.end(), result.data());
  return result;
}

inline std::span<const double> to_span(const Vector& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

inline void sort_numbers(std::vector<double>& values) {
  boost::sort::pdqsort_branchless(values.begin(), values.end());
}

/// The indices from the lowest key to the highest, with ties as they come.
inline std::vector<int> sort_order(std::span<const double> keys) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return keys[a] < keys[b] || (keys[a] == keys[b] && a < b); });
  return order;
}

}  // namespace detail

}  // namespace pugmark
