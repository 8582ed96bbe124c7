#pragma once

#include <pugmark/detail/simd/chain_block.hpp>
#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/simd/semiring.hpp>

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

// The forward and backward recursions, written once for every arithmetic, lane use and state
// count. They see densities and matrices, never a distribution or a formula.

namespace pugmark::detail {

inline constexpr int dynamic_states = 0;
inline constexpr int rescale_interval = 7;  // prime to 24, so every hour of the day gets its turn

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
  static constexpr bool many = !std::is_same_v<T, double>;
  using P = std::conditional_t<many, T, Pack>;
  using Element = ElementOf<P>;
  static constexpr bool bounds_underflow = Ring::scaled && !single_precision<T>;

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
  template <class Number>
  static auto row(Number* table, Index index, int entries) {
    using Entry = std::conditional_t<std::is_const_v<Number>, const T, T>;
    Number* first = table + PackTableOf<P>::row_offset(many, index, entries);
    return [first](int entry) -> Entry& {
      return *reinterpret_cast<Entry*>(first + Index{entry} * width_of<P>);
    };
  }

  /// Turns a row's log densities into densities relative to the largest, which no outlier can make
  /// underflow, and returns the log of that one. Floats take the nearest whole number instead, as
  /// their sums of those are exact.
  static T measure_from_largest(int n, T* densities) {
    T top = at_least(single_precision<T> ? -1e6 : -1e308, densities[0]);
    each(n, [&](int j) { top = j > 0 ? larger(top, densities[j]) : top; });
    if constexpr (single_precision<T>) top = rounded(top);
    each(n, [&](int j) { densities[j] = Ring::from_log(densities[j] - top); });
    return top;
  }

  /// With vectors for numbers it takes log densities, whose exponentials fill the time in which a
  /// row waits for the last. With doubles they are measured from their largest already, and
  /// `log_scales` receives the scale at each rescaling.
  [[gnu::flatten]] static void forward(const ChainBlockOf<P>& input, const Element* densities,
                                       ForwardSumsOf<P>& sums, double* log_scales) {
    constexpr Element fresh_doubt = ForwardSumsOf<P>::fresh_doubt;
    const ChainBlockOf<P> steps = input;
    const int n = States == dynamic_states ? static_cast<int>(steps.phases.states) : States;
    const Phases phases{n, Aged ? steps.phases.ages : 0};
    const Index size = Aged ? phases.size() : n;
    const Within within{phases, reinterpret_cast<const T*>(steps.dwells), nullptr};
    T* record = reinterpret_cast<T*>(steps.history);
    T log_scale = *reinterpret_cast<T*>(&sums.log_scale);
    T doubt = *reinterpret_cast<T*>(&sums.doubt);
    T removed{};
    PerState alpha{};
    PerState predicted{};
    PerState density{};
    each(n, [&](int i) { alpha[i] = record[i]; });
    const auto mass = [&] { return total(n, [&](int i) { return alpha[i]; }); };
    const auto review_doubt = [&](T least) {
      doubt += fresh_doubt;
      doubt = least >= doubt ? T{} : doubt;
    };

    for (Index t = 0, next_rescale = 0; t < steps.rows; ++t) {
      const auto given = row(densities, t, n);
      each(n, [&](int j) { density[j] = given(j); });
      if constexpr (many) removed += measure_from_largest(n, density.data());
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
        if constexpr (bounds_underflow) review_doubt(before);
      }

      if (t == next_rescale) {
        next_rescale += single_precision<T> ? 4 : rescale_interval;
        const T factor = Ring::rescale(mass(), log_scale);
        each(n, [&](int j) { density[j] = Ring::times(density[j], factor); });
        if constexpr (!many) *log_scales++ = log_scale;
        if constexpr (bounds_underflow) {
          // What was lost of one age is covered by the state's other ages, with a further margin.
          const auto held = [&](int j) {
            return Aged ? (predicted[j] + alpha[j]) * 1e-100 : predicted[j];
          };
          T least = held(0);
          each(n, [&](int j) { least = smaller(least, held(j)); });
          review_doubt(least);
          doubt = (doubt + fresh_doubt) * factor;
        }
      }
      each(n, [&](int j) {
        record[size + j] = density[j];
        record[size + n + j] = alpha[j] =
            within.advance(j, record, record + size + n, predicted[j], density[j], move < 0);
      });
      record += size + n;
    }
    *reinterpret_cast<T*>(&sums.removed) += removed;
    *reinterpret_cast<T*>(&sums.log_scale) = log_scale;
    *reinterpret_cast<T*>(&sums.total) = mass();
    *reinterpret_cast<T*>(&sums.doubt) = doubt;
  }

  /// Adds an outer product to a matrix's counts. Under one parameter set, Packs run over states.
  static void count_transitions(int n, const T* before, const PerState& ahead, P* table,
                                Index matrix) {
    using Wide = Semiring<Ring::kind, P>;
    const int packs = many ? n : (n + pack_width - 1) / pack_width;
    const auto across = [&]<int... K>(int c, std::integer_sequence<int, K...>) {
      if constexpr (many) {
        return ahead[c];
      } else {
        return Pack{(c * pack_width + K < n ? ahead[c * pack_width + K] : 0)...};
      }
    };
    P* const counts = table + matrix * n * packs;
    each(n, [&](int i) {
      const P leaving = before[i] - P{};
      each(States == dynamic_states ? packs : n, [&](int c) {
        if (c >= packs) return;
        P& count = counts[i * packs + c];
        count = Wide::plus(
            count, Wide::times(leaving, across(c, std::make_integer_sequence<int, pack_width>{})));
      });
    });
  }

  /// The stored densities carry the forward scaling, so forward times backward is a probability.
  static void backward(const ChainBlockOf<P>& input, const BackwardSumsOf<P>& output) {
    output.row_counts != nullptr ? go_back<true>(input, output) : go_back<false>(input, output);
  }

  template <bool PerRow>
  [[gnu::flatten, gnu::noinline]] static void go_back(const ChainBlockOf<P>& input,
                                                      const BackwardSumsOf<P>& output) {
    const ChainBlockOf<P> steps = input;
    const BackwardSumsOf<P> sums = output;
    const int n = States == dynamic_states ? static_cast<int>(steps.phases.states) : States;
    const Phases phases{n, Aged ? steps.phases.ages : 0};
    const Index size = Aged ? phases.size() : n;
    const Within within{phases, reinterpret_cast<const T*>(steps.dwells),
                        reinterpret_cast<T*>(sums.dwell_sums)};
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
        const T* leaving = record + (Aged ? phases.leaving(0) : 0);
        if constexpr (PerRow) {
          const auto counts = row(sums.row_counts, t, n * n);
          each(n, [&](int i) {
            left[i] = total(n, [&, before = leaving[i]](int j) {
              const T onward = Ring::times(matrix(i * n + j), ahead[j]);
              counts(i * n + j) = Ring::times(before, onward);
              return onward;
            });
          });
        } else {
          totals(n, left, [&](int j, int i) { return Ring::times(matrix(i * n + j), ahead[j]); });
          count_transitions(n, leaving, ahead, sums.transition_sums, move - steps.first_matrix);
        }
      } else {
        const auto initial = row(steps.initials, ~move, n);
        const auto count = row(sums.initial_sums, ~move, n);
        const T before = total(n, [&](int i) { return record[i]; });
        const T after = total(n, [&](int j) { return Ring::times(initial(j), ahead[j]); });
        each(n, [&](int j) {
          count(j) = Ring::plus(count(j), Ring::times(before, ahead[j]));
          left[j] = after;
        });
        for (int k = 0; PerRow && k < n * n; ++k)
          row(sums.row_counts, t, n * n)(k) = broadcast<T>(zero_in(Ring::kind));
      }
      const auto weight = row(sums.weights, t, n);
      each(n, [&](int j) {
        weight(j) =
            within.retreat(j, record, record + size + n, beta, left[j], record[size + j], move < 0);
      });
    }
    each(n, [&](int i) { carried[i] = held[i]; });
  }

  /// Follows the best paths of a vector of stretches back through a block, in which every row has a
  /// matrix. `state` goes from the block's last row to the row before it; `path` gets each row's.
  [[gnu::flatten]] static void trace(const ChainBlock& input, Pack& state, Pack* path) {
    const ChainBlock steps = input;
    const int n = States == dynamic_states ? static_cast<int>(steps.phases.states) : States;
    Pack to = state;
    for (Index t = steps.rows - 1; t >= 0; --t) {
      const Pack* before = reinterpret_cast<const Pack*>(steps.history) + t * 2 * n;
      const auto matrix = row(steps.matrices, steps.moves[t] - steps.first_matrix, n * n);
      Pack from{};
      Pack best = broadcast(-infinity);
      each(n, [&](int i) {
        Pack move = matrix(i * n);
        each(n, [&](int j) { move = to == j ? matrix(i * n + j) : move; });
        const Pack score = before[i] + move;
        from = score > best ? broadcast(i) : from;
        best = larger(score, best);
      });
      path[t] = std::exchange(to, from);
    }
    state = to;
  }
};

}  // namespace pugmark::detail
