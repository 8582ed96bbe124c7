#pragma once

#include <pugmark/detail/simd/recursion.hpp>

#include <array>

namespace pugmark::detail {

/// The recursions as compiled for one state count: the only code that depends on it.
struct Recursions {
  template <class P>
  struct Pair {
    void (*forward)(const ChainBlockOf<P>&, const ElementOf<P>* densities, ForwardSumsOf<P>&,
                    double* log_scales);
    void (*backward)(const ChainBlockOf<P>&, const BackwardSumsOf<P>&);
  };
  using Both = std::array<Pair<Pack>, 2>;  ///< with doubles for numbers, and with Packs

  Both scaled{};
  Both log{};
  Both maximum{};
  Pair<FloatPack> scouting{};
  /// A semi-Markov chain lacks this, and a maximum with Packs.
  void (*trace)(const ChainBlock&, Pack& state, Pack* path) = nullptr;

  template <class P = Pack>
  [[nodiscard]] Pair<P> choose(Arithmetic arithmetic, Lanes lanes) const {
    if constexpr (single_precision<P>) {
      return scouting;
    } else {
      if (arithmetic == Arithmetic::maximum) return maximum[lanes.many() ? 1 : 0];
      return (arithmetic == Arithmetic::scaled ? scaled : log)[lanes.many() ? 1 : 0];
    }
  }
};

template <int States, bool Aged = false>
const Recursions& recursions() {
  static constexpr Recursions compiled = [] {
    constexpr auto both = []<Arithmetic Kind, int Count>() {
      using One = Recursion<Semiring<Kind, double>, Count, Aged>;
      using Many = Recursion<Semiring<Kind, Pack>, Count, Aged>;
      return Recursions::Both{{{One::forward, One::backward}, {Many::forward, Many::backward}}};
    };
    Recursions all {
      .scaled = both.template operator()<Arithmetic::scaled, States>(),
      .log = both.template operator()<Arithmetic::log, dynamic_states>()
    };
    all.maximum[0].forward =
        Recursion<Semiring<Arithmetic::maximum, double>, States, Aged>::forward;
    using Scouts = Recursion<Semiring<Arithmetic::scaled, FloatPack>, States, Aged>;
    all.scouting = {Scouts::forward, Scouts::backward};
    if constexpr (!Aged) {
      using Best = Recursion<Semiring<Arithmetic::maximum, Pack>, States>;

      all.maximum[1].forward = Best::forward;
      all.trace = Best::trace;
    }
    return all;
  }();
  return compiled;
}

/// The recursions for a count that is chosen at run time: unrolled up to `Unrolled` states, and
/// looping beyond.
template <int Unrolled = 8>
const Recursions& recursions_for(int states) {
  if constexpr (Unrolled < 2) {
    return recursions<dynamic_states>();
  } else {
    return states == Unrolled ? recursions<Unrolled>() : recursions_for<Unrolled - 1>(states);
  }
}

/// A template only so that it is compiled where it is used.
template <class = void>
const Recursions& semi_markov_recursions() {
  return recursions<dynamic_states, true>();
}

#ifdef PUGMARK_COMPILED
extern template const Recursions& semi_markov_recursions<>();
extern template const Recursions& recursions_for<>(int);
#endif

}  // namespace pugmark::detail
