#pragma once

#include <pugmark/detail/pass/prepared_data.hpp>
#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/simd/semiring.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace pugmark::detail {

/// One group's transition matrices for some rows of the design, and the way back from expected
/// counts of transitions to the gradient in the logits. It takes a few packs of rows at a time:
/// enough to hide the loops over states and terms, and few enough to stay in registers.
class TransitionTable {
 public:
  TransitionTable(const PreparedData& problem, int group, Lanes lanes, Index capacity)
      : matrices(lanes, capacity, Index{problem.model.states()} * problem.model.states()),
        counts(matrices),
        problem_(&problem),
        lanes_(lanes),
        group_(group),
        states_(problem.model.states()),
        origins_(problem.model.parameters().origins()),
        terms_(problem.design.terms.cols()),
        logits_(origins_ * (states_ - 1) * terms_),
        gradient_(logits_.size()),
        information_(origins_ * states_ * (states_ - 1) / 2 * problem.design.overlaps.size()),
        x_(terms_),
        products_(problem.design.overlaps.size()),
        row_(states_) {
    present_.reserve(products_.size());
  }

  PackTable matrices;
  PackTable counts;

  void load(int set, const Vector& point) {
    const Index first = problem_->coordinates.range(block(0)).first;
    for (Index k = 0; k < std::ssize(logits_); ++k)
      lanes_.assign(logits_[k], set, point[first + k]);
  }

  /// Computes the matrices of these rows of the design.
  [[gnu::flatten]] void fill(Range items, Arithmetic arithmetic) {
    items_ = items;
    const Index n = states_;
    Pack* const entries = matrices.pack(0);
    each_batch([&](const Places at) {
      for (Index from = 0; from < n; ++from) {
        if (from < origins_) normalise(predict(from), arithmetic);
        for (Index to = 0; to < n; ++to)
          each([&, own = row_[to]](int q) { entries[at[q] + from * n + to] = own[q]; });
      }
    });
  }

  [[nodiscard]] Range items() const { return items_; }
  void clear_counts(Arithmetic arithmetic) { counts.fill(items_.size, zero_in(arithmetic)); }

  void clear_score() {
    std::ranges::fill(gradient_, Pack{});
    std::ranges::fill(information_, Pack{});
  }

  /// Adds the score of the counts, which with the matrices must be plain numbers.
  [[gnu::flatten]] void accumulate(bool with_information) {
    each_batch([&](const Places at) {
      if (with_information) find_products();
      Pack* gradient = gradient_.data();
      Pack* information = information_.data();
      for (Index from = 0; from < origins_; ++from) {
        const Batch total = gather_counts(at, from);
        const Pack* const probabilities = matrices.pack(0) + from * states_;
        for (Index slot = 0; slot < states_ - 1; ++slot) {
          const Index to = destination(from, slot);
          const Batch expected = batch([&](int q) { return total[q] * probabilities[at[q] + to]; });
          const Batch excess = batch([&](int q) { return row_[to][q] - expected[q]; });
          for (const Batch& x : x_) *gradient++ += inner(excess, x);
          // The multinomial's information: total (diag p - p p'), times x x'.
          for (Index other = 0; other <= slot && with_information;
               ++other, information += products_.size()) {
            const Batch weight = batch([&, next = destination(from, other)](int q) {
              return expected[q] * ((other == slot ? 1.0 : 0.0) - probabilities[at[q] + next]);
            });
            for (const Index k : present_) information[k] += inner(weight, products_[k]);
          }
        }
      }
    });
  }

  void add_score(int set, Evaluation& result) const {
    const Index first = problem_->coordinates.range(block(0)).first;
    for (Index k = 0; k < std::ssize(gradient_); ++k)
      result.gradient[first + k] += lanes_.total(gradient_[k], set);
    const Pack* entry = information_.data();
    for (Index from = 0; from < origins_; ++from) {
      for (Index slot = 0; slot < states_ - 1; ++slot) {
        for (Index other = 0; other <= slot; ++other) {
          const auto part = [&](Index k, Index l) -> double& {
            return result.information[block(from)](slot * terms_ + k, other * terms_ + l);
          };
          for (const auto& [k, l] : problem_->design.overlaps)
            part(l, k) = part(k, l) += lanes_.total(*entry++, set);
        }
      }
    }
  }

 private:
  static constexpr int batch_size = 4;
  using Batch = std::array<Pack, batch_size>;
  using Places = std::array<Index, batch_size>;  // of each pack's matrix

  template <class Body>
  static void each(Body body) {
#pragma GCC unroll 4
    for (int q = 0; q < batch_size; ++q) body(q);
  }
  template <class Value>
  static Batch batch(Value value) {
    return {value(0), value(1), value(2), value(3)};
  }
  static Pack inner(const Batch& a, const Batch& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  }

  [[nodiscard]] Index block(Index from) const {
    return problem_->coordinates.transition_block(group_, from);
  }
  /// The origin itself has no logits, so the slots after it are one behind.
  static Index destination(Index from, Index slot) { return slot < from ? slot : slot + 1; }

  /// Loads each batch's terms. The last is filled up with its last pack, which counts only once.
  template <class Body>
  void each_batch(Body body) {
    const Index packs = lanes_.packs(items_.size);
    for (Index first = 0; first < packs; first += batch_size) {
      Places at{};
      each([&](int q) { at[q] = std::min(first + q, packs - 1); });
      for (Index k = 0; k < terms_; ++k)
        x_[k] = batch([&, column = &problem_->design.terms(items_.first, k)](int q) {
          return lanes_.read(column, at[q]);
        });
      real_ = std::min<Index>(batch_size, packs - first);
      each([&](int q) { at[q] *= states_ * states_; });
      body(at);
    }
  }

  /// Writes one origin's linear predictors to `row_`, and returns their largest.
  Batch predict(Index from) {
    Batch top = row_[from] =
        batch([&](int) { return broadcast(problem_->model.semi_markov() ? impossible_logit : 0); });
    const Pack* logit = logits_.data() + from * (states_ - 1) * terms_;
    for (Index slot = 0; slot < states_ - 1; ++slot) {
      Batch own{};
      for (const Batch& x : x_)
        each([&, coefficient = *logit++](int q) { own[q] += coefficient * x[q]; });
      each([&](int q) { top[q] = larger(top[q], own[q]); });
      row_[destination(from, slot)] = own;
    }
    return top;
  }

  void normalise(const Batch top, Arithmetic arithmetic) {
    const bool scaled = arithmetic == Arithmetic::scaled;
    Batch total{};
    for (Batch& entry : row_) {
      each([&](int q) {
        const Pack predictor = entry[q] - top[q];
        const Pack odds = exp_without_overflow(predictor);
        total[q] += odds;
        entry[q] = scaled ? odds : predictor;
      });
    }
    if (scaled) {
      const Batch inverse = batch([&](int q) { return 1 / total[q]; });
      for (Batch& entry : row_) each([&](int q) { entry[q] *= inverse[q]; });
      return;
    }
    for (int q = 0; q < batch_size; ++q) {
      const Pack log_total = log(total[q]);
      for (Batch& entry : row_)
        entry[q] = entry[q] < impossible_below ? -infinity : entry[q] - log_total;
    }
  }

  /// Writes one origin's counts to `row_`, and returns their total. Without memory, the one origin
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

  /// The products of the pairs of terms that are not all 0 here, as most of an indicator's are.
  void find_products() {
    present_.clear();
    for (Index k = 0; const auto& pair : problem_->design.overlaps) {
      products_[k] = batch([&](int q) { return x_[pair[0]][q] * x_[pair[1]][q]; });
      if (terms_ < 12 || sum(inner(products_[k], products_[k])) > 0) present_.push_back(k);
      ++k;
    }
  }

  const PreparedData* problem_;
  Lanes lanes_;
  Index group_;
  Index states_;
  Index origins_;
  Index terms_;
  Range items_;
  Index real_ = 0;  // packs in the current batch
  std::vector<Pack> logits_;
  std::vector<Pack> gradient_;
  std::vector<Pack> information_;
  std::vector<Batch> x_;
  std::vector<Batch> products_;
  std::vector<Index> present_;
  std::vector<Batch> row_;
};

}  // namespace pugmark::detail
