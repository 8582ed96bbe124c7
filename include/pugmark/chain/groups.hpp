#pragma once

#include <pugmark/chain/policy.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// Each individual belongs to one of some hidden groups, and each group has the inner chain with
/// coefficients of its own: discrete random effects.
template <class Inner = Homogeneous>
struct Groups {
  static_assert(!detail::chain_has_groups<Inner>, "a chain can have groups only once");

  int groups;
  Inner inner;

  explicit Groups(int count, Inner chain = {}) : groups(count), inner(std::move(chain)) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
