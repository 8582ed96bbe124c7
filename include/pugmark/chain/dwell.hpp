#pragma once

#include <pugmark/chain/policy.hpp>
#include <pugmark/detail/chain/softmax_rule.hpp>
#include <pugmark/emission/family.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <algorithm>
#include <memory>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// A softmax over the other states. Staying is no choice, so it cannot be the reference.
class LeavingRule final : public SoftmaxRule {
 public:
  LeavingRule() : SoftmaxRule({}, impossible_logit) {}

  [[nodiscard]] double predictor_of(const Numbers& probabilities, Index /*from*/,
                                    Index to) const override {
    return std::log(probabilities[to]);
  }

  /// The first state that can always follow.
  [[nodiscard]] Index reference(const Matrix& logits, Index states, Index from) const override {
    for (Index to = 0; to < states; ++to) {
      if (to != from && std::ranges::none_of(column_of(logits, from * states + to), is_impossible))
        return to;
    }
    throw InputError("with dwell times, state ", from + 1, " needs a state to go to; forbid less");
  }

  void standardise(Matrix& logits, Index states, Index intercepts) const override {
    for (Index from = 0; from < states; ++from) {
      rebase(logits, states, from, reference(logits, states, from));
      for (Index to = 0; to < states; ++to) {
        // The diagonal is not used, nor are the other terms of a forbidden transition.
        const Slice own = column_of(logits, from * states + to);
        const bool forbidden = is_impossible(largest({own.data(), intercepts}));
        if (to == from || forbidden)
          std::fill(own.begin() + (to == from ? 0 : intercepts), own.end(), 0);
      }
    }
  }
};

}  // namespace detail

/// A semi-Markov chain: a bout lasts one row plus a count from a family, whose column is only a
/// name for its parameters. A multinomial logit in the terms then says which other state comes
/// next.
template <class Counts, class TermPolicy = Homogeneous>
struct Dwell {
  Counts dwell;
  TermPolicy terms;

  explicit Dwell(Counts counts, TermPolicy given = {})
      : dwell(std::move(counts)), terms(std::move(given)) {
    if constexpr (Family<Counts>) {
      static_assert(Counts::support == Support::count && !detail::HasTrials<Counts>,
                    "dwell times need a family of unbounded counts, such as Poisson");
    }
  }

  static auto rule() { return std::make_shared<const detail::LeavingRule>(); }
};

}  // namespace pugmark::inline PUGMARK_ISA
