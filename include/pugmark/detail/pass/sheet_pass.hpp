#pragma once

#include <pugmark/detail/pass/densities.hpp>
#include <pugmark/detail/pass/expectations.hpp>
#include <pugmark/detail/pass/initial_table.hpp>
#include <pugmark/detail/pass/joins.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace pugmark::detail {

/// One thread's passes over the sheets of a Weave. Densities and matrices see consecutive rows
/// under one parameter set; the recursions see each element of a Pack as a chain of its own.
class SheetPass {
 public:
  SheetPass(const PreparedData& problem, const Weave& weave, Joins& joins)
      : problem_(&problem),
        weave_(&weave),
        joins_(&joins),
        states_(problem.model.states()),
        emission_(problem.model.parameters().emission),
        densities_(problem.model, *weave.observations, lanes),
        transitions_(problem.transition_table(
            0, lanes, most([](const Sheet& one) { return one.items.size; }), &weave.design)),
        initials_(problem, 0, lanes),
        table_(lanes, longest_block, states_),
        history_(states_ * (1 + 2 * most([](const Sheet& one) {
                                  return (one.lead_out.end() - one.lead_in.first) / pack_width;
                                }))),
        vector_(states_) {}

  void begin(const Vector& point, Arithmetic arithmetic, Information information) {
    arithmetic_ = arithmetic;
    information_ = information;
    problem_->coordinates.emission(point, emission_);
    densities_.load(0, emission_);
    densities_.begin();
    densities_.clear_sums(information);
    transitions_->load(0, point);
    transitions_->clear_score();
    initials_.load(0, point);
    initials_.fill(arithmetic);
    initials_.counts.fill(problem_->design.starts, 0);
  }

  /// A sheet's share of the log-likelihood, or of the best path's log density. NaN if something
  /// underflowed that may matter.
  double forward(Index number) {
    number_ = number;

    fill_matrices();
    std::fill_n(history_.packs(), states_, broadcast(one_in(arithmetic_)));
    if (joins_->guessing) advance(sheet().lead_in, {});
    Pack* const first = before(sheet().body.first);
    if (joins_->guessing) normalise(first, first);
    joins_->assume(Joins::start, number_, first, states_);
    const ForwardSums sums = advance(sheet().body, {.doubt = broadcast(inherited_doubt)});
    normalise(before(sheet().body.end()), vector_.data());
    joins_->report(Joins::start, number_, vector_.data(), states_);
    if (arithmetic_ != Arithmetic::scaled) return sum(sums.removed + sums.log_scale + sums.total);
    const Pack value = sums.removed + sums.log_scale + log(sums.total);
    const auto exact = sums.doubt + ForwardSums::fresh_doubt <= inherited_doubt * sums.total;
    return sum(exact ? value : broadcast(not_a_number));
  }

  /// Adds the statistics and counts of the sheet that forward() has just run.
  void backward(Expectations* expected) {
    const bool per_row = problem_->design.per_row;
    if (joins_->guessing) {
      advance(sheet().lead_out, {});
      std::ranges::fill(vector_, broadcast(1));
      each_block_backward(sheet().lead_out, lanes, [&](Range block) { retreat(block); });
      normalise(vector_.data(), vector_.data());
    }
    joins_->assume(Joins::finish, number_, vector_.data(), states_);
    const Pack* const last = before(sheet().body.end());
    const Pack total = sum_over(states_, [&](Index j) { return last[j] * vector_[j]; });
    for (Pack& entry : vector_) entry /= total;

    if (!per_row) transitions_->clear_counts(Arithmetic::scaled);
    each_block_backward(sheet().body, lanes, [&](Range block) {
      retreat(block);
      if (per_row) score_transitions(block, expected);  // each row is its own item
      densities_.add_statistics(block, table_);
      if (expected != nullptr && expected->weights.rows() > 0)
        copy_weights(block, expected->weights);
    });
    if (!per_row) {
      sums_to_counts(transitions_->counts, transitions_->matrices, sheet().items.size, arithmetic_);
      score_transitions(sheet().items, expected);
    }
    normalise(vector_.data(), vector_.data());
    joins_->report(Joins::finish, number_, vector_.data(), states_);
  }

  /// Adds the gradient and information of the sheets since begin().
  void finish(Evaluation& result, Expectations* expected) {
    initials_.accumulate();
    transitions_->add_score(0, result);
    initials_.add_score(0, result);
    densities_.finish();
    densities_.add_score(problem_->coordinates, 0, result);
    if (expected == nullptr) return;
    copy_counts(initials_.counts, {0, problem_->design.starts}, 0, expected->first_states[0]);
    densities_.copy_statistics(0, expected->statistics);
    expected->groups.setOnes();
  }

  /// Writes the best path through the sheet that forward() has just run.
  void trace(std::span<int> path) {
    const auto follow = problem_->model.recursions().trace;
    Pack state{};
    if (joins_->guessing) {
      const Pack best = advance(sheet().lead_out, {}).total;
      for (int j = states_ - 1; j >= 0; --j)
        state = before(sheet().lead_out.end())[j] == best ? broadcast(j) : state;
      each_block_backward(sheet().lead_out, lanes,
                          [&](Range block) { follow(steps(block), state, table_.pack(0)); });
    }
    joins_->assume(Joins::finish, number_, &state, 1);
    each_block_backward(sheet().body, lanes, [&](Range block) {
      follow(steps(block), state, table_.pack(0));
      const double* states = table_.numbers();
      for (const std::int32_t row : std::span{weave_->rows}.subspan(block.first, block.size)) {
        if (row >= 0) path[row] = static_cast<int>(*states);
        ++states;
      }
    });
    joins_->report(Joins::finish, number_, &state, 1);
  }

 private:
  using Sheet = Weave::Sheet;
  static constexpr Lanes lanes = Lanes::one_set();
  /// The most doubt that a stretch may hand to the next, which starts with that much.
  static constexpr double inherited_doubt = 1e-200;

  template <class Size>
  [[nodiscard]] Index most(Size size) const {
    return size(*std::ranges::max_element(weave_->sheets, {}, size));
  }

  [[nodiscard]] const Sheet& sheet() const { return weave_->sheets[number_]; }

  /// The forward vector before the step that starts at a row.
  [[nodiscard]] Pack* before(Index row) const {
    return history_.packs() + (row - sheet().lead_in.first) / pack_width * 2 * states_;
  }

  [[nodiscard]] ChainBlock steps(Range block) const {
    return {.phases = problem_->phases,
            .rows = block.size / pack_width,
            .moves = &weave_->moves[block.first / pack_width],
            .first_matrix = sheet().items.first / pack_width,
            .matrices = transitions_->matrices.numbers(),
            .history = reinterpret_cast<double*>(before(block.first))};
  }

  [[nodiscard]] Recursions::Pair<Pack> recursion() const {
    return problem_->model.recursions().choose(arithmetic_, Lanes::many_sets());
  }

  ForwardSums advance(Range rows, ForwardSums sums) {
    each_block(rows, lanes, [&](Range block) {
      densities_.fill_logs(block, table_);
      recursion().forward(steps(block), table_.numbers(), sums, nullptr);
    });
    return sums;
  }

  void retreat(Range block) {
    PackTable& counts = transitions_->counts;
    recursion().backward(steps(block),
                         {.backward = reinterpret_cast<double*>(vector_.data()),
                          .weights = table_.numbers(),
                          .row_counts = problem_->design.per_row ? counts.numbers() : nullptr,
                          .transition_sums = counts.pack(0)});
  }

  /// Scales a vector so that its total, or in logs its largest entry, stands for 1.
  void normalise(const Pack* vector, Pack* result) const {
    const bool scaled = arithmetic_ == Arithmetic::scaled;
    Pack total = vector[0];
    for (int j = 1; j < states_; ++j) total = scaled ? total + vector[j] : larger(total, vector[j]);
    for (int j = 0; j < states_; ++j) result[j] = scaled ? vector[j] / total : vector[j] - total;
  }

  void fill_matrices() {
    transitions_->fill(sheet().items, arithmetic_);
    const double free_move = arithmetic_ == Arithmetic::scaled ? 1.0 / states_ : 0;
    for (const Index item : sheet().openings) {
      const std::int32_t own = weave_->classes[item];
      for (int k = 0; k < states_ * states_; ++k) {
        transitions_->matrices.at(item - sheet().items.first, k, 0) =
            own == Weave::idle ? free_move : initials_.distributions.at(~own, k % states_, 0);
      }
    }
  }

  /// Takes the counts of some items, of which the openings' are first states and no transitions.
  void score_transitions(Range items, Expectations* expected) {
    PackTable& counts = transitions_->counts;
    for (auto item = std::ranges::lower_bound(sheet().openings, items.first);
         item != sheet().openings.end() && *item < items.end(); ++item) {
      for (int k = 0; k < states_ * states_; ++k) {
        const double count = std::exchange(counts.at(*item - items.first, k, 0), 0);
        if (weave_->classes[*item] != Weave::idle)
          initials_.counts.at(~weave_->classes[*item], k % states_, 0) += count;
      }
    }
    transitions_->accumulate(items, information_);
    if (expected == nullptr || expected->transitions[0].cols() == 0) return;
    for (Index item = 0; item < items.size; ++item) {
      const Index own = weave_->classes[items.first + item];
      for (int k = 0; k < states_ * states_ && own >= 0; ++k)
        expected->transitions[0](k, own) += counts.at(item, k, 0);
    }
  }

  void copy_weights(Range block, Matrix& weights) const {
    for (Index t = 0; t < block.size; ++t) {
      const Index row = weave_->rows[block.first + t];
      for (int j = 0; j < states_ && row >= 0; ++j) weights(row, j) = table_.at(t, j, 0);
    }
  }

  const PreparedData* problem_;
  const Weave* weave_;
  Joins* joins_;
  int states_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
  Information information_ = Information::none;
  Index number_ = 0;  // of the current sheet

  Matrix emission_;
  Densities densities_;
  std::unique_ptr<TransitionTable> transitions_;
  InitialTable initials_;
  PackTable table_;  // a block's log densities, smoothed probabilities or path
  PackRoom<Pack> history_;
  std::vector<Pack> vector_;
};

}  // namespace pugmark::detail
