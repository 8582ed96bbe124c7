#pragma once

#include <pugmark/detail/emission/inflated.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// A positive family with a point mass at zero, as one more parameter: `zero_mass`.
template <Family Positive>
struct ZeroInflated : detail::Inflated<Positive, 0, Support::positive_or_zero> {
  static_assert(Positive::support == Support::positive, "ZeroInflated wraps a positive family");
  explicit ZeroInflated(const Positive& family) : ZeroInflated::Inflated(family) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
