#pragma once

#include <pugmark/inference/initial_table.hpp>
#include <pugmark/inference/transition_table.hpp>
#include <pugmark/numeric/recursion.hpp>

#include <algorithm>

namespace pugmark {

/// Rows per block: enough to hide a virtual call, few enough to stay in the first-level cache.
inline Index block_rows(Lanes lanes) { return lanes.many() ? 64 : 256; }

template <class Visit>
void each_block(Range rows, Lanes lanes, Visit visit) {
  const Index size = block_rows(lanes);
  for (Index first = rows.first; first < rows.end(); first += size) {
    visit(Range{first, std::min(size, rows.end() - first)});
  }
}

template <class Visit>
void each_block_backward(Range rows, Lanes lanes, Visit visit) {
  const Index size = block_rows(lanes);
  for (Index first = rows.first + (rows.size - 1) / size * size; first >= rows.first;
       first -= size) {
    visit(Range{first, std::min(size, rows.end() - first)});
  }
}

/// One group's Markov chain. With few classes its matrices are computed once per pass; with a
/// class per row, once per block.
class Chain {
 public:
  Chain(const Problem& problem, int group, Lanes lanes)
      : transitions(problem, group, lanes, capacity(problem, lanes)),
        initials(problem, group, lanes),
        design_(&problem.design),
        states_(problem.model.states()) {}

  /// How many matrices are held at a time.
  static Index capacity(const Problem& problem, Lanes lanes) {
    return problem.design.per_row ? block_rows(lanes) : problem.design.classes;
  }

  TransitionTable transitions;
  InitialTable initials;

  void load(int set, const Vector& point) {
    transitions.load(set, point);
    initials.load(set, point);
  }

  void begin(Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    initials.fill(arithmetic);
    if (!design_->per_row) transitions.fill({0, design_->classes}, arithmetic);
  }

  /// Makes a block's matrices ready.
  Steps enter(Range block) {
    if (design_->per_row) transitions.fill(block, arithmetic_);
    return {.states = states_,
            .rows = block.size,
            .moves = &design_->moves[block.first],
            .first_matrix = transitions.items().first,
            .matrices = transitions.matrices.numbers(),
            .initials = initials.distributions.numbers()};
  }

  /// The probability of going between two states into a row of the block, for the first set.
  [[nodiscard]] double probability(Index row, Index from, Index to) const {
    const std::int32_t move = design_->moves[row];
    if (move < 0) return initials.distributions.at(~move, to, 0);
    return transitions.matrices.at(move - transitions.items().first, from * states_ + to, 0);
  }

 private:
  const Design* design_;
  int states_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
};

}  // namespace pugmark
