#pragma once

#include <pugmark/detail/simd/float_pack.hpp>

#include <cstdint>
#include <numbers>

namespace pugmark::detail {

/// The three ways in which the recursions hold probabilities.
enum class Arithmetic : std::uint8_t {
  scaled,   ///< as they are, rescaled by powers of two: the fast path
  log,      ///< as logarithms, which cannot underflow
  maximum,  ///< as logarithms, with the best path in place of the sum over paths
};

/// What "sum" and "product" mean in an Arithmetic, for a double or a vector of numbers.
template <Arithmetic Kind, class T>
struct Semiring {
  using Number = T;
  static constexpr Arithmetic kind = Kind;
  static constexpr bool scaled = Kind == Arithmetic::scaled;

  static T from_log(T x) {
    if constexpr (scaled) return exp_without_overflow(x);
    return x;
  }

  static T times(T a, T b) { return scaled ? a * b : a + b; }

  static T plus(T a, T b) {
    if constexpr (scaled) {
      return a + b;
    } else if constexpr (Kind == Arithmetic::maximum) {
      return larger(a, b);
    } else {
      return add_logs(a, b);
    }
  }

  /// The factor that brings `total` near 1. The log of what it removes is added to `removed`.
  static T rescale(T total, T& removed) {
    if constexpr (scaled) {
      removed += binary_exponent(total) * std::numbers::ln2_v<ElementOf<T>>;
      return normalising_power(total);
    } else {
      const T finite = total > -infinity ? total : T{};
      removed += finite;
      return -finite;
    }
  }

 private:
  [[gnu::noinline]] static T add_logs(T a, T b) {
    const T top = a == a ? larger(a, b) : a;  // NOLINT(misc-redundant-expression): keeps a NaN
    return top > -infinity ? top + log(1 + exp(smaller(a, b) - top)) : top;
  }
};

inline double zero_in(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::scaled ? 0 : -infinity;
}

inline double one_in(Arithmetic arithmetic) { return arithmetic == Arithmetic::scaled ? 1 : 0; }

inline double log_of(double number, Arithmetic arithmetic) {
  return arithmetic == Arithmetic::scaled ? std::log(number) : number;
}

}  // namespace pugmark::detail
