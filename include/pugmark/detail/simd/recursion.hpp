#pragma once

#include <pugmark/detail/simd/bouts.hpp>
#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/simd/semiring.hpp>

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

// The forward and backward recursions, written once for every arithmetic, lane use and state
// count. They see densities and matrices, never a distribution or a formula.

namespace pugmark::detail {

inline constexpr int max_states = 64;
inline constexpr int dynamic_states = 0;
inline constexpr int rescale_interval = 7;  // prime to 24, so every hour of the day gets its turn

/// The input of a recursion over one block of rows. Tables are laid out as PackTables.
struct ChainBlock {
  Phases phases;
  Index rows = 0;
  /// Per row, the matrix that leads into it; on a track's first row, ~(its initial distribution).
  const std::int32_t* moves = nullptr;
  Index first_matrix = 0;  ///< the number of the first one in `matrices`
  const double* matrices = nullptr;
  const double* initials = nullptr;
  const double* dwells = nullptr;  ///< the tables of Phases
  /// Per row and set: the forward vector before the row, then the row's rescaled densities.
  double* history = nullptr;
};

struct ForwardSums {
  /// What can underflow between two rescalings, times a margin of more than 1e20.
  static constexpr double fresh_doubt = 1e-280;

  Pack log_scale{};  ///< the log of all that rescaling has removed
  Pack total{};      ///< of the last forward vector
  /// A bound on what scaled arithmetic has lost to underflow. Rescaling enlarges it. It is settled
  /// at a row where every state's probability exceeds it, as the loss is then below rounding.
  Pack doubt{};

  [[nodiscard]] bool exact(int set) const { return total[set] >= doubt[set] + fresh_doubt; }
};

struct BackwardSums {
  double* backward = nullptr;  ///< the backward vector, carried from block to block
  double* weights = nullptr;   ///< receives the smoothed probabilities
  /// Expected transitions and first states, each yet to be multiplied by its probability.
  /// The rows of a matrix of counts each fill whole Packs.
  Pack* transition_counts = nullptr;
  double* initial_counts = nullptr;
  double* dwell_counts = nullptr;
};

/// The states of an ordinary chain have nothing within them: all of a state may leave at any row.
template <class Ring>
struct NoBouts {
  using T = typename Ring::Number;

  NoBouts(Phases /*phases*/, const T* /*tables*/, T* /*counts*/) {}

  static T advance(int /*j*/, const T* /*before*/, T* /*after*/, T entering, T density,
                   bool /*start*/) {
    return Ring::times(entering, density);
  }
  static T entered(int j, const T* backward, bool /*start*/) { return backward[j]; }
  static T retreat(int j, const T* /*before*/, const T* after, T* backward, T left, T /*density*/,
                   bool /*start*/) {
    return Ring::times(after[j], std::exchange(backward[j], left));
  }
};

template <class Ring, int States, bool Aged = false>
struct Recursion {
  using Within = std::conditional_t<Aged, Bouts<Ring>, NoBouts<Ring>>;
  using T = typename Ring::Number;
  using PerState = std::array<T, States == dynamic_states ? max_states : States>;
  static constexpr bool many = std::is_same_v<T, Pack>;

  template <class Body>
  static void each(int states, Body body) {
    if constexpr (States == dynamic_states) {
      for (int i = 0; i < states; ++i) body(i);
    } else {
      [&]<int... I>(std::integer_sequence<int, I...>) {
        (body(I), ...);
      }(std::make_integer_sequence<int, States>{});
    }
  }

  /// Sums the even and the odd terms apart, which halves the chain of dependent operations.
  template <class Term>
  static T total(int states, Term term) {
    T even = term(0);
    if (states == 1) return even;
    T odd = term(1);
    each(states, [&](int i) {
      if (i >= 2) (i % 2 == 0 ? even : odd) = Ring::plus(i % 2 == 0 ? even : odd, term(i));
    });
    return Ring::plus(even, odd);
  }

  /// Sets each `result[j]` to the sum over i of `term(i, j)`. Loops that are not unrolled take four
  /// sums at a time, so that each operation need not wait for the last.
  template <class Term>
  static void totals(int n, PerState& result, Term term) {
    int j = 0;
    for (; States == dynamic_states && Ring::kind != Arithmetic::log && j + 4 <= n; j += 4) {
      std::array<T, 8> sums{term(0, j), term(0, j + 1), term(0, j + 2), term(0, j + 3),
                            term(1, j), term(1, j + 1), term(1, j + 2), term(1, j + 3)};
      const auto add = [&](int i, int half) {
#pragma GCC unroll 4
        for (int k = 0; k < 4; ++k) sums[half + k] = Ring::plus(sums[half + k], term(i, j + k));
      };
      for (int i = 3; i < n; i += 2) {
        add(i - 1, 0);
        add(i, 4);
      }
      if (n % 2 == 1) add(n - 1, 0);
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) result[j + k] = Ring::plus(sums[k], sums[4 + k]);
    }
    each(n - j, [&](int k) { result[j + k] = total(n, [&](int i) { return term(i, j + k); }); });
  }

  /// The entries of one row of a PackTable.
  template <class Double>
  static auto row(Double* table, Index index, int entries) {
    using Entry = std::conditional_t<std::is_const_v<Double>, const T, T>;
    Double* first = table + PackTable::row_offset(many, index, entries);
    return [first](int entry) -> Entry& {
      return *reinterpret_cast<Entry*>(first + Index{entry} * pack_width);
    };
  }

  [[gnu::flatten]] static void forward(const ChainBlock& input, const double* densities,
                                       ForwardSums& sums, double* log_scales) {
    const ChainBlock steps = input;
    const int n = States == dynamic_states ? static_cast<int>(steps.phases.states) : States;
    const Phases phases{n, Aged ? steps.phases.ages : 0};
    const Index size = Aged ? phases.size() : n;
    const Within within{phases, reinterpret_cast<const T*>(steps.dwells), nullptr};
    T* record = reinterpret_cast<T*>(steps.history);
    T log_scale = *reinterpret_cast<T*>(&sums.log_scale);
    T doubt = *reinterpret_cast<T*>(&sums.doubt);
    PerState alpha{};
    PerState predicted{};
    PerState density{};
    each(n, [&](int i) { alpha[i] = record[i]; });
    const auto mass = [&] { return total(n, [&](int i) { return alpha[i]; }); };
    const auto review_doubt = [&](T least) {
      doubt += ForwardSums::fresh_doubt;
      doubt = least >= doubt ? T{} : doubt;
    };
    T* next_log_scale = reinterpret_cast<T*>(log_scales);

    for (Index t = 0, next_rescale = 0; t < steps.rows; ++t) {
      const std::int32_t move = steps.moves[t];
      if (move >= 0) [[likely]] {
        const auto matrix = row(steps.matrices, move - steps.first_matrix, n * n);
        const T* leaving = Aged ? record + phases.leaving(0) : alpha.data();
        totals(n, predicted,
               [&](int i, int j) { return Ring::times(leaving[i], matrix(i * n + j)); });
      } else {
        const auto initial = row(steps.initials, ~move, n);
        const T before = mass();
        each(n, [&](int j) { predicted[j] = Ring::times(before, initial(j)); });
        review_doubt(before);
      }
      const auto given = row(densities, t, n);
      each(n, [&](int j) { density[j] = given(j); });
      if (t == next_rescale) {
        next_rescale += rescale_interval;
        const T factor = Ring::rescale(mass(), log_scale);
        each(n, [&](int j) { density[j] = Ring::times(density[j], factor); });
        *next_log_scale++ = log_scale;
        if constexpr (Ring::scaled) {
          // What was lost of one age is covered by the state's other ages, with a further margin.
          const auto held = [&](int j) {
            return Aged ? (predicted[j] + alpha[j]) * 1e-100 : predicted[j];
          };
          T least = held(0);
          each(n, [&](int j) { least = smaller(least, held(j)); });
          review_doubt(least);
          doubt = (doubt + ForwardSums::fresh_doubt) * factor;
        }
      }
      each(n, [&](int j) {
        record[size + j] = density[j];
        record[size + n + j] = alpha[j] =
            within.advance(j, record, record + size + n, predicted[j], density[j], move < 0);
      });
      record += size + n;
    }
    *reinterpret_cast<T*>(&sums.log_scale) = log_scale;
    *reinterpret_cast<T*>(&sums.total) = mass();
    *reinterpret_cast<T*>(&sums.doubt) = doubt;
  }

  /// Adds an outer product to a matrix's counts. Under one parameter set, Packs run over states.
  static void count_transitions(int n, const T* before, const PerState& ahead, Pack* table,
                                Index matrix) {
    using Wide = Semiring<Ring::kind, Pack>;
    const int packs = many ? n : (n + pack_width - 1) / pack_width;
    Pack* const counts = table + matrix * n * packs;
    each(n, [&](int c) {
      if (c >= packs) return;
      const Pack across = [&]<int... K>(std::integer_sequence<int, K...>) {
        if constexpr (many) {
          return ahead[c];
        } else {
          return Pack{(c * pack_width + K < n ? ahead[c * pack_width + K] : 0)...};
        }
      }(std::make_integer_sequence<int, pack_width>{});
      each(n, [&](int i) {
        Pack& count = counts[i * packs + c];
        count = Wide::plus(count, Wide::times(before[i] - Pack{}, across));
      });
    });
  }

  /// The stored densities carry the forward scaling, so forward times backward is a probability.
  [[gnu::flatten]] static void backward(const ChainBlock& input, const BackwardSums& output) {
    const ChainBlock steps = input;
    const BackwardSums sums = output;
    const int n = States == dynamic_states ? static_cast<int>(steps.phases.states) : States;
    const Phases phases{n, Aged ? steps.phases.ages : 0};
    const Index size = Aged ? phases.size() : n;
    const Within within{phases, reinterpret_cast<const T*>(steps.dwells),
                        reinterpret_cast<T*>(sums.dwell_counts)};
    T* const carried = reinterpret_cast<T*>(sums.backward);
    PerState held{};  // in registers
    PerState ahead{};
    PerState left{};
    each(n, [&](int i) { held[i] = carried[i]; });
    T* const beta = Aged ? carried : held.data();

    for (Index t = steps.rows - 1; t >= 0; --t) {
      const T* record = reinterpret_cast<const T*>(steps.history) + t * (size + n);
      const std::int32_t move = steps.moves[t];
      each(n, [&](int j) {
        ahead[j] = Ring::times(record[size + j], within.entered(j, beta, move < 0));
      });
      if (move >= 0) [[likely]] {
        const auto matrix = row(steps.matrices, move - steps.first_matrix, n * n);
        totals(n, left, [&](int j, int i) { return Ring::times(matrix(i * n + j), ahead[j]); });
        count_transitions(n, record + (Aged ? phases.leaving(0) : 0), ahead, sums.transition_counts,
                          move - steps.first_matrix);
      } else {
        const auto initial = row(steps.initials, ~move, n);
        const auto count = row(sums.initial_counts, ~move, n);
        const T before = total(n, [&](int i) { return record[i]; });
        const T after = total(n, [&](int j) { return Ring::times(initial(j), ahead[j]); });
        each(n, [&](int j) {
          count(j) = Ring::plus(count(j), Ring::times(before, ahead[j]));
          left[j] = after;
        });
      }
      const auto weight = row(sums.weights, t, n);
      each(n, [&](int j) {
        weight(j) =
            within.retreat(j, record, record + size + n, beta, left[j], record[size + j], move < 0);
      });
    }
    each(n, [&](int i) { carried[i] = held[i]; });
  }
};

/// The recursions as compiled for one state count: the only code that depends on it.
struct Recursions {
  struct Pair {
    void (*forward)(const ChainBlock&, const double* densities, ForwardSums&, double* log_scales);
    void (*backward)(const ChainBlock&, const BackwardSums&);
  };
  std::array<Pair, 2> scaled;  ///< for one parameter set, and for many
  std::array<Pair, 2> log;
  Pair maximum;

  [[nodiscard]] Pair choose(Arithmetic arithmetic, Lanes lanes) const {
    if (arithmetic == Arithmetic::maximum) return maximum;
    return (arithmetic == Arithmetic::scaled ? scaled : log)[lanes.many() ? 1 : 0];
  }
};

template <int States, bool Aged = false>
const Recursions& recursions() {
  constexpr auto both = []<Arithmetic Kind, int Count>() {
    using One = detail::Recursion<Semiring<Kind, double>, Count, Aged>;
    using Many = detail::Recursion<Semiring<Kind, Pack>, Count, Aged>;
    return std::array<Recursions::Pair, 2>{
        {{One::forward, One::backward}, {Many::forward, Many::backward}}};
  };
  static constexpr Recursions compiled {
    .scaled = both.template operator()<Arithmetic::scaled, States>(),
    .log = both.template operator()<Arithmetic::log, dynamic_states>(),
    .maximum = {detail::Recursion<Semiring<Arithmetic::maximum, double>, States, Aged>::forward,
                nullptr}
  };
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
