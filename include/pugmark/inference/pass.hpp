#pragma once

#include <pugmark/detail/pass/expectations.hpp>
#include <pugmark/detail/pass/forward.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// One parameter set's part in a pass: its point goes in; its value, gradient and complete-data
/// information come out. The gradient is the E-step (Fisher's identity), so EM takes the same pass.
/// Value and gradient include the penalties of any smooths.
struct Request {
  Evaluation* evaluation = nullptr;
  Expectations* expectations = nullptr;  ///< optional
};

}  // namespace detail

/// Forward, backward and statistics over a whole Problem, without allocating. A set's results do
/// not depend on the other sets that share its pass.
class Pass {
 public:
  explicit Pass(const detail::PreparedData& problem, Lanes lanes = Lanes::one_set())
      : problem_(&problem),
        lanes_(lanes),
        states_(problem.model.states()),
        share_{0, std::ssize(problem.sequences)},
        forward_(problem, lanes, detail::Forward::Memory::sequence),
        weights_(lanes, detail::block_rows(lanes), states_),
        group_weights_(weights_),
        transition_sums_(
            problem.model.groups(),
            detail::PackTable(
                lanes, detail::ChainPass::capacity(problem, lanes) * states_ * row_width(), 1)),
        backward_(problem.model.groups(), std::vector<Pack>(problem.phases.size())),
        group_counts_(lanes.sets(), Vector(problem.model.groups())),
        scratch_(problem.model.groups()) {}

  [[nodiscard]] int sets() const { return lanes_.sets(); }

  /// Limits the runs to some of the sequences. The results of shares that cover them all add up.
  void take(Range sequences) { share_ = sequences; }

  void run(Evaluation& evaluation, detail::Expectations* expectations = nullptr) {
    run(std::array{detail::Request{&evaluation, expectations}});
  }

  /// Takes from one to sets() requests.
  void run(std::span<const detail::Request> requests) {
    for (int set = 0; set < sets(); ++set) {
      const bool used = set < std::ssize(requests);
      requests_[set] = used ? requests[set] : detail::Request{};
      forward_.load(set, requests[used ? set : 0].evaluation->point);
    }
    sweep(detail::Arithmetic::scaled);
    for (int set = 0; set < sets(); ++set) {
      if (exact_[set]) requests_[set] = {};
    }
    if (std::ranges::any_of(requests_, &detail::Request::evaluation))
      sweep(detail::Arithmetic::log);
  }

 private:
  template <class Visit>
  void each_request(Visit visit) {
    for (int set = 0; set < sets(); ++set) {
      if (requests_[set].evaluation != nullptr) visit(set, *requests_[set].evaluation);
    }
  }
  template <class Visit>
  void each_expectation(Visit visit) {
    for (int set = 0; set < sets(); ++set) {
      if (requests_[set].expectations != nullptr) visit(set, *requests_[set].expectations);
    }
  }

  void sweep(detail::Arithmetic arithmetic) {
    begin(arithmetic);
    for (Index s = share_.first; s < share_.end(); ++s) {
      forward_.run(problem_->sequences[s]);
      turn_round(s);
      detail::each_block_backward(problem_->sequences[s], lanes_,
                                  [&](Range block) { smooth(block); });
    }
    finish();
  }

  void begin(detail::Arithmetic arithmetic) {
    arithmetic_ = arithmetic;
    exact_.fill(true);
    each_request([&](int set, Evaluation& result) {
      result.clear();
      group_counts_[set].setZero();
    });
    forward_.begin(arithmetic);
    forward_.densities.clear_sums();
    for (std::size_t g = 0; detail::ChainPass & chain : forward_.chains) {
      clear_transition_sums(g++);
      chain.transitions->clear_score();
      chain.initials.counts.fill(problem_->design.starts, detail::zero_in(arithmetic));
    }
  }

  /// Starts each group's backward vector at the group's probability over its last forward total.
  void turn_round(Index sequence) {
    for (int set = 0; set < sets(); ++set) {
      const detail::Forward::Outcome& outcome = forward_.outcome(set);
      exact_[set] = exact_[set] && outcome.exact;
      for (Index g = 0; g < scratch_.size(); ++g) {
        const double log_p = outcome.log_group_probabilities[g];
        const double start = log_p > -infinity ? log_p - outcome.log_totals[g] : -infinity;
        const double value = arithmetic_ == detail::Arithmetic::scaled ? std::exp(start) : start;
        for (Index j = 0; j < problem_->phases.size(); ++j) backward(g)[j * sets() + set] = value;
        scratch_[g] = std::exp(log_p);
      }
      detail::add_scaled(group_counts_[set], 1, scratch_);
      const auto [evaluation, expectations] = requests_[set];
      if (evaluation != nullptr) evaluation->value += outcome.log_likelihood;
      if (expectations != nullptr)
        detail::assign(detail::column_of(expectations->groups, sequence), scratch_);
    }
  }

  void smooth(Range block) {
    const Index packs = lanes_.packs(block.size) * states_;
    for (std::size_t g = 0; g < backward_.size(); ++g) {
      detail::ChainPass& chain = forward_.chains[g];
      detail::PackTable& own = g == 0 ? weights_ : group_weights_;
      const detail::ChainBlock steps = forward_.enter(g, block);
      if (problem_->design.per_row) clear_transition_sums(g);
      forward_.recursion().backward(steps,
                                    {backward(g), own.numbers(), transition_sums_[g].pack(0),
                                     chain.initials.counts.numbers(), chain.dwells.counts()});
      if (problem_->design.per_row) reduce_transitions(g);
      if (arithmetic_ != detail::Arithmetic::scaled) {
        for (Index k = 0; k < packs; ++k) own.pack(0)[k] = exp(own.pack(0)[k]);
      }
      for (Index k = 0; g > 0 && k < packs; ++k) weights_.pack(0)[k] += own.pack(0)[k];
    }
    forward_.densities.add_statistics(block, weights_);
    each_expectation([&](int set, detail::Expectations& result) {
      for (Index j = 0; j < states_ && result.weights.rows() > 0; ++j) {
        for (Index t = 0; t < block.size; ++t)
          result.weights(block.first + t, j) = weights_.at(t, j, set);
      }
    });
  }

  /// Multiplies the recursion's sums by their probabilities, and leaves both as plain numbers.
  void complete(detail::PackTable& counts, detail::PackTable& probabilities, Index items) const {
    Pack* const count = counts.pack(0);
    Pack* const probability = probabilities.pack(0);
    const Index packs = lanes_.packs(items) * counts.entries();
    if (arithmetic_ == detail::Arithmetic::scaled) {
      for (Index k = 0; k < packs; ++k) count[k] *= probability[k];
      return;
    }
    for (Index k = 0; k < packs; ++k) {
      count[k] = exp(count[k] + probability[k]);
      probability[k] = exp(probability[k]);
    }
  }

  static void copy(const detail::PackTable& counts, Range items, int set, Matrix& result) {
    for (Index item = 0; item < items.size; ++item) {
      for (Index k = 0; k < counts.entries(); ++k)
        result(k, items.first + item) = counts.at(item, k, set);
    }
  }

  /// The numbers that one row of a matrix of counts takes up, per parameter set.
  [[nodiscard]] Index row_width() const { return lanes_.packs(states_) * pack_width / sets(); }

  void clear_transition_sums(std::size_t group) {
    const Index items = forward_.chains[group].transitions->items().size;
    transition_sums_[group].fill(items * states_ * row_width(), detail::zero_in(arithmetic_));
  }

  void collect_transition_sums(detail::PackTable& sums, detail::TransitionTable& table) const {
    const Index items = table.items().size;
    if (lanes_.many()) {
      sums.swap_numbers(table.counts);  // the layouts are the same
      return;
    }
    table.clear_counts(arithmetic_);
    const double* row = sums.numbers();
    for (Index item = 0; item < items; ++item) {
      double* count = &table.counts.at(item, 0, 0);
      for (Index i = 0; i < states_; ++i, row += row_width()) {
        for (Index j = 0; j < states_; ++j, count += pack_width) *count = row[j];
      }
    }
  }

  void reduce_transitions(std::size_t group) {
    detail::TransitionTable& table = *forward_.chains[group].transitions;
    collect_transition_sums(transition_sums_[group], table);
    complete(table.counts, table.matrices, table.items().size);
    table.accumulate(true);
    each_expectation([&](int set, detail::Expectations& result) {
      copy(table.counts, table.items(), set, result.transitions[group]);
    });
  }

  void finish() {
    for (std::size_t g = 0; g < backward_.size(); ++g) {
      detail::ChainPass& chain = forward_.chains[g];
      if (!problem_->design.per_row) reduce_transitions(g);
      complete(chain.initials.counts, chain.initials.distributions, problem_->design.starts);
      chain.initials.accumulate();
      each_request([&](int set, Evaluation& result) { chain.add_score(set, result); });
      each_expectation([&](int set, detail::Expectations& result) {
        copy(chain.initials.counts, {0, problem_->design.starts}, set, result.first_states[g]);
      });
    }
    forward_.densities.finish();
    each_request([&](int set, Evaluation& result) {
      for (Index s = 0; s < std::ssize(problem_->model.streams()); ++s) {
        for (int j = 0; j < states_; ++j)
          problem_->coordinates.add_score(s, j, forward_.densities.stream(s).score(j), set, result);
      }
      problem_->coordinates.gather_shared(result);
      if (share_.first == 0) problem_->coordinates.penalise(result);
      for (Index g = 0; g < scratch_.size(); ++g)
        scratch_[g] = std::exp(forward_.log_group_weights(set)[g]);
      detail::add_count_score(result, problem_->coordinates, problem_->coordinates.group_block(),
                              scratch_, group_counts_[set]);
    });
    each_expectation([&](int set, detail::Expectations& result) {
      for (std::size_t s = 0; Matrix & sums : result.statistics) {
        const std::vector<Pack>& own = forward_.densities.stream(s++).sums;
        for (Index k = 0; k < sums.size(); ++k) sums(k) = own[k][set];
      }
    });
  }

  double* backward(std::size_t group) { return reinterpret_cast<double*>(backward_[group].data()); }

  const detail::PreparedData* problem_;
  Lanes lanes_;
  Index states_;
  Range share_;
  detail::Arithmetic arithmetic_ = detail::Arithmetic::scaled;
  detail::Forward forward_;
  detail::PackTable weights_;
  detail::PackTable group_weights_;
  std::vector<detail::PackTable> transition_sums_;  // as the backward recursion adds them up
  std::vector<std::vector<Pack>> backward_;
  std::vector<Vector> group_counts_;
  Vector scratch_;
  std::array<detail::Request, pack_width> requests_{};
  std::array<bool, pack_width> exact_{};
};

}  // namespace pugmark::inline PUGMARK_ISA
