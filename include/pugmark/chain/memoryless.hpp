#pragma once

#include <pugmark/detail/chain/softmax_rule.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <memory>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// The next state does not depend on the current one: a finite mixture, whose weights follow the
/// terms. Its one row of logits has state 0 as reference.
template <class TermPolicy = Homogeneous>
struct Memoryless {
  TermPolicy terms;

  explicit Memoryless(TermPolicy given = {}) : terms(std::move(given)) {}

  static auto rule() {
    return std::make_shared<const detail::SoftmaxRule>(
        detail::Rule::Description{.name = "mixture", .memoryless = true});
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
