#pragma once

#include <pugmark/chain/policy.hpp>
#include <pugmark/detail/chain/rule.hpp>
#include <pugmark/detail/linear/softmax.hpp>
#include <pugmark/detail/simd/chain_block.hpp>

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// Calls a policy's `row` with every probability at 0. A lone state can only stay.
template <class Policy, class Number>
void call_row(const Policy& policy, Index from, std::span<const Number> predictors,
              std::span<Number> next) {
  std::fill(next.begin(), next.end(), Number{next.size() == 1 ? 1.0 : 0.0});
  if (next.size() > 1) policy.row(static_cast<int>(from), predictors, next);
}

/// The table of a policy that has only `row`, whose derivatives are taken one predictor at a time.
template <class Policy>
class DifferentiatedTable final : public TransitionTable {
 public:
  DifferentiatedTable(const TableShape& shape, const Policy& policy)
      : TransitionTable(shape),
        policy_(policy),
        linear_(shape.states),
        predictors_(shape.states),
        next_(shape.states),
        slopes_(shape.states * shape.states),
        inverses_(shape.states) {}

  void fill(Range items, Arithmetic arithmetic) override {
    fill_rows(items, [&](Index from, const Row row) {
      predict(from);
      for (int q = 0; q < batch_size; ++q) {
        evaluate(from, q, -1);
        for (Index to = 0; to < states(); ++to)
          row(to, q) = arithmetic == Arithmetic::scaled ? next_[to].value : log(next_[to].value);
      }
    });
  }

  /// With s the slopes of the log probabilities, the score is the sum of count times s, and the
  /// information that of total times probability times s s'.
  void accumulate(Range part, Information information) override {
    accumulate_rows(
        part, information, [&](Index from, const Origin& /*own*/) { differentiate(from); },
        [&](const Origin& origin, Index to) { return over_destinations(to, origin.counts); },
        [&](const Origin& origin, Index to, Index other) {
          return over_destinations(
              to, [&](Index j, int q) { return origin.total[q] * slope(other, j)[q]; });
        });
  }

 private:
  void predict(Index from) {
    linear_[from] = {};
    each_predictor(from, {}, [&](Index to, const Batch& own) { linear_[to] = own; });
  }

  /// The derivative of destination j's probability in the predictor of the move to `to`.
  Batch& slope(Index to, Index j) { return slopes_[to * states() + j]; }

  void evaluate(Index from, int q, Index varied) {
    for (Index to = 0; to < states(); ++to) {
      predictors_[to].value = linear_[to][q];
      predictors_[to].slope[0] = broadcast(to == varied ? 1 : 0);
    }
    call_row<Policy, Dual<1>>(policy_, from, predictors_, next_);
  }

  void differentiate(Index from) {
    predict(from);
    for (Index to = 0; to < states(); ++to) {
      for (int q = 0; q < batch_size && to != from; ++q) {
        evaluate(from, q, to);
        for (Index j = 0; j < states(); ++j) {
          const auto possible = next_[j].value > 1e-300;
          slope(to, j)[q] = possible ? next_[j].slope[0] : Pack{};
          inverses_[j][q] = possible ? 1 / next_[j].value : Pack{};
        }
      }
    }
  }

  /// The sum over destinations j of `weight(j, q)` times the slope of j's log probability.
  template <class Weight>
  Batch over_destinations(Index to, Weight weight) {
    Batch total{};
    for (Index j = 0; j < states(); ++j)
      each([&](int q) { total[q] += weight(j, q) * (slope(to, j)[q] * inverses_[j][q]); });
    return total;
  }

  Policy policy_;
  std::vector<Batch> linear_;  // one origin's predictors, by destination
  std::vector<Dual<1>> predictors_;
  std::vector<Dual<1>> next_;
  std::vector<Batch> slopes_;
  std::vector<Batch> inverses_;  // of the probabilities
};

/// The rule of a policy that has only `row`.
template <class Policy>
class DifferentiatedRule final : public RowRule {
 public:
  explicit DifferentiatedRule(const Policy& policy)
      : RowRule({std::string{Policy::name}, std::string{Policy::name}, IsMemoryless<Policy>,
                 IsSymmetric<Policy>, false}),
        policy_(policy) {}

  [[nodiscard]] std::unique_ptr<TransitionTable> table(const TableShape& shape) const override {
    return std::make_unique<DifferentiatedTable<Policy>>(shape, policy_);
  }

  void log_row(Index from, Vector& row) const override {
    const auto count = static_cast<std::size_t>(row.size());
    std::array<Dual<0>, max_states> predictors;
    std::array<Dual<0>, max_states> next;
    for (Index to = 0; to < row.size(); ++to) predictors[to] = row[to];
    call_row<Policy, Dual<0>>(policy_, from, {predictors.data(), count}, {next.data(), count});
    for (Index to = 0; to < row.size(); ++to) row[to] = std::log(next[to].value[0]);
  }

  [[nodiscard]] bool has_predictor(Index from, Index to, Index states) const override {
    if constexpr (ChoosesPredictors<Policy>)
      return policy_.has_predictor(static_cast<int>(from), static_cast<int>(to),
                                   static_cast<int>(states));
    return true;
  }

  void check(Index states, Index from, Index forbidden) const override {
    Vector row(states);
    for (Index to = 0; to < states; ++to)  // unequal, as symmetry can hide a mistake
      row[to] = to != from && has_predictor(from, to, states)
                    ? -0.3 - 0.7 / static_cast<double>(to + 1)
                    : 0;
    if (forbidden >= 0) row[forbidden] = impossible_logit;
    log_row(from, row);
    double total = 0;
    for (const double log_p : row) total += std::exp(log_p);
    if (!(std::abs(total - 1) < 1e-9))
      throw InputError("the ", about.name, " chain's row from state ", from + 1, " sums to ", total,
                       forbidden < 0 ? "" : " with a move forbidden",
                       "; make `row` write probabilities that sum to 1");
    if (forbidden >= 0 && row[forbidden] > -infinity)
      throw InputError("the ", about.name, " chain cannot forbid the move from state ", from + 1,
                       " to ", forbidden + 1, ": its `row` allows it whatever its predictor is");
  }

 private:
  Policy policy_;
};

}  // namespace pugmark::detail
