#pragma once

#include <pugmark/numeric/pack.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace pugmark::inline PUGMARK_ISA {

/// The values that a family describes.
enum class Support : std::uint8_t {
  real,
  positive,
  positive_or_zero,  ///< with a point mass at zero
  proportion,        ///< strictly between 0 and 1
  unit_interval,     ///< with point masses at 0 and 1
  count,
  binary,
  angle,
};

namespace detail {

/// Why a value is outside a support and what to do about it; empty if it is inside.
inline std::string_view objection(Support support, double value) {
  if (std::isinf(value)) return "is infinite; correct it or make it missing";
  switch (support) {
    case Support::positive:
      if (value == 0) {
        return "has no density in this family; wrap the family in ZeroInflated, or make zeros "
               "missing";
      }
      [[fallthrough]];
    case Support::positive_or_zero:
      return value < 0 ? "is negative, which this family cannot be; correct it or make it missing"
                       : "";
    case Support::proportion:
      return value <= 0 || value >= 1
                 ? "is not strictly between 0 and 1; rescale it, or choose the inflated beta"
                 : "";
    case Support::unit_interval:
      return value < 0 || value > 1 ? "is not between 0 and 1; rescale it" : "";
    case Support::binary:
      return value != 0 && value != 1 ? "is neither 0 nor 1; recode it" : "";
    case Support::count:
      return value < 0 || value != std::floor(value)
                 ? "is not a count (0, 1, 2, ...); correct it or choose a continuous family"
                 : "";
    case Support::angle:  // 0 to 2 pi is as common as -pi to pi, and either may be rounded
      return std::abs(value) > 2 * pi + 0.01 ? "is not an angle in radians; convert degrees" : "";
    case Support::real:
      break;
  }
  return "";
}

/// The distance from a value to the edge of a continuous support.
inline double room_around(Support support, double value) {
  if (support == Support::angle) return pi;
  if (support == Support::proportion || support == Support::unit_interval)
    return std::min(value, 1 - value);
  return support == Support::real ? infinity : value;
}

/// Whether the density at a value is a probability.
inline bool is_point_mass(Support support, double value) {
  return support == Support::count || support == Support::binary ||
         (support == Support::positive_or_zero && value == 0) ||
         (support == Support::unit_interval && (value == 0 || value == 1));
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
