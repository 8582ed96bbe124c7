#pragma once

#include <pugmark/detail/simd/dual.hpp>
#include <pugmark/detail/terms/formula.hpp>

#include <concepts>
#include <span>
#include <string_view>
#include <type_traits>

// What a chain policy provides. Each move from one state to another has a predictor that is linear
// in some terms, and the chain says how those become probabilities. docs/policies.md shows how to
// write one.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// The terms that each of its predictors is linear in.
template <class C>
concept HasTermPolicy = requires(C chain) { chain.terms; };

/// The short way: one row of the matrix over any number type, which the library differentiates.
template <class C>
concept HasRow =
    requires(const C& chain, std::span<const Dual<0>> predictors, std::span<Dual<0>> next) {
      { C::name } -> std::convertible_to<std::string_view>;
      chain.row(0, predictors, next);
    };

/// The fast way: a Rule, with vector code of its own for blocks of rows.
template <class C>
concept HasRule = requires(const C& chain) { chain.rule(); };

/// A policy may instead add to another, from which it takes all that it does not have itself.
template <class C>
concept HasInner = requires(C chain) { chain.inner; };

/// Optional: not every move to another state has a predictor.
template <class C>
concept ChoosesPredictors = requires(const C& chain) {
  { chain.has_predictor(0, 1, 2) } -> std::convertible_to<bool>;
};

/// Optional: `row` treats all states alike, so a fit may sort them.
template <class C>
concept IsSymmetric = C::symmetric;

/// Optional: every state has the first one's row.
template <class C>
concept IsMemoryless = C::memoryless;

/// Optional: a family for a bout's rows after its first. The matrix applies when a bout ends.
template <class C>
concept HasDwell = requires(C chain) { chain.dwell; };

/// Optional: the column of each row's wait, which its rule's table is given.
template <class C>
concept HasElapsed = requires(C chain) { chain.elapsed; };

/// Optional: how many hidden groups of individuals have coefficients of their own.
template <class C>
concept HasGroups = requires(const C& chain) {
  { chain.groups } -> std::convertible_to<int>;
};

}  // namespace detail

template <class C>
concept ChainPolicy =
    detail::HasInner<C> || (detail::HasTermPolicy<C> && (detail::HasRow<C> || detail::HasRule<C>));

namespace detail {

/// Turns a failed concept into one line that names what is missing.
template <class C>
constexpr bool check_chain() {
  static_assert(HasTermPolicy<C>, "a chain policy needs a member `terms`");
  static_assert(HasRule<C> || requires { C::name; }, "a chain policy needs a static `name`");
  if constexpr (requires { C::name; }) {
    static_assert(HasRule<C> || HasRow<C>,
                  "a chain policy needs a template `row(from, predictors, next)`");
  }
  return ChainPolicy<C>;
}

/// Whether `holds(type)` is true of a chain policy, or of one that it wraps.
template <class C, class Predicate>
constexpr bool in_chain(Predicate holds) {
  if constexpr (HasInner<C>) {
    if (in_chain<decltype(C::inner)>(holds)) return true;
  }
  return holds(std::type_identity<C>{});
}

template <class C>
inline constexpr bool chain_has_dwell =
    in_chain<C>([]<class P>(std::type_identity<P>) { return HasDwell<P>; });

template <class C>
inline constexpr bool chain_has_groups =
    in_chain<C>([]<class P>(std::type_identity<P>) { return HasGroups<P>; });

template <class Policy>
inline constexpr bool is_periodic = HasPeriod<Policy>;

template <class... Policies>
inline constexpr bool is_periodic<Terms<Policies...>> = (is_periodic<Policies> || ...);

template <class C>
inline constexpr bool chain_is_periodic = in_chain<C>([]<class P>(std::type_identity<P>) {
  if constexpr (LooksLikeChain<P> && HasTermPolicy<P>) return is_periodic<decltype(P::terms)>;
  return is_periodic<P>;
});

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
