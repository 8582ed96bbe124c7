#pragma once

#include <pugmark/detail/simd/semiring.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace pugmark::detail {

/// A semi-Markov chain is a Markov chain over each state's phases: the age of the current bout,
/// from 0, or the track's first bout, whose age is unknown. The last age stands for all later ones.
/// This says where such a chain's numbers are, counted in numbers of one parameter set.
struct Phases {
  /// A state's tables: the probability that a bout ends or goes on after each age, then the same
  /// for a first bout by the rows since the track began.
  enum Table : std::uint8_t { ends, goes_on, first_ends, first_goes_on, tables };

  static constexpr Index age_step = 8;  // fills the widest Pack

  Index states = 0;
  Index ages = 0;  ///< a multiple of age_step; 0 for an ordinary chain, with one phase per state

  /// A forward vector opens with each state's total. Then, if there are ages, come each state's
  /// share that leaves at the next row, the rows since the track began, and the phases.
  [[nodiscard]] Index size() const { return ages == 0 ? states : phase(states, 0); }
  [[nodiscard]] Index leaving(Index state) const { return ages == 0 ? state : states + state; }
  [[nodiscard]] Index clock() const { return 2 * states; }

  [[nodiscard]] Index phase(Index state, Index age) const {
    return clock() + 1 + state * (ages + 1) + age;
  }
  [[nodiscard]] Index first_bout() const { return ages; }

  [[nodiscard]] Index entry(Index state, Table table, Index age) const {
    return (state * tables + table) * (ages + 1) + age;
  }
  [[nodiscard]] Index entries() const { return ages == 0 ? 0 : entry(states, ends, 0); }
};

/// What happens within the states of a semi-Markov chain, between the moves that the recursion
/// makes from state to state. The cost is linear in the ages, which fill the Packs if one parameter
/// set leaves them free.
template <class Ring>
struct Bouts {
  using T = typename Ring::Number;
  using P = std::conditional_t<single_precision<T>, T, Pack>;
  using Wide = Semiring<Ring::kind, P>;
  static constexpr Index step = sizeof(P) / sizeof(T);

  Phases phases;
  const T* tables;
  T* counts;
  [[no_unique_address]] FlushToZero guard{};

  /// Moves state j on by a row, in which `entering` begins a bout. Returns the state's total.
  T advance(int j, const T* before, T* after, T entering, T density, bool start) const {
    const T* old = before + phases.phase(j, 0);
    T* const own = after + phases.phase(j, 0);
    const Index ages = phases.ages;
    const T* ends = table(j, Phases::ends);
    const T* goes_on = table(j, Phases::goes_on);
    const Index clock = start ? 0 : std::min(rows_since(before) + 1, ages - 1);
    after[phases.clock()] = broadcast<T>(static_cast<double>(clock));
    P total = broadcast<P>(zero_in(Ring::kind));
    P leaving = total;
    const T fresh = Ring::times(entering, density);
    const P nothing = total;
    P younger = start ? nothing : fresh - P{};
    for (Index age = 0; age < ages; age += step) {
      const P older =
          start ? nothing
                : Wide::times(Wide::times(load(old + age), load(goes_on + age)), density - P{});
      P next = window<step - 1>(std::exchange(younger, older), older);
      if (age + step == ages)
        next = Wide::plus(next, window<1>(nothing, window<step - 1>(older, nothing)));
      store(own + age, next);
      total = Wide::plus(total, next);
      leaving = Wide::plus(leaving, Wide::times(next, load(ends + age)));
    }
    const T first = own[phases.first_bout()] =
        start ? fresh
              : Ring::times(Ring::times(old[phases.first_bout()], density),
                            table(j, Phases::first_goes_on)[rows_since(before)]);
    after[phases.leaving(j)] =
        Ring::plus(fold(leaving), Ring::times(first, table(j, Phases::first_ends)[clock]));
    return Ring::plus(fold(total), first);
  }

  /// The backward value of the phase in which a row enters state j.
  T entered(int j, const T* backward, bool start) const {
    return backward[phases.phase(j, start ? phases.first_bout() : 0)];
  }

  /// Takes state j's backward values back over a row, where `left` is that of leaving the state,
  /// and counts its bouts' ends and continuations. Returns the state's smoothed probability.
  T retreat(int j, const T* before, const T* after, T* backward, T left, T density,
            bool start) const {
    const Index ages = phases.ages;
    const Index first = phases.first_bout();
    T* const own = backward + phases.phase(j, 0);
    const T entering =
        Ring::times(after[phases.phase(j, start ? first : 0)], entered(j, backward, start));
    if (start) {
      std::fill_n(own, first + 1, left);
      return entering;
    }
    const T* old = before + phases.phase(j, 0);
    const T* ends = table(j, Phases::ends);
    const T* goes_on = table(j, Phases::goes_on);
    T* const ended = counts + phases.entry(j, Phases::ends, 0);
    T* const went_on = counts + phases.entry(j, Phases::goes_on, 0);
    const P oldest = own[ages - 1] - P{};
    P staying = broadcast<P>(zero_in(Ring::kind));
    for (Index age = 0; age < ages; age += step) {
      const P mass = load(old + age);
      const P ahead = Wide::times(
          window<1>(load(own + age), age + step == ages ? oldest : load(own + age + step)),
          density - P{});
      const P stay = Wide::times(load(goes_on + age), ahead);
      store(own + age, Wide::plus(stay, Wide::times(load(ends + age), left - P{})));
      store(ended + age, Wide::plus(load(ended + age), Wide::times(mass, left - P{})));
      store(went_on + age, Wide::plus(load(went_on + age), Wide::times(mass, ahead)));
      staying = Wide::plus(staying, Wide::times(mass, stay));
    }
    const Index clock = rows_since(before);
    const T ahead = Ring::times(own[first], density);
    const T stay = Ring::times(table(j, Phases::first_goes_on)[clock], ahead);
    own[first] = Ring::plus(stay, Ring::times(table(j, Phases::first_ends)[clock], left));
    const auto count = [&](Phases::Table which, T value) {
      T& sum = counts[phases.entry(j, which, clock)];
      sum = Ring::plus(sum, Ring::times(old[first], value));
    };
    count(Phases::first_ends, left);
    count(Phases::first_goes_on, ahead);
    return Ring::plus(Ring::plus(fold(staying), entering), Ring::times(old[first], stay));
  }

 private:
  [[nodiscard]] const T* table(int j, Phases::Table which) const {
    return tables + phases.entry(j, which, 0);
  }
  [[nodiscard]] Index rows_since(const T* vector) const {
    return static_cast<Index>(*reinterpret_cast<const ElementOf<T>*>(vector + phases.clock()));
  }
  static P load(const T* numbers) {
    P pack;
    std::memcpy(&pack, numbers, sizeof pack);
    return pack;
  }
  static void store(T* numbers, P pack) { std::memcpy(numbers, &pack, sizeof pack); }

  /// A pack of ages that starts `First` ages into `a`, and runs on into `b`.
  template <Index First>
  static P window(P a, P b) {
    return [&]<int... K>(std::integer_sequence<int, K...>) {
      return __builtin_shufflevector(a, b, (K + First * width_of<P> / step)...);
    }(std::make_integer_sequence<int, width_of<P>>{});
  }

  /// The sum over a pack's ages.
  template <Index Count = step>
  static T fold(P pack) {
    if constexpr (Count > 1) {
      return fold<Count / 2>(Wide::plus(pack, window<Count / 2>(pack, pack)));
    } else if constexpr (step > 1) {
      return pack[0];
    } else {
      return pack;
    }
  }
};

}  // namespace pugmark::detail
