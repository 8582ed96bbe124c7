#pragma once

#include <pugmark/detail/chain/rule.hpp>
#include <pugmark/detail/linear/softmax.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

namespace pugmark::detail {

class SoftmaxTable final : public TransitionTable {
 public:
  SoftmaxTable(const TableShape& shape, double diagonal)
      : TransitionTable(shape), diagonal_(diagonal) {}

  [[gnu::flatten]] void fill(Range items, Arithmetic arithmetic) override {
    fill_rows(items, [&](Index from) { normalise(predict(from, diagonal_), arithmetic); });
  }

  /// The multinomial's score is the counts less the expected ones, and its information is
  /// total (diag p - p p').
  [[gnu::flatten]] void accumulate(bool with_information) override {
    const auto expected = [](const Move& move, int q) {
      return move.total[q] * move.probability(move.to, q);
    };
    accumulate_rows(
        with_information, [&](const Places& at, Index from) { return gather_counts(at, from); },
        [&](const Move& move) {
          return batch([&](int q) { return row()[move.to][q] - expected(move, q); });
        },
        [&](const Move& move, Index other) {
          const double same = other == move.to ? 1 : 0;
          return batch(
              [&](int q) { return expected(move, q) * (same - move.probability(other, q)); });
        });
  }

 private:
  void normalise(const Batch top, Arithmetic arithmetic) {
    const bool scaled = arithmetic == Arithmetic::scaled;
    Batch total{};
    for (Batch& entry : row()) {
      each([&](int q) {
        const Pack predictor = entry[q] - top[q];
        const Pack odds = exp_without_overflow(predictor);
        total[q] += odds;
        entry[q] = scaled ? odds : predictor;
      });
    }
    if (scaled) {
      const Batch inverse = batch([&](int q) { return 1 / total[q]; });
      for (Batch& entry : row()) each([&](int q) { entry[q] *= inverse[q]; });
      return;
    }
    for (int q = 0; q < batch_size; ++q) {
      const Pack log_total = log(total[q]);
      for (Batch& entry : row())
        entry[q] = entry[q] < impossible_below ? -infinity : entry[q] - log_total;
    }
  }

  double diagonal_;
};

/// Each row is a multinomial logit.
class SoftmaxRule : public Rule {
 public:
  /// `diagonal` is the logit of staying.
  explicit SoftmaxRule(Description description, double diagonal = 0)
      : Rule(std::move(description)), diagonal_(diagonal) {}

  [[nodiscard]] std::unique_ptr<TransitionTable> table(const TableShape& shape) const override {
    return std::make_unique<SoftmaxTable>(shape, diagonal_);
  }

  void log_row(Index from, Vector& row) const override {
    row[from] = diagonal_;
    log_normalise(row);
  }

  [[nodiscard]] double predictor_of(const Numbers& probabilities, Index from,
                                    Index to) const override {
    return std::log(probabilities[to] /
                    std::max(probabilities[from], std::numeric_limits<double>::min()));
  }

 private:
  double diagonal_;
};

}  // namespace pugmark::detail
