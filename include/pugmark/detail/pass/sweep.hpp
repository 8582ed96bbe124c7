#pragma once

#include <pugmark/detail/pass/expectations.hpp>
#include <pugmark/detail/pass/forward.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace pugmark::detail {

/// Forward, backward and statistics over a Problem's sequences in turn, without allocating. It
/// takes any model. A set's results do not depend on the other sets that share its sweep. In single
/// precision it gives no Expectations, and a set that underflows gets NaN.
template <class P>
class Sweep {
 public:
  Sweep(const PreparedData& problem, Lanes lanes, Information information)
      : problem_(&problem),
        lanes_(lanes),
        information_(information),
        states_(problem.model.states()),
        share_{0, std::ssize(problem.sequences)},
        forward_(problem, lanes, ForwardOf<P>::Memory::sequence),
        weights_(lanes, block_rows(lanes), states_),
        group_weights_(weights_),
        padded_sums_(
            problem.model.groups(),
            std::vector<P>(pads_sums() ? problem.design.classes * states_ * lanes.packs(states_)
                                       : 0)),
        backward_(problem.model.groups(), std::vector<P>(problem.phases.size())),
        group_counts_(lanes.sets(), Vector(problem.model.groups())),
        scratch_(problem.model.groups()) {}

  /// Limits the runs to some of the sequences. The results of shares that cover them all add up.
  void take(Range sequences) { share_ = sequences; }

  void run(Evaluation& evaluation, Expectations* expectations = nullptr) {
    run(std::array{Request{&evaluation, expectations}});
  }

  /// Takes at least one request, and at most one for each set of the lanes.
  void run(std::span<const Request> requests) {
    for (int set = 0; set < sets(); ++set) {
      const bool used = set < std::ssize(requests);
      requests_[set] = used ? requests[set] : Request{};
      forward_.load(set, requests[used ? set : 0].evaluation->point);
    }
    sweep(Arithmetic::scaled);
    for (int set = 0; set < sets(); ++set) {
      if (exact_[set]) requests_[set] = {};
    }
    if constexpr (single_precision<P>) {
      each_request([](int /*set*/, Evaluation& result) { result.value = not_a_number; });
    } else if (std::ranges::any_of(requests_, &Request::evaluation)) {
      sweep(Arithmetic::log);
    }
  }

 private:
  using Element = ElementOf<P>;
  static constexpr Index rows_in_a_float_sum = 2048;

  [[nodiscard]] int sets() const { return lanes_.sets(); }
  [[nodiscard]] bool per_row() const { return problem_->design.per_row; }
  /// Under one set, the recursion adds a row of a class's matrix at a time, in whole packs.
  [[nodiscard]] bool pads_sums() const { return !lanes_.many() && !per_row(); }

  template <class Visit>
  void each_request(Visit visit) {
    for (int set = 0; set < sets(); ++set) {
      if (requests_[set].evaluation != nullptr) visit(set, *requests_[set].evaluation);
    }
  }
  template <class Visit>
  void each_expectation(Visit visit) {
    if constexpr (!single_precision<P>) {
      for (int set = 0; set < sets(); ++set) {
        if (requests_[set].expectations != nullptr) visit(set, *requests_[set].expectations);
      }
    }
  }

  void sweep(Arithmetic arithmetic) {
    begin(arithmetic);
    Index summed = 0;
    for (Index s = share_.first; s < share_.end(); ++s) {
      forward_.run(problem_->sequences[s]);
      turn_round(s);
      each_block_backward(problem_->sequences[s], lanes_, [&](Range block) {
        smooth(block);
        summed += block.size;
        if (!single_precision<P>) return;
        if (summed % rows_in_a_float_sum < block.size)
          for (auto& chain : forward_.chains) chain.dwells.bank();
        if (summed < rows_in_a_float_sum * problem_->design.classes) return;
        score_classes();
        summed = 0;
      });
    }
    finish();
  }

  void begin(Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    exact_.fill(true);
    each_request([&](int set, Evaluation& result) {
      result.clear();
      group_counts_[set].setZero();
    });
    forward_.begin(arithmetic);
    forward_.densities.clear_sums(information_);
    for (std::size_t g = 0; auto& chain : forward_.chains) {
      clear_sums(g++);
      chain.transitions->clear_score();
      chain.initials.counts.fill(problem_->design.starts, zero_in(arithmetic));
    }
  }

  void clear_sums(std::size_t group) {
    forward_.chains[group].transitions->clear_counts(arithmetic_);
    std::ranges::fill(padded_sums_[group], broadcast<P>(zero_in(arithmetic_)));
  }

  /// Starts each group's backward vector at the group's probability over its last forward total.
  void turn_round(Index sequence) {
    for (int set = 0; set < sets(); ++set) {
      const auto& outcome = forward_.outcome(set);
      exact_[set] = exact_[set] && outcome.exact;
      for (Index g = 0; g < scratch_.size(); ++g) {
        const double log_p = outcome.log_group_probabilities[g];
        const double start = log_p > -infinity ? log_p - outcome.log_totals[g] : -infinity;
        const double value = arithmetic_ == Arithmetic::scaled ? std::exp(start) : start;
        for (Index j = 0; j < problem_->phases.size(); ++j)
          backward(g)[j * sets() + set] = static_cast<Element>(value);
        scratch_[g] = std::exp(log_p);
      }
      add_scaled(group_counts_[set], 1, scratch_);
      const auto [evaluation, expectations] = requests_[set];
      if (evaluation != nullptr) evaluation->value += outcome.log_likelihood;
      if (expectations != nullptr) assign(column_of(expectations->groups, sequence), scratch_);
    }
  }

  void smooth(Range block) {
    const Index packs = lanes_.packs(block.size);
    for (std::size_t g = 0; g < backward_.size(); ++g) {
      auto& chain = forward_.chains[g];
      PackTableOf<P>& own = g == 0 ? weights_ : group_weights_;
      PackTableOf<P>& counts = chain.transitions->counts;
      const ChainBlockOf<P> steps = forward_.enter(g, block);
      if (per_row())  // the last pack may reach past the block
        std::fill_n(counts.pack(packs - 1), counts.entries(), broadcast<P>(zero_in(arithmetic_)));
      forward_.recursion().backward(
          steps, {backward(g), own.numbers(), per_row() ? counts.numbers() : nullptr,
                  pads_sums() ? padded_sums_[g].data() : counts.pack(0),
                  chain.initials.counts.numbers(), chain.dwells.counts()});
      if (per_row()) score_transitions(g);
      to_plain(own, block.size);
      for (Index k = 0; g > 0 && k < packs * states_; ++k) weights_.pack(0)[k] += own.pack(0)[k];
    }
    forward_.densities.add_statistics(block, weights_);
    each_expectation([&](int set, auto& result) {
      for (Index j = 0; j < states_ && result.weights.rows() > 0; ++j) {
        for (Index t = 0; t < block.size; ++t)
          result.weights(block.first + t, j) = weights_.at(t, j, set);
      }
    });
  }

  void to_plain(PackTableOf<P>& table, Index items) const {
    if constexpr (!single_precision<P>) {
      if (arithmetic_ == Arithmetic::scaled) return;
      for (Pack* pack = table.pack(0); pack < table.pack(lanes_.packs(items)); ++pack)
        *pack = exp(*pack);
    }
  }

  void score_transitions(std::size_t group) {
    TransitionTableOf<P>& table = *forward_.chains[group].transitions;
    to_plain(table.counts, table.items().size);
    to_plain(table.matrices, table.items().size);
    table.accumulate(table.items(), information_);
    each_expectation([&](int set, auto& result) {
      copy_counts(table.counts, table.items(), set, result.transitions[group]);
    });
  }

  /// Scores what the classes have summed so far, and starts their sums again.
  void score_classes() {
    for (std::size_t g = 0; g < backward_.size() && !per_row(); ++g) {
      TransitionTableOf<P>& table = *forward_.chains[g].transitions;
      const auto* row = reinterpret_cast<const Element*>(padded_sums_[g].data());
      for (Index item = 0; item < table.items().size && pads_sums(); ++item) {
        Element* count = &table.counts.at(item, 0, 0);
        for (Index i = 0; i < states_; ++i, row += lanes_.packs(states_) * pack_width) {
          for (Index j = 0; j < states_; ++j, count += pack_width) *count = row[j];
        }
      }
      sums_to_counts(table.counts, table.matrices, table.items().size, arithmetic_);
      score_transitions(g);
      if (single_precision<P>) clear_sums(g);
    }
  }

  void finish() {
    const Index starts = problem_->design.starts;
    const Coordinates& coordinates = problem_->coordinates;
    score_classes();
    for (std::size_t g = 0; g < backward_.size(); ++g) {
      auto& chain = forward_.chains[g];
      sums_to_counts(chain.initials.counts, chain.initials.distributions, starts, arithmetic_);
      to_plain(chain.initials.counts, starts);
      chain.initials.accumulate();
      each_request([&](int set, Evaluation& result) { chain.add_score(set, result); });
      each_expectation([&](int set, auto& result) {
        copy_counts(chain.initials.counts, {0, starts}, set, result.first_states[g]);
      });
    }
    forward_.densities.finish();
    each_request([&](int set, Evaluation& result) {
      forward_.densities.add_score(coordinates, set, result);
      coordinates.complete(result, share_.first == 0);
      for (Index g = 0; g < scratch_.size(); ++g)
        scratch_[g] = std::exp(forward_.log_group_weights(set)[g]);
      add_count_score(result, coordinates, coordinates.group_block(), scratch_, group_counts_[set]);
    });
    if constexpr (!single_precision<P>) {
      each_expectation([&](int set, Expectations& result) {
        forward_.densities.copy_statistics(set, result.statistics);
      });
    }
  }

  Element* backward(std::size_t group) {
    return reinterpret_cast<Element*>(backward_[group].data());
  }

  const PreparedData* problem_;
  Lanes lanes_;
  Information information_;
  Index states_;
  Range share_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
  ForwardOf<P> forward_;
  PackTableOf<P> weights_;
  PackTableOf<P> group_weights_;
  std::vector<std::vector<P>> padded_sums_;
  std::vector<std::vector<P>> backward_;
  std::vector<Vector> group_counts_;
  Vector scratch_;
  std::array<Request, width_of<P>> requests_{};
  std::array<bool, width_of<P>> exact_{};
};

}  // namespace pugmark::detail
