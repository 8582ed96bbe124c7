#pragma once

#include <pugmark/detail/chain/exponential.hpp>
#include <pugmark/detail/chain/rule.hpp>

#include <memory>

namespace pugmark::detail {

/// The jumps that a log rate gives in some time. After a million, the start is long forgotten.
template <class P>
P expected_jumps(P log_rate, P wait) {
  return smaller(exp_without_overflow(smaller(log_rate, broadcast<P>(60))) * wait,
                 broadcast<P>(1e6));
}

template <class P>
class GeneratorTable final : public TransitionTableOf<P> {
  using Table = TransitionTableOf<P>;
  using Table::batch;
  using Table::each;
  using Table::states;
  using typename Table::Batch;
  using typename Table::Origin;
  using typename Table::Row;

 public:
  explicit GeneratorTable(const TableShape& shape) : Table(shape), exponential_(shape.states) {}

  void fill(Range items, Arithmetic arithmetic) override {
    this->fill_rows(items, [&](Index from, const Row row) {
      if (from == 0) {
        find_jumps();
        exponential_.evaluate();
      }
      for (Index to = 0; to < states(); ++to) {
        const Batch& own = exponential_.probabilities[from * states() + to];
        each([&](int q) { row(to, q) = own[q]; });
        if constexpr (!single_precision<P>) {
          if (arithmetic != Arithmetic::scaled) each([&](int q) { row(to, q) = log(own[q]); });
        }
      }
    });
  }

  /// The score of a log rate is the expected number of its jumps, less the rate times the expected
  /// time in its origin. The latter is also its information.
  void accumulate(Range part, Information information) override {
    const Index n = states();
    Index origin = 0;
    const auto weighted = [&](Index to, Index after) {
      return batch([&](int q) {
        return exponential_.jumps[origin * n + to][q] * exponential_.slopes[after * n + origin][q];
      });
    };
    this->accumulate_rows(
        part, information,
        [&](Index from, const Origin& first) {
          origin = from;
          if (from == 0) differentiate(first);
        },
        [&](const Origin& /*own*/, Index to) {
          const Batch made = weighted(to, to);
          const Batch offered = weighted(to, origin);
          return batch([&](int q) { return made[q] - offered[q]; });
        },
        [&](const Origin& /*own*/, Index to, Index other) {
          return other == to ? weighted(to, origin) : Batch{};
        });
  }

 private:
  void find_jumps() {
    for (Index from = 0; from < states(); ++from) {
      this->each_predictor(from, Batch{}, [&](Index to, const Batch& own) {
        exponential_.jumps[from * states() + to] =
            batch([&](int q) { return expected_jumps(own[q], this->waits()[q]); });
      });
    }
  }

  /// The derivative in the generator is the transpose of the exponential's own, in the direction
  /// of the transposed derivative in the probabilities. The first origin's rows reach all entries.
  void differentiate(const Origin& first) {
    constexpr auto least = static_cast<ElementOf<P>>(single_precision<P> ? 1e-30 : 1e-290);
    const Index n = states();
    find_jumps();
    for (Index k = 0; k < n * n; ++k) {
      exponential_.slopes[k % n * n + k / n] = batch([&](int q) {
        const P probability = first.probabilities(k, q);
        return probability > least ? first.counts(k, q) / probability : P{};
      });
    }
    exponential_.differentiate();
  }

  GeneratorExponential<P, Table::batch_size> exponential_;
};

/// Each predictor is the log of a rate, and a row's matrix is the exponential of the generator
/// times its wait.
class GeneratorRule final : public Rule {
 public:
  GeneratorRule()
      : Rule({.name = "continuous", .predictor = "log rate", .softmax = false, .rates = true}) {}

  [[nodiscard]] std::unique_ptr<TransitionTable> table(const TableShape& shape) const override {
    return std::make_unique<GeneratorTable<Pack>>(shape);
  }
  [[nodiscard]] std::unique_ptr<TransitionTableOf<FloatPack>> float_table(
      const TableShape& shape) const override {
    return std::make_unique<GeneratorTable<FloatPack>>(shape);
  }

  void to_probabilities(Matrix& moves, double wait) const override {
    GeneratorExponential<Pack, 1> exponential{moves.rows()};
    for (Index k = 0; k < moves.size(); ++k)
      exponential.jumps[k] = {expected_jumps(broadcast(moves(k)), broadcast(wait))};
    exponential.evaluate();
    for (Index k = 0; k < moves.size(); ++k) moves(k) = exponential.probabilities[k][0][0];
  }
};

}  // namespace pugmark::detail
