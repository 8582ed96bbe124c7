#pragma once

#include <pugmark/inference/problem.hpp>
#include <pugmark/numeric/lanes.hpp>
#include <pugmark/numeric/semiring.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// One group's transition matrices for some rows of the design, and the way back from expected
/// counts of transitions to the gradient in the logits. States and terms are few and rows many, so
/// every inner loop runs over packs of rows.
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
        logits_(origins_ * (states_ - 1) * terms_),
        gradient_(logits_.size()),
        information_(origins_ * states_ * (states_ - 1) / 2 * problem.design.overlaps.size()),
        x_(lanes.packs(capacity) * terms_),
        totals_(lanes.packs(capacity)),
        weights_(totals_.size()) {}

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
    for (Index k = 0; k < terms_; ++k) {
      const double* column = &problem_->design.terms(items.first, k);
      each_pack(
          [x = term(k), column, lanes = lanes_](Index p, Index) { x[p] = lanes.read(column, p); });
    }
    for (Index from = 0; from < origins_; ++from) {
      predict(from);
      normalise(matrices.pack(0) + from * states_, arithmetic);
    }
    for (Index k = origins_ * states_; k < states_ * states_; ++k) {
      each_pack([entry = matrices.pack(0) + k, n = states_](Index, Index at) {
        entry[at] = entry[at - n];
      });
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
    Pack* gradient = gradient_.data();
    Pack* information = information_.data();
    for (Index from = 0; from < origins_; ++from) {
      // Without memory, the one origin has the counts of all.
      const Index sources = origins_ == states_ ? 1 : states_;
      add_up(totals_.data(), from * states_, sources * states_, 1);
      const Pack* const probability = matrices.pack(0) + from * states_;
      for (Index slot = 0; slot < states_ - 1; ++slot) {
        const Index to = destination(from, slot);
        add_up(weights_.data(), from * states_ + to, sources, states_);
        each_pack([excess = weights_.data(), total = totals_.data(), own = probability + to](
                      Index p, Index at) { excess[p] -= total[p] * own[at]; });
        for (Index k = 0; k < terms_; ++k) {
          *gradient++ +=
              sum_over_packs([w = weights_.data(), x = term(k)](Index p) { return w[p] * x[p]; });
        }
        for (Index other = 0; other <= slot && with_information; ++other) {
          information = add_information(probability + to, probability + destination(from, other),
                                        information);
        }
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
      for (Index slot = 0; slot < states_ - 1; ++slot) {
        for (Index other = 0; other <= slot; ++other) {
          auto part =
              result.information[block(from)].block(slot * terms_, other * terms_, terms_, terms_);
          for (const auto& [k, l] : problem_->design.overlaps)
            part(l, k) = part(k, l) += lanes_.total(*entry++, set);
        }
      }
    }
  }

 private:
  [[nodiscard]] Index block(Index from) const {
    return problem_->coordinates.transition_block(group_, from);
  }
  /// The origin itself has no logits, so the slots after it are one behind.
  static Index destination(Index from, Index slot) { return slot < from ? slot : slot + 1; }
  Pack* term(Index k) { return x_.data() + k * lanes_.packs(items_.size); }

  /// Calls `body(pack, offset of its matrix)`.
  template <class Body>
  [[gnu::flatten]] void each_pack(Body body) const {
    const Index packs = lanes_.packs(items_.size);
    const Index entries = matrices.entries();
#pragma GCC unroll 2
    for (Index p = 0; p < packs; ++p) body(p, p * entries);
  }

  template <class Term>
  [[nodiscard]] Pack sum_over_packs(Term term_of) const {
    return sum_over(lanes_.packs(items_.size), term_of);
  }

  /// Sums `number` entries of the counts, `stride` apart.
  void add_up(Pack* result, Index first, Index number, Index stride) {
    const Pack* count = counts.pack(0) + first;
    each_pack([=](Index p, Index at) { result[p] = count[at]; });
    for (Index k = 1; k < number; ++k)
      each_pack([=](Index p, Index at) { result[p] += count[at + k * stride]; });
  }

  /// Writes one origin's linear predictors, and their largest to `weights_`.
  void predict(Index from) {
    Pack* const row = matrices.pack(0) + from * states_;
    Pack* const top = weights_.data();
    const Pack stay = broadcast(problem_->model.semi_markov() ? impossible_logit : 0);
    each_pack([=](Index p, Index at) { top[p] = row[at + from] = stay; });
    const Pack* logits = logits_.data() + from * (states_ - 1) * terms_;
    for (Index slot = 0; slot < states_ - 1; ++slot, logits += terms_) {
      Pack* const entry = row + destination(from, slot);
      each_pack(
          [=, x = term(0), logit = logits[0]](Index p, Index at) { entry[at] = logit * x[p]; });
      for (Index k = 1; k < terms_; ++k) {
        each_pack(
            [=, x = term(k), logit = logits[k]](Index p, Index at) { entry[at] += logit * x[p]; });
      }
      each_pack([=](Index p, Index at) { top[p] = larger(top[p], entry[at]); });
    }
  }

  void normalise(Pack* row, Arithmetic arithmetic) {
    const bool scaled = arithmetic == Arithmetic::scaled;
    Pack* const total = totals_.data();
    each_pack([=](Index p, Index) { total[p] = Pack{}; });
    for (Pack* entry = row; entry < row + states_; ++entry) {
      each_pack([=, top = weights_.data()](Index p, Index at) {
        const Pack predictor = entry[at] - top[p];
        const Pack odds = exp_without_overflow(predictor);
        total[p] += odds;
        entry[at] = scaled ? odds : predictor;
      });
    }
    each_pack([=](Index p, Index) { total[p] = scaled ? 1 / total[p] : log(total[p]); });
    for (Pack* entry = row; entry < row + states_; ++entry) {
      each_pack([=](Index p, Index at) {
        const Pack value = entry[at];
        entry[at] =
            scaled ? value * total[p] : (value < impossible_below ? -infinity : value - total[p]);
      });
    }
  }

  /// The multinomial's, for two destinations: total (diag p - p p'), times x x'.
  Pack* add_information(const Pack* first, const Pack* second, Pack* entry) {
    Pack* const weight = weights_.data();
    each_pack(
        [=, total = totals_.data(), diagonal = first == second ? 1.0 : 0.0](Index p, Index at) {
          weight[p] = total[p] * first[at] * (diagonal - second[at]);
        });
    for (const auto& [k, l] : problem_->design.overlaps) {
      *entry++ += sum_over_packs(
          [=, a = term(k), b = term(l)](Index p) { return weight[p] * a[p] * b[p]; });
    }
    return entry;
  }

  const Problem* problem_;
  Lanes lanes_;
  Index group_;
  Index states_;
  Index origins_;
  Index terms_;
  Range items_;
  std::vector<Pack> logits_;
  std::vector<Pack> gradient_;
  std::vector<Pack> information_;
  std::vector<Pack> x_;  // term by pack
  std::vector<Pack> totals_;
  std::vector<Pack> weights_;
};

}  // namespace pugmark
