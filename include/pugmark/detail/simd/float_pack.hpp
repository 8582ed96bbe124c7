#pragma once

// What the recursions and the softmax need of a FloatPack, under the names that a Pack has.

#include <pugmark/numeric/pack.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <utility>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace pugmark::detail {

using FloatBits = std::uint32_t __attribute__((vector_size(sizeof(Pack))));
using HalfFloatPack = float __attribute__((vector_size(sizeof(Pack) / 2)));

inline constexpr int float_mantissa_bits = 23;

inline FloatPack narrow(Pack low, Pack high) {
  return [&]<int... K>(std::integer_sequence<int, K...>) {
    return __builtin_shufflevector(__builtin_convertvector(low, HalfFloatPack),
                                   __builtin_convertvector(high, HalfFloatPack), K...);
  }(std::make_integer_sequence<int, 2 * pack_width>{});
}

/// The lower (0) or the upper (1) half of the elements.
template <int Half>
Pack widen(const FloatPack& pack) {
  return [&]<int... K>(std::integer_sequence<int, K...>) {
    return Pack{pack[Half * pack_width + K]...};
  }(std::make_integer_sequence<int, pack_width>{});
}

/// The nearest whole numbers, for sizes up to 4 million.
inline FloatPack rounded(FloatPack x) { return (x + 0x1.8p23F) - 0x1.8p23F; }

inline FloatPack binary_exponent(FloatPack x) {
  const auto bits = std::bit_cast<FloatBits>(x) >> float_mantissa_bits;
  return std::bit_cast<FloatPack>(bits | std::bit_cast<std::uint32_t>(0x1p23F)) - (0x1p23F + 127);
}

inline FloatPack normalising_power(FloatPack x) {
  const auto exponent = std::bit_cast<FloatBits>(x) >> float_mantissa_bits;
  return std::bit_cast<FloatPack>((254 - exponent) << float_mantissa_bits);
}

inline FloatPack at_least(double least, FloatPack x) {
#if defined(__AVX__) && !defined(__AVX512F__)
  return _mm256_max_ps(broadcast<FloatPack>(least), x);
#else
  return larger(broadcast<FloatPack>(least), x);
#endif
}

/// exp(x) for x <= 88; exactly 0 below -88.
[[gnu::always_inline]] inline FloatPack exp_without_overflow(FloatPack x) {
  // Interpolated at Chebyshev's nodes, to 1e-7.
  static constexpr std::array series{1.00000008, 1.00000001, 0.49998869,
                                     0.16666505, 0.04191755, 0.00836915};
  constexpr float rounder = 0x1.8p23F + 127;
  x = at_least(-88, x);
  const FloatPack shifted = x * std::numbers::log2e_v<float> + rounder;
  const FloatPack rest = x - (shifted - rounder) * std::numbers::ln2_v<float>;
  return polynomial(rest, series) *
         std::bit_cast<FloatPack>(std::bit_cast<FloatBits>(shifted) << float_mantissa_bits);
}

/// While it lives, subnormal numbers count as 0. They cost some processors a hundred cycles each,
/// and are common in single precision and among old bouts.
class FlushToZero {
#if defined(__SSE2__)
 public:
  FlushToZero() { _mm_setcsr(saved_ | 0x8040U); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace pugmark::detail
