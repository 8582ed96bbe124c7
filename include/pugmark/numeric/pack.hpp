#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

#if defined(__AVX512F__)
inline constexpr int pack_width = 8;
#elif defined(__AVX__)
inline constexpr int pack_width = 4;
#else
inline constexpr int pack_width = 2;
#endif

/// One vector register of doubles, with the compiler's element-wise arithmetic, comparisons and ?:.
using Pack = double __attribute__((vector_size(pack_width * sizeof(double))));
namespace detail {

using PackBits = std::uint64_t __attribute__((vector_size(sizeof(Pack))));

/// The same register with twice as many floats, in which a search scouts.
using FloatPack = float __attribute__((vector_size(sizeof(Pack))));

template <class T>
inline constexpr bool single_precision = std::is_same_v<T, FloatPack>;
template <class T>
using ElementOf = std::conditional_t<single_precision<T>, float, double>;
template <class T>
inline constexpr int width_of = single_precision<T> ? 2 * pack_width : pack_width;

}  // namespace detail

/// `value` in every element of a double or a Pack.
template <class T = Pack>
T broadcast(double value) {
  return static_cast<detail::ElementOf<T>>(value) - T{};
}

namespace detail {

inline Pack load_pack(const double* values) {
  Pack pack;
  std::memcpy(&pack, values, sizeof pack);
  return pack;
}

inline void store_pack(double* values, Pack pack) { std::memcpy(values, &pack, sizeof pack); }

inline double sum(Pack pack) {
  double total = 0;
  for (int i = 0; i < pack_width; ++i) total += pack[i];
  return total;
}

}  // namespace detail

template <class T>
T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
T smaller(T a, T b) {
  return a < b ? a : b;
}

/// Applies a function that has no vector form to each element in turn.
template <class Function>
Pack each_element(Pack pack, Function function) {
  for (int i = 0; i < pack_width; ++i) pack[i] = function(pack[i]);
  return pack;
}

namespace detail {

inline constexpr int mantissa_bits = 52;
// ln 2 in two parts, of which the first multiplies any exponent exactly.
inline constexpr double ln2_high = 0x1.62e42p-1;
inline constexpr double ln2_low = 0x1.fdf473de6af28p-22;

/// The even and the odd terms run as two chains, which a processor overlaps.
template <class P, std::size_t Size>
[[gnu::always_inline]] inline P polynomial(P x, const std::array<double, Size>& terms) {
  const P x2 = x * x;
  std::array chains{broadcast<P>(terms[Size - 1 - (Size - 1) % 2]),
                    broadcast<P>(terms[Size - 1 - Size % 2])};
#pragma GCC unroll 40
  for (std::size_t i = Size - 2; i > 0; --i)
    chains[(i - 1) % 2] = chains[(i - 1) % 2] * x2 + broadcast<P>(terms[i - 1]);
  return chains[0] + x * chains[1];
}

/// The unbiased binary exponent of a positive normal number.
inline Pack binary_exponent(Pack x) {
  const auto bits = std::bit_cast<PackBits>(x) >> detail::mantissa_bits;
  return std::bit_cast<Pack>(bits | std::bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
}

inline double binary_exponent(double x) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(x) >> detail::mantissa_bits) - 1023;
}

/// The power of two that brings a positive normal number into [1, 2).
template <class T>
T normalising_power(T x) {
  using Bits = std::conditional_t<std::is_same_v<T, double>, std::uint64_t, PackBits>;
  const Bits exponent = std::bit_cast<Bits>(x) >> detail::mantissa_bits;
  return std::bit_cast<T>((2046 - exponent) << detail::mantissa_bits);
}

/// x, or `least` if that is larger. GCC does not see the one instruction in a ?: with a constant.
inline Pack at_least(double least, Pack x) {
#if defined(__AVX__) && !defined(__AVX512F__)
  return _mm256_max_pd(broadcast(least), x);
#else
  return larger(broadcast(least), x);
#endif
}

/// exp(x) for x <= 709, to about two units in the last place; exactly 0 below -709.
[[gnu::always_inline]] inline Pack exp_without_overflow(Pack x) {
  // Where one instruction can look up 2^(k / 16), a short series is enough for the rest.
  constexpr int steps = pack_width == 8 ? 16 : 1;
  // Adding this rounds to a whole number of steps, and leaves that number in the lowest bits.
  constexpr double rounder = 0x1.8p52 / steps + 1023;
  if (steps == 1) x = at_least(-709, x);  // whose power of two has no bits set
  const Pack shifted = x * std::numbers::log2e + rounder;
  const Pack exponent = shifted - rounder;
  const Pack rest = x - exponent * ln2_high - exponent * ln2_low;
#if defined(__AVX512F__)
  static constexpr std::array series{1.0,      1.0,       1.0 / 2,   1.0 / 6,
                                     1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
  static constexpr auto table = [] {
    constexpr long double step = 1.04427378242741384032196647874L;  // 2^(1 / 16)
    std::array<double, steps> powers{};
    for (long double power = 1; double& entry : powers)
      entry = static_cast<double>(std::exchange(power, power * step));
    return powers;
  }();
  const Pack step = _mm512_permutex2var_pd(load_pack(table.data()), std::bit_cast<__m512i>(shifted),
                                           load_pack(&table[pack_width]));
  return _mm512_maskz_scalef_pd(_mm512_cmp_pd_mask(x, broadcast(-708), _CMP_NLT_UQ),
                                polynomial(rest, series) * step, exponent);
#else
  // tanh(rest / 2) as rest * odd / even, interpolated at Chebyshev's nodes to 1e-17. That takes
  // half the multiplications of a series, and the divider is otherwise idle.
  const Pack z = rest * rest;
  const Pack odd = (z + 420.2457753284449) * z + 15130.323671529562;
  const Pack even = (z * 30.0122856918239 + 3362.212162578461) * z + 30260.647343059125;
  return (even + rest * odd) / (even - rest * odd) *
         std::bit_cast<Pack>(std::bit_cast<PackBits>(shifted) << mantissa_bits);
#endif
}

/// The mantissa, between the square roots of 1/2 and 2, and the binary exponent of a positive
/// normal number.
inline std::array<Pack, 2> split_near_one(Pack x) {
  constexpr auto least = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  constexpr std::uint64_t fraction = (std::uint64_t{1} << mantissa_bits) - 1;
  const PackBits carried = std::bit_cast<PackBits>(x) + (std::bit_cast<std::uint64_t>(1.0) - least);
  return {std::bit_cast<Pack>((carried & fraction) + least),
          binary_exponent(std::bit_cast<Pack>(carried))};
}

/// The log of (1 + excess) 2^exponent, where 1 + excess is such a mantissa.
[[gnu::always_inline]] inline Pack log_of_parts(Pack excess, Pack exponent) {
  // 2 atanh(r) / r as a series in r^2, interpolated at Chebyshev's nodes to 5e-18.
  static constexpr std::array series{2.0,
                                     0.666666666666667,
                                     0.39999999999899444,
                                     0.2857142862600327,
                                     0.22222211130259878,
                                     0.18182889455674947,
                                     0.15331710618210773,
                                     0.1461658542488862};
  const Pack ratio = excess / (2 + excess);
  return exponent * ln2_high + (exponent * ln2_low + ratio * polynomial(ratio * ratio, series));
}

}  // namespace detail

using std::exp;
using std::log;

inline Pack exp(Pack x) {
  return x > 709.0 ? broadcast(infinity) : detail::exp_without_overflow(x);
}

inline Pack log(Pack x) {
  const auto tiny = x < 0x1p-1000;
  const auto [mantissa, exponent] = detail::split_near_one(tiny ? x * 0x1p100 : x);
  const Pack value = detail::log_of_parts(mantissa - 1, tiny ? exponent - 100 : exponent);
  const Pack irregular = x == 0 ? broadcast(-infinity) : broadcast(not_a_number);
  return x > 0 ? (x == infinity ? x : value) : irregular;
}

}  // namespace pugmark::inline PUGMARK_ISA
