#pragma once

#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/pack.hpp>

#include <algorithm>
#include <span>
#include <type_traits>

// Each distinct Eigen expression adds about a hundred functions to a program's build. The fitting
// code, which every program compiles, therefore keeps to these few operations on Eigen's storage.

namespace pugmark::detail {

/// Consecutive numbers: a Vector, a whole Matrix, or a part of one.
template <class T>
struct SliceOf : std::span<T> {
  template <class Plain>
  using Same = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;

  SliceOf(T* first, Index count) : std::span<T>(first, count) {}
  // NOLINTBEGIN(*-explicit-*): a view of its argument
  SliceOf(Same<Vector>& all) : SliceOf(all.data(), all.size()) {}
  SliceOf(Same<Matrix>& all) : SliceOf(all.data(), all.size()) {}
  SliceOf(std::span<double> other) : std::span<T>(other) {}
  // NOLINTEND(*-explicit-*)
};
using Slice = SliceOf<double>;
using ConstSlice = SliceOf<const double>;

inline Slice column_of(Matrix& matrix, Index j) {
  return {matrix.data() + j * matrix.rows(), matrix.rows()};
}
inline ConstSlice column_of(const Matrix& matrix, Index j) {
  return {matrix.data() + j * matrix.rows(), matrix.rows()};
}
inline Slice slice(Vector& vector, Range part) { return {vector.data() + part.first, part.size}; }
inline ConstSlice slice(const Vector& vector, Range part) {
  return {vector.data() + part.first, part.size};
}

inline void assign(Slice target, ConstSlice source) {
  std::copy(source.begin(), source.end(), target.begin());
}
inline void set_all(Slice target, double value) { std::fill(target.begin(), target.end(), value); }
inline void scale(Slice target, double factor) {
  for (double& value : target) value *= factor;
}

template <class Next>
Vector generated(Index size, Next next) {
  Vector result(size);
  for (Index k = 0; k < size; ++k) result[k] = next();
  return result;
}

inline double sum(ConstSlice values) {
  double total = 0;
  for (const double value : values) total += value;
  return total;
}
inline Index place_of_largest(ConstSlice values) {
  return std::max_element(values.begin(), values.end()) - values.begin();
}
inline double largest(ConstSlice values) { return values[place_of_largest(values)]; }

/// The inner product over the length of `a`; `b` may be longer.
inline double dot(ConstSlice a, ConstSlice b) {
  Pack partial{};
  std::size_t k = 0;
  for (; k + pack_width <= a.size(); k += pack_width)
    partial += load_pack(&a[k]) * load_pack(&b[k]);
  double total = k > 0 ? sum(partial) : 0;
  for (; k < a.size(); ++k) total += a[k] * b[k];
  return total;
}

/// Adds `factor` times the source, which may be longer, to the target.
inline void add_scaled(Slice target, double factor, ConstSlice source) {
  std::size_t k = 0;
  for (; k + pack_width <= target.size(); k += pack_width)
    store_pack(&target[k], load_pack(&target[k]) + factor * load_pack(&source[k]));
  for (; k < target.size(); ++k) target[k] += factor * source[k];
}

inline void multiply(const Matrix& matrix, ConstSlice vector, Slice result) {
  set_all(result, 0);
  for (Index j = 0; j < matrix.cols(); ++j) add_scaled(result, vector[j], column_of(matrix, j));
}
inline Vector times(const Matrix& matrix, ConstSlice vector) {
  Vector result(matrix.rows());
  multiply(matrix, vector, result);
  return result;
}

}  // namespace pugmark::detail
