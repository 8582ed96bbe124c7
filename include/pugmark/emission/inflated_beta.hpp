#pragma once

#include <pugmark/detail/emission/inflated.hpp>
#include <pugmark/emission/beta.hpp>

#include <string>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {
using BetaWithOnes = Inflated<Beta, 1, Support::unit_interval>;
}

/// Proportions that may be exactly 0 or 1. `zero_mass` is the probability of a zero, and
/// `one_share` that of a one among the other values, so that each has its own link.
struct InflatedBeta : detail::Inflated<detail::BetaWithOnes, 0, Support::unit_interval> {
  static constexpr std::string_view name = "inflated_beta";
  explicit InflatedBeta(std::string own = {})
      : Inflated(detail::BetaWithOnes{Beta{std::move(own)}}) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
