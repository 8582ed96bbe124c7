#pragma once

#include <pugmark/inference/problem.hpp>
#include <pugmark/numeric/lanes.hpp>
#include <pugmark/numeric/semiring.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// One group's transition matrices for some rows of the design, and the way back from expected
/// counts of transitions to the gradient in the logits.
class TransitionTable {
 public:
  TransitionTable(const Problem& problem, int group, Lanes lanes, Index capacity)
      : matrices(lanes, capacity, Index{problem.model.states()} * problem.model.states()),
        counts(matrices),
        problem_(&problem),
        lanes_(lanes),
        group_(group),
        states_(problem.model.states()),
        origins_(problem.model.parameters().origins()),
        terms_(problem.design.terms.cols()),
        size_((states_ - 1) * terms_),
        logits_(origins_ * size_),
        gradient_(origins_ * size_),
        information_(origins_ * size_ * (size_ + 1) / 2),
        x_(terms_),
        row_(states_) {}

  PackTable matrices;
  PackTable counts;

  void load(int set, const Vector& point) {
    const Index first = problem_->coordinates.range(block(0)).first;
    for (Index k = 0; k < std::ssize(logits_); ++k)
      lanes_.assign(logits_[k], set, point[first + k]);
  }

  /// Computes the matrices of these rows of the design.
  void fill(Range items, Arithmetic arithmetic) {
    items_ = items;
    for (Index pack = 0; pack < lanes_.packs(items.size); ++pack) {
      read_terms(pack);
      Pack* const matrix = matrices.pack(pack);
      for (Index from = 0; from < origins_; ++from)
        softmax_row(from, arithmetic, matrix + from * states_);
      for (Index k = origins_ * states_; k < states_ * states_; ++k)
        matrix[k] = matrix[k - states_];
    }
  }

  [[nodiscard]] Range items() const { return items_; }
  void clear_counts(Arithmetic arithmetic) { counts.fill(items_.size, zero_in(arithmetic)); }

  void clear_score() {
    std::ranges::fill(gradient_, Pack{});
    std::ranges::fill(information_, Pack{});
  }

  /// Adds the score of the counts, which with the matrices must be plain numbers.
  void accumulate(bool with_information) {
    for (Index pack = 0; pack < lanes_.packs(items_.size); ++pack) {
      read_terms(pack);
      for (Index from = 0; from < origins_; ++from) {
        const Pack* count = counts.pack(pack) + from * states_;
        std::copy_n(count, states_, row_.begin());
        for (Index k = origins_ * states_; k < states_ * states_; ++k)
          row_[k % states_] += count[k];
        Pack total{};
        for (const Pack part : row_) total += part;
        const Pack* probability = matrices.pack(pack) + from * states_;
        add_gradient(from, total, probability);
        if (with_information) add_information(from, total, probability);
      }
    }
  }

  void add_score(int set, Evaluation& result) const {
    const Index first = problem_->coordinates.range(block(0)).first;
    for (Index k = 0; k < std::ssize(gradient_); ++k) {
      result.gradient[first + k] += lanes_.total(gradient_[k], set);
    }
    const Pack* entry = information_.data();
    for (Index from = 0; from < origins_; ++from) {
      Matrix& information = result.information[block(from)];
      for (Index a = 0; a < size_; ++a) {
        for (Index b = 0; b <= a; ++b) information(a, b) += lanes_.total(*entry++, set);
      }
    }
  }

 private:
  [[nodiscard]] Index block(Index from) const {
    return problem_->coordinates.transition_block(group_, from);
  }
  /// The origin itself has no logits, so the slots after it are one behind.
  static Index destination(Index from, Index slot) { return slot < from ? slot : slot + 1; }

  void read_terms(Index pack) {
    for (Index k = 0; k < terms_; ++k) {
      x_[k] = lanes_.read(&problem_->design.terms(items_.first, k), pack);
    }
  }

  void softmax_row(Index from, Arithmetic arithmetic, Pack* result) {
    const Pack* logit = logits_.data() + from * size_;
    Pack top{};
    result[from] = Pack{};
    for (Index slot = 0; slot < states_ - 1; ++slot) {
      Pack predictor{};
      for (const Pack term : x_) predictor += term * *logit++;
      result[destination(from, slot)] = predictor;
      top = larger(top, predictor);
    }
    Pack total{};
    for (Index to = 0; to < states_; ++to)
      total += row_[to] = exp_without_overflow(result[to] - top);
    if (arithmetic == Arithmetic::scaled) {
      const Pack inverse = 1 / total;
      for (Index to = 0; to < states_; ++to) result[to] = row_[to] * inverse;
    } else {
      const Pack log_total = log(total);
      for (Index to = 0; to < states_; ++to) {
        result[to] = result[to] < -1e200 ? broadcast(-infinity) : result[to] - top - log_total;
      }
    }
  }

  void add_gradient(Index from, Pack total, const Pack* probability) {
    Pack* gradient = gradient_.data() + from * size_;
    for (Index slot = 0; slot < states_ - 1; ++slot) {
      const Index to = destination(from, slot);
      const Pack excess = row_[to] - total * probability[to];
      for (const Pack term : x_) *gradient++ += excess * term;
    }
  }

  /// The multinomial's: total (diag p - p p'), times x x'.
  void add_information(Index from, Pack total, const Pack* probability) {
    Pack* entry = information_.data() + from * size_ * (size_ + 1) / 2;
    for (Index slot = 0; slot < states_ - 1; ++slot) {
      const Pack p = probability[destination(from, slot)];
      for (Index k = 0; k < terms_; ++k) {
        if (lanes_.many() && x_[k][0] == 0) {  // most indicators are
          entry += slot * terms_ + k + 1;
          continue;
        }
        const Pack weight = total * p * x_[k];
        for (Index other = 0; other < slot; ++other) {
          const Pack share = weight * probability[destination(from, other)];
          for (const Pack term : x_) *entry++ -= share * term;
        }
        for (Index l = 0; l <= k; ++l) *entry++ += weight * (1 - p) * x_[l];
      }
    }
  }

  const Problem* problem_;
  Lanes lanes_;
  Index group_;
  Index states_;
  Index origins_;
  Index terms_;
  Index size_;  // coordinates per origin
  Range items_;
  std::vector<Pack> logits_;
  std::vector<Pack> gradient_;
  std::vector<Pack> information_;
  std::vector<Pack> x_;
  std::vector<Pack> row_;
};

}  // namespace pugmark
