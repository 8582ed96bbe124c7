#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/detail/terms/covariates.hpp>
#include <pugmark/model/effect.hpp>
#include <pugmark/numeric/special.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

namespace pugmark::detail {

/// An effect's terms in each row, track by track: the linear ones less their centres, then the
/// cosine and sine of each pull. A term is stored from its first row that is not 0 to its last, and
/// a random intercept's terms as each row's level.
class EffectDesign {
 public:
  class Term {
   public:
    [[nodiscard]] bool meets(Range block) const {
      return block.first < rows_.end() && rows_.first < block.end();
    }
    /// The term's values from a row on. The block that starts there must meet the term.
    [[nodiscard]] const double* from(Index row) const {
      return &values_[row - rows_.first + margin];
    }

    [[nodiscard]] double at(Index row) const { return meets({row, 1}) ? *from(row) : 0; }

   private:
    friend EffectDesign;
    static constexpr Index margin = longest_block + pack_width;

    /// Rows come in order, or again.
    void set(Index row, double value) {
      if (value == 0 && row >= rows_.end()) return;
      if (values_.empty()) rows_.first = row;
      rows_.size = std::max(rows_.size, row + 1 - rows_.first);
      values_.resize(rows_.size + 2 * margin);
      values_[row - rows_.first + margin] = value;
    }
    [[nodiscard]] ConstSlice over(Range part) const {
      return {part.size > 0 ? from(part.first) : nullptr, part.size};
    }

    Range rows_;
    Numbers values_;
  };

  std::vector<Term> terms;
  std::vector<Index> common;  ///< the linear terms that are not of a level; the others are empty

  /// Rows for set_row() to write, in order.
  EffectDesign(const Effect& effect, Index rows)
      : terms(effect.size() + effect.pulls.size()),
        rows_(rows),
        basis_(effect.linear() + 1),
        levels_(effect.terms.level_terms().size(), RowList(rows, -1)),
        runs_(rows) {
    for (Index k = 0; k < effect.linear(); ++k) {
      if (!effect.terms.is_level_term(k + 1)) common.push_back(k);
    }
  }

  /// One row, for set_row() to write without allocating.
  explicit EffectDesign(const Effect& effect) : EffectDesign(effect, 1) {
    for (const Index k : common) terms[k].set(0, 1);
    for (Term& term : std::span{terms}.subspan(effect.linear())) term.set(0, 1);
  }

  EffectDesign(const Effect& effect, const Tracks& tracks) : EffectDesign(effect, tracks.rows()) {
    const Matrix inputs = read_inputs(effect.terms, tracks);
    std::vector<const Numbers*> pulls;
    for (const std::string& column : effect.pulls) pulls.push_back(&tracks.table().numbers(column));
    Numbers angles(pulls.size());
    for (Index t = 0; const auto row : tracks.order()) {
      for (std::size_t k = 0; k < pulls.size(); ++k) angles[k] = (*pulls[k])[row];
      set_row(effect, t, inputs.data() + t * inputs.rows(), angles.data(),
              [&] { return tracks.table().place(row); });
      ++t;
    }
  }

  /// Some rows of another that has no levels, in any order. A row of -1 has no terms.
  EffectDesign(const EffectDesign& all, const RowList& rows)
      : terms(all.terms.size()), common(all.common), rows_(std::ssize(rows)), runs_(rows_) {
    std::iota(runs_.begin(), runs_.end(), 0);
    for (std::size_t k = 0; k < terms.size(); ++k) {
      for (Index t = 0; t < rows_; ++t) terms[k].set(t, all.terms[k].at(rows[t]));
    }
  }

  void set_row(const Effect& effect, Index row, const double* inputs, const double* angles,
               Place place) {
    bool same = row > 0;
    const auto write = [&](Term& term, double value) {
      same = same && term.at(row - 1) == value;
      term.set(row, value);
    };
    for (std::size_t k = 0; const auto& [input, own] : effect.terms.level_terms()) {
      const double level = inputs[input];
      if (!(level >= 0 && level <= static_cast<double>(own.size)))
        effect.terms.basis(inputs, basis_.data(), place);  // refuses it
      RowList& codes = levels_[k++];
      const auto index = static_cast<Index>(level);  // one past the last is the population
      codes[row] = static_cast<std::int32_t>(index < own.size ? own.first - 1 + index : -1);
      same = same && codes[row] == codes[row - 1];
    }
    effect.terms.basis(inputs, basis_.data(), place, false);
    for (const Index k : common) write(terms[k], basis_[k + 1] - effect.centre(k));
    auto term = terms.begin() + effect.linear();
    for (const std::string& column : effect.pulls) {
      const double angle = *angles++;
      if (std::abs(angle) > 2 * pi + 0.01)
        throw InputError("column '", column, "', ", place(), ": ", angle,
                         " is not an angle in radians; convert degrees");
      write(*term++, is_missing(angle) ? 0 : std::cos(angle));
      write(*term++, is_missing(angle) ? 0 : std::sin(angle));
    }
    repeats_ += same ? 1 : 0;
    runs_[row] = same ? runs_[row - 1] : static_cast<std::int32_t>(row);
  }

  /// The linear term that one of the random intercepts has in a row, or -1.
  [[nodiscard]] Index level_term(std::size_t intercept, Index row) const {
    return row < rows_ ? levels_[intercept][row] : -1;
  }

  /// Whether most rows have the terms of the row before.
  [[nodiscard]] bool has_runs() const { return 2 * repeats_ > rows_; }

  /// The first row since which the terms are as they are in this one.
  [[nodiscard]] Index run_start(Index row) const { return row < rows_ ? runs_[row] : row; }

  /// The mean of each linear term; but 0 for a smooth's, which is about 0 already, and for an
  /// indicator, which is measured from its reference level.
  [[nodiscard]] Numbers centres(const Effect& effect) const {
    Numbers means(effect.linear());
    for (Index k = 0; k < effect.linear(); ++k) {
      const auto values = terms[k].over(terms[k].rows_);
      const bool indicator = std::ranges::all_of(values, [](double x) { return x == x * x; });
      if (!indicator && !effect.terms.is_penalised(k + 1))
        means[k] = sum(values) / static_cast<double>(rows_);
    }
    return means;
  }

  /// The typical size of each coefficient's term; 0 if the rows cannot tell it from earlier ones.
  [[nodiscard]] Numbers scales(const Effect& effect) const {
    std::vector<Index> plain;
    std::ranges::copy_if(common, std::back_inserter(plain),
                         [&](Index k) { return !effect.terms.is_penalised(k + 1); });
    Matrix gram = Matrix::Zero(std::ssize(plain) + 1, std::ssize(plain) + 1);
    gram(0, 0) = static_cast<double>(rows_);
    for (Index k = 0; k < std::ssize(plain); ++k) {
      const Term& own = terms[plain[k]];
      gram(k + 1, 0) = sum(own.over(own.rows_));
      for (Index l = 0; l <= k; ++l) gram(k + 1, l + 1) = product(own, terms[plain[l]]);
    }
    Cholesky independent;
    independent.compute(gram, 1e-13);
    Numbers result(effect.size(), 1);
    for (Index k = 1; const Index term : plain) {
      double fourth = 0;
      for (const double x : terms[term].over(terms[term].rows_)) fourth += square(x * x);
      result[term] = independent.keeps(k) ? std::sqrt(fourth / gram(k, k)) : 0;
      ++k;
    }
    return result;
  }

 private:
  static double product(const Term& a, const Term& b) {
    const Index first = std::max(a.rows_.first, b.rows_.first);
    const Range both{first, std::max<Index>(std::min(a.rows_.end(), b.rows_.end()) - first, 0)};
    return dot(a.over(both), b.over(both));
  }

  Index rows_;
  Index repeats_ = 0;
  Numbers basis_;
  std::vector<RowList> levels_;  // for each random intercept, as level_term() gives them
  RowList runs_;                 // as run_start() gives them
};

}  // namespace pugmark::detail
