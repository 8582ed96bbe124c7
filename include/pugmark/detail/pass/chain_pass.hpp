#pragma once

#include <pugmark/detail/pass/dwell_table.hpp>
#include <pugmark/detail/pass/initial_table.hpp>
#include <pugmark/detail/simd/recursions.hpp>

namespace pugmark::detail {

/// One group's Markov chain. With few classes its matrices are computed once per pass; with a
/// class per row, once per block.
template <class P>
class ChainPassOf {
 public:
  ChainPassOf(const PreparedData& problem, int group, Lanes lanes)
      : transitions(problem.transition_table<P>(group, lanes, capacity(problem, lanes))),
        initials(problem, group, lanes),
        dwells(problem, lanes),
        problem_(&problem),
        emission_(problem.model.parameters().emission) {}

  /// How many matrices are held at a time.
  static Index capacity(const PreparedData& problem, Lanes lanes) {
    return problem.design.per_row ? block_rows(lanes) : problem.design.classes;
  }

  std::unique_ptr<TransitionTableOf<P>> transitions;
  InitialTableOf<P> initials;
  DwellTableOf<P> dwells;

  void load(int set, const Vector& point) {
    transitions->load(set, point);
    initials.load(set, point);
    if (problem_->phases.ages == 0) return;
    problem_->coordinates.emission(point, emission_);
    dwells.load(set, emission_);
    initials.durations = dwells.means;
  }

  void begin(Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    initials.fill(arithmetic);
    dwells.fill(arithmetic);
    if (!problem_->design.per_row) transitions->fill({0, problem_->design.classes}, arithmetic);
  }

  /// Makes a block's matrices ready.
  ChainBlockOf<P> enter(Range block) {
    if (problem_->design.per_row) transitions->fill(block, arithmetic_);
    return {.phases = problem_->phases,
            .rows = block.size,
            .moves = &problem_->design.moves[block.first],
            .first_matrix = transitions->items().first,
            .matrices = transitions->matrices.numbers(),
            .initials = initials.distributions.numbers(),
            .dwells = dwells.tables()};
  }

  /// The probability of going between two states into a row of the block, for the first set; with
  /// dwell times, given that the bout ends.
  [[nodiscard]] double probability(Index row, Index from, Index to) const {
    const std::int32_t move = problem_->design.moves[row];
    if (move < 0) return initials.distributions.at(~move, to, 0);
    return transitions->matrices.at(move - transitions->items().first,
                                    from * problem_->phases.states + to, 0);
  }

  /// Adds the chain's gradient and information. Call it once the counts are complete.
  void add_score(int set, Evaluation& result) {
    transitions->add_score(set, result);
    initials.add_score(set, result);
    dwells.add_score(set, [&](Index state) { return initials.by_duration(state, set); }, result);
  }

 private:
  const PreparedData* problem_;
  Matrix emission_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
};

using ChainPass = ChainPassOf<Pack>;

}  // namespace pugmark::detail
