#pragma once

#include <pugmark/detail/chain/rule.hpp>
#include <pugmark/detail/linear/softmax.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

namespace pugmark::detail {

template <class P>
class SoftmaxTable final : public TransitionTableOf<P> {
  using Table = TransitionTableOf<P>;
  using Table::batch;
  using Table::each;
  using typename Table::Batch;
  using typename Table::Origin;
  using typename Table::Row;

 public:
  SoftmaxTable(const TableShape& shape, double diagonal) : Table(shape), diagonal_(diagonal) {}

  /// Measured from staying, a row needs one exponential fewer. That is tried first.
  void fill(Range items, Arithmetic arithmetic) override {
    if constexpr (!single_precision<P>) {
      if (arithmetic != Arithmetic::scaled) return fill_logs(items);
    }
    if (diagonal_ != 0 || !fill_scaled(items, false)) fill_scaled(items, true);
  }

  /// The multinomial's score is the counts less the expected ones, and its information is
  /// total (diag p - p p').
  [[gnu::flatten]] void accumulate(Range part, Information information) override {
    const auto expected = [](const Origin& origin, Index to, int q) {
      return origin.total[q] * origin.probabilities(to, q);
    };
    this->accumulate_rows(
        part, information, [](Index /*from*/, const Origin& /*origin*/) {},
        [&](const Origin& origin, Index to) {
          return batch([&](int q) { return origin.counts(to, q) - expected(origin, to, q); });
        },
        [&](const Origin& origin, Index to, Index other) {
          const P same = broadcast<P>(other == to ? 1 : 0);
          return batch([&](int q) {
            return expected(origin, to, q) * (same - origin.probabilities(other, q));
          });
        });
  }

 private:
  static constexpr ElementOf<P> safe_logit = single_precision<P> ? 60 : 300;

  /// What to add to an origin's logits: minus their largest, or 0 where that is from 0 to `safe`.
  [[gnu::noinline]] Batch shift_of(Index from, ElementOf<P> safe) const {
    Batch top = batch([&](int) { return broadcast<P>(diagonal_); });
    this->each_predictor(from, Batch{}, [&](Index /*to*/, const Batch& own) {
      each([&](int q) { top[q] = larger(top[q], own[q]); });
    });
    return batch([&](int q) { return ((top[q] >= 0) & (top[q] <= safe)) ? P{} : -top[q]; });
  }

  /// False if a logit was too large to go unshifted.
  [[gnu::flatten]] bool fill_scaled(Range items, bool shifted) {
    const Index n = this->states();
    P top{};
    this->fill_rows(items, [&](Index from, const Row row) {
      Batch shift{};
      Batch total = batch([](int) { return broadcast<P>(1); });
      if (shifted) [[unlikely]] {
        shift = shift_of(from, safe_logit);
        total =
            batch([&](int q) { return exp_without_overflow(shift[q] + broadcast<P>(diagonal_)); });
      }
      each([&](int q) { row(from, q) = total[q]; });
      this->each_predictor(from, shift, [&](Index to, const Batch& own) {
        top = larger(top, larger(larger(own[0], own[1]), larger(own[2], own[3])));
        each([&](int q) { total[q] += row(to, q) = exp_without_overflow(own[q]); });
      });
      const Batch inverse = batch([&](int q) { return 1 / total[q]; });
      for (Index to = 0; to < n; ++to) each([&](int q) { row(to, q) *= inverse[q]; });
    });
    bool safe = true;
    for (int k = 0; k < width_of<P>; ++k) safe = safe && top[k] <= safe_logit;
    return safe;
  }

  void fill_logs(Range items) {
    const Index n = this->states();
    this->fill_rows(items, [&](Index from, const Row row) {
      const Batch shift = shift_of(from, 0);
      each([&](int q) { row(from, q) = diagonal_ + shift[q]; });
      this->each_predictor(from, shift, [&](Index to, const Batch& own) {
        each([&](int q) { row(to, q) = own[q]; });
      });
      for (int q = 0; q < Table::batch_size; ++q) {
        Pack total{};
        for (Index to = 0; to < n; ++to) total += exp_without_overflow(row(to, q));
        const Pack log_total = log(total);
        for (Index to = 0; to < n; ++to)
          row(to, q) = row(to, q) < impossible_below ? -infinity : row(to, q) - log_total;
      }
    });
  }

  double diagonal_;
};

/// Each row is a multinomial logit.
class SoftmaxRule : public RowRule {
 public:
  /// `diagonal` is the logit of staying.
  explicit SoftmaxRule(Description description, double diagonal = 0)
      : RowRule(std::move(description)), diagonal_(diagonal) {}

  [[nodiscard]] std::unique_ptr<TransitionTable> table(const TableShape& shape) const override {
    return std::make_unique<SoftmaxTable<Pack>>(shape, diagonal_);
  }
  [[nodiscard]] std::unique_ptr<TransitionTableOf<FloatPack>> float_table(
      const TableShape& shape) const override {
    return std::make_unique<SoftmaxTable<FloatPack>>(shape, diagonal_);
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
