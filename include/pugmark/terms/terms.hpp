#pragma once

#include <pugmark/terms/policy.hpp>

#include <tuple>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// The sum of several policies' terms, such as a daily cycle plus temperature.
template <class... Policies>
struct Terms {
  std::tuple<Policies...> policies;
  explicit Terms(Policies... given) : policies(std::move(given)...) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
