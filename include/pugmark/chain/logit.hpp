#pragma once

#include <pugmark/detail/chain/softmax_rule.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <memory>

namespace pugmark::inline PUGMARK_ISA {

/// Each row of the matrix is a multinomial logit, with staying as the reference. Terms that are
/// given without a chain get this one.
template <class TermPolicy = Homogeneous>
struct Logit {
  TermPolicy terms{};

  static auto rule() {
    return std::make_shared<const detail::SoftmaxRule>(detail::Rule::Description{});
  }
};

template <class TermPolicy>
Logit(TermPolicy) -> Logit<TermPolicy>;

}  // namespace pugmark::inline PUGMARK_ISA
