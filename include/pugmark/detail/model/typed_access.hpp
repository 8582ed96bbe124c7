#pragma once

#include <pugmark/chain/policy.hpp>
#include <pugmark/emission/joint.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>

// What Hmm needs to find a family and its parameters at compile time.

namespace pugmark::detail {

/// A string literal as a template argument.
template <std::size_t Size>
struct Literal {
  std::array<char, Size> letters{};

  // NOLINTNEXTLINE(*-explicit-*, *-avoid-c-arrays): what lets `get<0, "mean">` be written
  constexpr Literal(const char (&text)[Size]) { std::copy_n(text, Size, letters.begin()); }

  [[nodiscard]] constexpr std::string_view view() const { return {letters.data(), Size - 1}; }
};

/// References to an emission policy's families, one for each of its streams.
template <class Emission>
auto families_of(const Emission& emission) {
  static_assert(!std::same_as<Emission, Streams>,
                "streams that are chosen at run time have no types; use get(column, parameter)");
  if constexpr (requires { emission.parts; }) {
    return std::apply([](const auto&... part) { return std::tuple_cat(families_of(part)...); },
                      emission.parts);
  } else if constexpr (requires {
                         emission.family;
                         emission.unit;
                       }) {
    return families_of(emission.family);
  } else {
    return std::tie(emission);
  }
}

/// A reference to a chain policy's family of dwell times, if it has one.
template <class Chain>
auto dwell_family_of(const Chain& chain) {
  if constexpr (!chain_has_dwell<Chain>) {
    return std::tuple{};
  } else if constexpr (HasDwell<Chain>) {
    return families_of(chain.dwell);
  } else {
    return dwell_family_of(chain.inner);
  }
}

/// Stops the compilation unless a family has a parameter of this name.
template <class F, Literal Name>
constexpr void check_parameter() {
  static_assert(DescribedFamily<F>,
                "this family's parameters depend on its data; use get(column, parameter)");
  if constexpr (DescribedFamily<F>) {
    static_assert(std::ranges::count(F::parameters, Name.view(), &Parameter::name) == 1,
                  "the family has no parameter of this name");
  }
}

}  // namespace pugmark::detail
