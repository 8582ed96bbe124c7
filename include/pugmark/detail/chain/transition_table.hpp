#pragma once

#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/simd/semiring.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/numeric/objective.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace pugmark::detail {

/// How much of the complete-data information is wanted. With covariates it costs more
/// than all the rest of a pass, and an optimiser does as well with a sample of the rows.
enum class Information : std::uint8_t { none, sampled, exact };

/// What a table is for, and where its coefficients are in a point.
struct TableShape {
  const DesignTerms* design;
  Index states;
  Index origins;  ///< the states that have predictors of their own: all, or without memory, one
  Lanes lanes;
  Index capacity;          ///< how many matrices it holds at a time
  Index first_coordinate;  ///< from which they run by origin, destination and term
  Index first_block;       ///< of the information, which has a block for each origin
};

/// One group's transition matrices for some rows of the design, and the way back from expected
/// counts of transitions to the gradient. This base does what is linear in the terms, and a chain's
/// own table the rest. Both take a batch of packs at a time: enough to hide the loops over states
/// and terms, and few enough to stay in registers.
template <class P>
class TransitionTableOf {
 public:
  explicit TransitionTableOf(const TableShape& shape)
      : matrices(shape.lanes,
                 shape.capacity + (shape.lanes.many() ? batch_size : DesignTerms::padding),
                 shape.states * shape.states),
        counts(matrices),
        design_(shape.design),
        lanes_(shape.lanes),
        first_coordinate_(shape.first_coordinate),
        first_block_(shape.first_block),
        states_(shape.states),
        origins_(shape.origins),
        terms_(design_->terms.cols()),
        coefficients_(origins_ * (states_ - 1) * terms_),
        gradient_(coefficients_.size()),
        information_(origins_ * states_ * (states_ - 1) / 2 * design_->overlaps.size()),
        x_(terms_),
        products_(design_->overlaps.size()),
        pooled_(batch_size * states_) {
    present_.reserve(products_.size());
  }
  TransitionTableOf(const TransitionTableOf&) = delete;
  TransitionTableOf& operator=(const TransitionTableOf&) = delete;
  virtual ~TransitionTableOf() = default;

  PackTableOf<P> matrices;
  PackTableOf<P> counts;

  void load(int set, const Vector& point) {
    for (Index k = 0; k < std::ssize(coefficients_); ++k)
      lanes_.assign(coefficients_[k], set, point[first_coordinate_ + k]);
  }

  /// Computes the matrices of these rows of the design.
  virtual void fill(Range items, Arithmetic arithmetic) = 0;

  [[nodiscard]] Range items() const { return items_; }
  void clear_counts(Arithmetic arithmetic) { counts.fill(items_.size, zero_in(arithmetic)); }

  void clear_score() {
    std::ranges::fill(gradient_, P{});
    std::ranges::fill(information_, P{});
    until_sample_ = 0;
  }

  /// Adds the score of the counts, which are those of `part` of the items and start at a whole
  /// pack. They and the matrices must be plain numbers.
  virtual void accumulate(Range part, Information information) = 0;

  void add_score(int set, Evaluation& result) const {
    for (Index k = 0; k < std::ssize(gradient_); ++k)
      result.gradient[first_coordinate_ + k] += lanes_.total(gradient_[k], set);
    const P* entry = information_.data();
    for (Index move = 0; move < origins_ * (states_ - 1); ++move) {
      const Index slot = move % (states_ - 1);
      Matrix& block = result.information[first_block_ + move / (states_ - 1)];
      const Index major = block.rows() / (states_ - 1);
      for (Index other = 0; other <= slot; ++other) {
        const auto part = [&](Index k, Index l) -> double& {
          return block(slot * major + design_->places[k], other * major + design_->places[l]);
        };
        for (const auto& [k, l] : design_->overlaps) {
          const double total = lanes_.total(*entry++, set);
          if (design_->places[k] >= 0) {
            part(l, k) = part(k, l) += total;
          } else if (other == slot) {
            result.lone_information[first_coordinate_ + move * terms_ + k] += total;
          }
        }
      }
    }
  }

 protected:
  static constexpr int batch_size = DesignTerms::padding / pack_width;
  using Batch = std::array<P, batch_size>;

  /// One origin's entries in each matrix of a batch.
  struct Row {
    P* first;
    Index stride;

    P& operator()(Index to, int q) const { return first[q * stride + to]; }
  };

  /// One origin, on the way back.
  struct Origin {
    Row probabilities;
    Row counts;
    Batch total;  ///< of the counts
  };

  template <class Body>
  static void each(Body body) {
#pragma GCC unroll 4
    for (int q = 0; q < batch_size; ++q) body(q);
  }
  template <class Value>
  static Batch batch(Value value) {
    return {value(0), value(1), value(2), value(3)};
  }
  [[nodiscard]] Index states() const { return states_; }
  /// Of the batch at hand, in continuous time.
  [[nodiscard]] const Batch& waits() const { return waits_; }

  /// Fills the matrices, in which `fill_row(from, row)` writes each origin's probabilities.
  template <class FillRow>
  void fill_rows(Range items, FillRow fill_row) {
    items_ = items;
    const Index n = states_;
    const Index origins = origins_;
    each_batch(items, [&](Index first) {
      P* const entries = matrices.pack(first);
      for (Index from = 0; from < origins; ++from) fill_row(from, Row{entries + from * n, n * n});
      for (Index k = origins * n; k < n * n; ++k)
        each([&](int q) { entries[q * n * n + k] = entries[q * n * n + k - n]; });
    });
  }

  /// Calls `visit(to, predictors)` for each move from one origin, with `offset` added to them.
  template <class Visit>
  void each_predictor(Index from, const Batch& offset, Visit visit) const {
    const Index slots = states_ - 1;
    const Index terms = terms_;
    const Batch* const x = x_.data();
    const P* next = coefficients_.data() + from * slots * terms;
    for (Index slot = 0; slot < slots; ++slot) {
      Batch own = offset;
      const auto add = [&](Batch& sum, Index k) {
        each([&, coefficient = *next++](int q) { sum[q] += coefficient * x[k][q]; });
      };
      Index k = 0;
      if (terms > 8) {  // in two chains, as each addition waits for the last
        Batch odd{};
        for (; k + 1 < terms; k += 2) {
          add(own, k);
          add(odd, k + 1);
        }
        each([&](int q) { own[q] += odd[q]; });
      }
      for (; k < terms; ++k) add(own, k);
      visit(destination(from, slot), own);
    }
  }

  /// The chain rule. For each origin, after `prepare(from, origin)`, `slope_of(origin, to)` gives
  /// the derivative in a move's predictor, and `information_of(origin, to, other)` its information
  /// with another destination's.
  template <class Prepare, class SlopeOf, class InformationOf>
  void accumulate_rows(Range part, Information information, Prepare prepare, SlopeOf slope_of,
                       InformationOf information_of) {
    const Index n = states_;
    const Index terms = terms_;
    const Batch* const x = x_.data();
    const Index skipped = lanes_.packs(part.first - items_.first);
    const Index stride = information == Information::sampled ? design_->sampling_stride : 1;
    clear_padding(counts, part.size);
    clear_padding(matrices, items_.size);
    each_batch(part, [&](Index first) {
      const bool informs = information != Information::none && until_sample_-- == 0;
      if (informs) until_sample_ = stride - 1;
      if (informs) find_products(static_cast<double>(stride));
      P* gradient = gradient_.data();
      P* entries = information_.data();
      for (Index from = 0; from < origins_; ++from) {
        const Origin origin = gather(from, matrices.pack(skipped + first), counts.pack(first));
        prepare(from, origin);
        for (Index slot = 0; slot < n - 1; ++slot) {
          const Index to = destination(from, slot);
          const Batch slope = slope_of(origin, to);
          for (Index k = 0; k < terms; ++k) *gradient++ += inner(slope, x[k]);
          for (Index other = 0; informs && other <= slot; ++other, entries += products_.size()) {
            const Batch weight = information_of(origin, to, destination(from, other));
            for (const Index k : present_) entries[k] += inner(weight, products_[k]);
          }
        }
      }
    });
  }

 private:
  static P inner(const Batch& a, const Batch& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  }

  /// The origin itself has no predictor, so the slots after it are one behind.
  static Index destination(Index from, Index slot) { return slot < from ? slot : slot + 1; }

  /// Loads each batch's terms, and calls `body(its first pack)`. The last may run past the items.
  template <class Body>
  void each_batch(Range items, Body body) {
    const Lanes lanes = lanes_;
    const Index packs = lanes.packs(items.size);
    const Index terms = terms_;
    const Index stride = design_->terms.rows();
    const double* const values = design_->terms.data() + items.first;
    Batch* const x = x_.data();
    for (Index first = 0; first < packs; first += batch_size) {
      for (Index k = 0; k < terms; ++k)
        x[k] = batch([&](int q) { return lanes.read<P>(values + k * stride, first + q); });
      if (!design_->waits.empty())
        waits_ =
            batch([&](int q) { return lanes.read<P>(&design_->waits[items.first], first + q); });
      body(first);
    }
  }

  void clear_padding(PackTableOf<P>& table, Index items) const {
    std::fill_n(table.pack(lanes_.packs(items)), (batch_size - 1) * table.entries(), P{});
  }

  /// Without memory, the one origin has the counts of all.
  Origin gather(Index from, P* probabilities, P* all) {
    const Index n = states_;
    Row own{all + from * n, n * n};
    if (origins_ < n) {
      own = {pooled_.data(), n};
      std::ranges::fill(pooled_, P{});
      for (Index k = 0; k < n * n; ++k) each([&](int q) { own(k % n, q) += all[q * n * n + k]; });
    }
    Batch total = batch([&](int q) { return own(0, q); });
    for (Index to = 1; to < n; ++to) each([&](int q) { total[q] += own(to, q); });
    return {{probabilities + from * n, n * n}, own, total};
  }

  /// The products of the pairs of terms that are not all 0 here, as most of an indicator's are.
  void find_products(double weight) {
    present_.clear();
    for (Index k = 0; const auto& pair : design_->overlaps) {
      products_[k] =
          batch([&](int q) { return x_[pair[0]][q] * x_[pair[1]][q] * broadcast<P>(weight); });
      if (terms_ < 12 || design_->places[pair[0]] < 0 ||
          lanes_.total(inner(products_[k], products_[k]), 0) > 0)
        present_.push_back(k);
      ++k;
    }
  }

  const DesignTerms* design_;
  Lanes lanes_;
  Index first_coordinate_;
  Index first_block_;
  Index states_;
  Index origins_;
  Index terms_;
  Range items_;
  Index until_sample_ = 0;  // batches before the next that adds information
  std::vector<P> coefficients_;
  std::vector<P> gradient_;
  std::vector<P> information_;
  std::vector<Batch> x_;
  Batch waits_{};
  std::vector<Batch> products_;
  std::vector<Index> present_;
  std::vector<P> pooled_;
};

using TransitionTable = TransitionTableOf<Pack>;

}  // namespace pugmark::detail
