#pragma once

#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/simd/semiring.hpp>
#include <pugmark/detail/terms/design.hpp>
#include <pugmark/numeric/objective.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace pugmark::detail {

/// What a table is for, and where its coefficients are in a point.
struct TableShape {
  const Design* design;
  Index states;
  Index origins;  ///< the states that have predictors of their own: all, or without memory, one
  Lanes lanes;
  Index capacity;          ///< how many matrices it holds at a time
  Index first_coordinate;  ///< from which they run by origin, destination and term
  Index first_block;       ///< of the information, which has a block for each origin
};

/// One group's transition matrices for some rows of the design, and the way back from expected
/// counts of transitions to the gradient. This base does what is linear in the terms, and a chain's
/// own table the rest. Both take a few packs of rows at a time: enough to hide the loops over
/// states and terms, and few enough to stay in registers.
class TransitionTable {
 public:
  explicit TransitionTable(const TableShape& shape)
      : matrices(shape.lanes, shape.capacity, shape.states * shape.states),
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
        row_(states_) {
    present_.reserve(products_.size());
  }
  TransitionTable(const TransitionTable&) = delete;
  TransitionTable& operator=(const TransitionTable&) = delete;
  virtual ~TransitionTable() = default;

  PackTable matrices;
  PackTable counts;

  void load(int set, const Vector& point) {
    for (Index k = 0; k < std::ssize(coefficients_); ++k)
      lanes_.assign(coefficients_[k], set, point[first_coordinate_ + k]);
  }

  /// Computes the matrices of these rows of the design.
  virtual void fill(Range items, Arithmetic arithmetic) = 0;

  [[nodiscard]] Range items() const { return items_; }
  void clear_counts(Arithmetic arithmetic) { counts.fill(items_.size, zero_in(arithmetic)); }

  void clear_score() {
    std::ranges::fill(gradient_, Pack{});
    std::ranges::fill(information_, Pack{});
  }

  /// Adds the score of the counts, which with the matrices must be plain numbers.
  virtual void accumulate(bool with_information) = 0;

  void add_score(int set, Evaluation& result) const {
    for (Index k = 0; k < std::ssize(gradient_); ++k)
      result.gradient[first_coordinate_ + k] += lanes_.total(gradient_[k], set);
    const Pack* entry = information_.data();
    for (Index from = 0; from < origins_; ++from) {
      for (Index slot = 0; slot < states_ - 1; ++slot) {
        for (Index other = 0; other <= slot; ++other) {
          const auto part = [&](Index k, Index l) -> double& {
            return result.information[first_block_ + from](slot * terms_ + k, other * terms_ + l);
          };
          for (const auto& [k, l] : design_->overlaps)
            part(l, k) = part(k, l) += lanes_.total(*entry++, set);
        }
      }
    }
  }

 protected:
  static constexpr int batch_size = 4;
  using Batch = std::array<Pack, batch_size>;
  using Places = std::array<Index, batch_size>;  // of each pack's matrix

  /// One destination of one origin, in a batch.
  struct Move {
    const Places& at;
    const Batch& total;  ///< of the origin's counts
    const Pack* origin;  ///< its row in the first matrix
    Index to;

    [[nodiscard]] Pack probability(Index destination, int q) const {
      return origin[at[q] + destination];
    }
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

  /// One origin's predictors, probabilities or counts, by destination.
  std::vector<Batch>& row() { return row_; }

  /// Fills the matrices, for which `fill_row(from)` leaves each origin's probabilities in row().
  template <class FillRow>
  void fill_rows(Range items, FillRow fill_row) {
    items_ = items;
    const Index n = states_;
    Pack* const entries = matrices.pack(0);
    each_batch([&](const Places at) {
      for (Index from = 0; from < n; ++from) {
        if (from < origins_) fill_row(from);
        const Batch* const own = row_.data();
        for (Index to = 0; to < n; ++to)
          each([&](int q) { entries[at[q] + from * n + to] = own[to][q]; });
      }
    });
  }

  /// The chain rule. For each origin, `total_of(at, from)` gathers the counts; `slope_of(move)`
  /// then gives the derivative in a move's predictor, and `information_of(move, other)` its
  /// information with another destination's. Closures that held batches would cost a tenth of a
  /// pass in copies.
  template <class TotalOf, class SlopeOf, class InformationOf>
  void accumulate_rows(bool with_information, TotalOf total_of, SlopeOf slope_of,
                       InformationOf information_of) {
    each_batch([&](const Places at) {
      if (with_information) find_products();
      Pack* gradient = gradient_.data();
      Pack* information = information_.data();
      for (Index from = 0; from < origins_; ++from) {
        const Batch total = total_of(at, from);
        const Pack* const probabilities = matrices.pack(0) + from * states_;
        for (Index slot = 0; slot < states_ - 1; ++slot) {
          const Move move{at, total, probabilities, destination(from, slot)};
          const Batch slope = slope_of(move);
          for (const Batch& x : x_) *gradient++ += inner(slope, x);
          for (Index other = 0; other <= slot && with_information;
               ++other, information += products_.size()) {
            const Batch weight = information_of(move, destination(from, other));
            for (const Index k : present_) information[k] += inner(weight, products_[k]);
          }
        }
      }
    });
  }

  /// Writes one origin's linear predictors to row(), and returns their largest.
  Batch predict(Index from, double diagonal) {
    Batch top = row_[from] = batch([&](int) { return broadcast(diagonal); });
    const Pack* next = coefficients_.data() + from * (states_ - 1) * terms_;
    for (Index slot = 0; slot < states_ - 1; ++slot) {
      Batch own{};
      for (const Batch& x : x_)
        each([&, coefficient = *next++](int q) { own[q] += coefficient * x[q]; });
      each([&](int q) { top[q] = larger(top[q], own[q]); });
      row_[destination(from, slot)] = own;
    }
    return top;
  }

  /// Writes one origin's counts to row(), and returns their total. Without memory, the one origin
  /// has the counts of all.
  Batch gather_counts(const Places& at, Index from) {
    const Pack* const all = counts.pack(0);
    const Index end = (origins_ == states_ ? from + 1 : states_) * states_;
    Batch total{};
    for (Index to = 0; to < states_; ++to) {
      Batch own{};
      for (Index k = from * states_ + to; k < end; k += states_)
        each([&](int q) { own[q] += q < real_ ? all[at[q] + k] : Pack{}; });
      each([&](int q) { total[q] += own[q]; });
      row_[to] = own;
    }
    return total;
  }

 private:
  static Pack inner(const Batch& a, const Batch& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  }

  /// The origin itself has no predictor, so the slots after it are one behind.
  static Index destination(Index from, Index slot) { return slot < from ? slot : slot + 1; }

  /// Loads each batch's terms. The last is filled up with its last pack, which counts only once.
  template <class Body>
  void each_batch(Body body) {
    const Index packs = lanes_.packs(items_.size);
    for (Index first = 0; first < packs; first += batch_size) {
      Places at{};
      each([&](int q) { at[q] = std::min(first + q, packs - 1); });
      for (Index k = 0; k < terms_; ++k)
        x_[k] = batch([&, column = &design_->terms(items_.first, k)](int q) {
          return lanes_.read(column, at[q]);
        });
      real_ = std::min<Index>(batch_size, packs - first);
      each([&](int q) { at[q] *= states_ * states_; });
      body(at);
    }
  }

  /// The products of the pairs of terms that are not all 0 here, as most of an indicator's are.
  void find_products() {
    present_.clear();
    for (Index k = 0; const auto& pair : design_->overlaps) {
      products_[k] = batch([&](int q) { return x_[pair[0]][q] * x_[pair[1]][q]; });
      if (terms_ < 12 || sum(inner(products_[k], products_[k])) > 0) present_.push_back(k);
      ++k;
    }
  }

  const Design* design_;
  Lanes lanes_;
  Index first_coordinate_;
  Index first_block_;
  Index states_;
  Index origins_;
  Index terms_;
  Range items_;
  Index real_ = 0;  // packs in the current batch
  std::vector<Pack> coefficients_;
  std::vector<Pack> gradient_;
  std::vector<Pack> information_;
  std::vector<Batch> x_;
  std::vector<Batch> products_;
  std::vector<Index> present_;
  std::vector<Batch> row_;
};

}  // namespace pugmark::detail
