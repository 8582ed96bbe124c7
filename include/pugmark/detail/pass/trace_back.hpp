#pragma once

#include <pugmark/detail/pass/forward.hpp>

#include <span>

namespace pugmark::detail {

/// Walks back through the forward vectors of one sequence and group. At each fork,
/// `choose(count, score)` picks one of `count` ways from their scores, in `Ring`.
template <class Ring, class Choose>
class TraceBack {
 public:
  TraceBack(Forward& forward, Choose choose) : forward_(&forward), choose_(choose) {}

  /// Writes a state for each of the sequence's rows of the Problem.
  [[gnu::flatten]] void operator()(Range sequence, Index group, std::span<int> path) {
    each_block_backward(sequence, Lanes::one_set(), [&](Range block) {
      const ChainBlock steps = forward_->enter(group, block);
      const Index stride = steps.phases.size() + steps.phases.states;
      Place place = place_;
      if (block.end() == sequence.end()) place = any(steps, steps.history + block.size * stride);
      for (Index t = block.size - 1; t >= 0; --t) {
        path[block.first + t] = place.state;
        const double* before = steps.history + t * stride;
        if (steps.moves[t] >= 0) {
          place = place.age == 0 ? source(steps, t, before, place.state)
                                 : younger(steps, before, place);
        } else if (block.first + t > sequence.first) {
          place = any(steps, before);
        }
      }
      place_ = place;
    });
  }

 private:
  struct Place {
    int state = 0;
    int age = 0;
  };

  /// Chooses one of a state's phases, each scored by its forward value times `factor(age)`.
  template <class Factor>
  Place within(const Phases& phases, const double* vector, int state, Factor factor) {
    if (phases.ages == 0) return {state, 0};
    return {state, choose_(static_cast<int>(phases.first_bout()) + 1, [&](int age) {
              return Ring::times(vector[phases.phase(state, age)], factor(age));
            })};
  }

  /// Chooses the state and age in which a track ends.
  Place any(const ChainBlock& steps, const double* vector) {
    const int state =
        choose_(static_cast<int>(steps.phases.states), [&](int i) { return vector[i]; });
    return within(steps.phases, vector, state, [](int) { return one_in(Ring::kind); });
  }

  /// Where a move into `to` came from.
  Place source(const ChainBlock& steps, Index t, const double* before, int to) {
    const Phases& phases = steps.phases;
    const Index n = phases.states;
    const double* into = steps.matrices + Index{to} * pack_width +
                         PackTable::row_offset(false, steps.moves[t] - steps.first_matrix, n * n);
    const double* leaving = before + phases.leaving(0);
    const int from = choose_(static_cast<int>(n), [&](int i) {
      return Ring::times(leaving[i], into[i * n * pack_width]);
    });
    return within(phases, before, from, [&](int age) {
      return steps.dwells[age == phases.first_bout()
                              ? phases.entry(from, Phases::first_ends,
                                             static_cast<Index>(before[phases.clock()]))
                              : phases.entry(from, Phases::ends, age)];
    });
  }

  /// Where the current bout was a row earlier.
  Place younger(const ChainBlock& steps, const double* before, Place place) {
    const Phases& phases = steps.phases;
    if (place.age == phases.first_bout()) return place;
    const int age = place.age - 1;
    if (place.age < phases.ages - 1) return {place.state, age};
    return {place.state, age + choose_(2, [&](int k) {
                           return Ring::times(
                               before[phases.phase(place.state, age + k)],
                               steps.dwells[phases.entry(place.state, Phases::goes_on, age + k)]);
                         })};
  }

  Forward* forward_;
  Choose choose_;
  Place place_;
};

template <Arithmetic Kind, class Choose>
void trace_back(Forward& forward, Range sequence, Index group, std::span<int> path, Choose choose) {
  TraceBack<Semiring<Kind, double>, Choose>{forward, choose}(sequence, group, path);
}

}  // namespace pugmark::detail
