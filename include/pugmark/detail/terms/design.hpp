#pragma once

#include <pugmark/detail/linear/principal_terms.hpp>
#include <pugmark/detail/terms/covariates.hpp>
#include <pugmark/detail/terms/cycle.hpp>
#include <pugmark/detail/terms/formula.hpp>
#include <pugmark/numeric/random.hpp>

#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// Equal columns share a class, unless that would make more than `limit` classes.
struct Classes {
  RowList of_column;
  RowList first_member;

  Classes(const Matrix& columns, Index limit) : of_column(columns.cols()), first_member{0} {
    if (columns.rows() == 0) return;
    // Open addressing, as this runs for every row.
    const std::size_t mask =
        std::bit_ceil(static_cast<std::size_t>(4 * std::min(limit, columns.cols()) + 4)) - 1;
    RowList slots(mask + 1, -1);
    first_member.clear();
    for (std::int32_t item = 0; item < columns.cols() && size() <= limit; ++item) {
      const ConstSlice own = column_of(columns, item);
      std::uint64_t hash = 0;
      for (const double value : own)
        hash = Random::derive(hash, std::bit_cast<std::uint64_t>(value));
      std::size_t slot = hash & mask;
      while (slots[slot] >= 0 &&
             !std::equal(own.begin(), own.end(), &columns(0, first_member[slots[slot]])))
        slot = (slot + 1) & mask;
      if (slots[slot] < 0) {
        slots[slot] = static_cast<std::int32_t>(size());
        first_member.push_back(item);
      }
      of_column[item] = slots[slot];
    }
    if (size() > limit) {
      std::iota(of_column.begin(), of_column.end(), 0);
      first_member = of_column;
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(first_member); }
  [[nodiscard]] Matrix distinct(const Matrix& columns) const {
    Matrix result(columns.rows(), size());
    for (Index k = 0; k < size(); ++k)
      assign(column_of(result, k), column_of(columns, first_member[k]));
    return result;
  }
};

/// What a table of transition matrices reads of a design.
struct DesignTerms {
  static constexpr Index padding = Index{4} * pack_width;  ///< rows: a table reads 4 packs at once

  Matrix terms;  ///< whitened, with one row for each matrix, then padding
  /// The pairs of terms, later one first, that are ever both other than 0. Indicators have few, and
  /// a minor term pairs with itself alone.
  std::vector<std::array<Index, 2>> overlaps;
  std::vector<Index> places;  ///< of each term among those that are not minor, or -1
  Index sampling_stride = 1;  ///< one row in this many still tells enough of every term
  Numbers waits{};            ///< for each row of the terms, if the chain is in continuous time
};

/// A chain's formula applied to tracks. Rows with the same terms share a class, and so one
/// matrix: hour of day needs 24 of them, however long the tracks. The terms have a row for each
/// class, then `starts` cycles of `cycle_length` rows.
struct Design : DesignTerms {
  static constexpr Index max_classes = 2048;  // beyond it, the matrices leave the cache

  static constexpr Index max_cycle_rows = 1'000'000;

  Whitening whitening;
  Index classes = 0;
  bool per_row = false;    ///< every row is its own class
  bool saturated = false;  ///< every class has exactly one term, which is 1
  RowList moves;           ///< as in ChainBlock
  Index starts = 1;        ///< how many different initial distributions there are
  Index cycle_length = 0;  ///< how many matrices define each, if they are stationary
  /// The predictor at which a move comes about once in a row. Starting values are relative to it.
  double baseline = 0;

  /// `time_step` matters to stationary initial distributions only.
  Design(const Formula& formula, const Tracks& tracks, bool stationary, double time_step) {
    const Matrix covariates = read_inputs(formula, tracks);
    const Matrix raw = classify(formula, covariates, tracks);
    Numbers sizes(classes, classes == 1 ? static_cast<double>(moves.size()) : 0);
    for (std::size_t t = 0; t < moves.size() && classes > 1; ++t) sizes[moves[t]] += 1;
    for (const auto& track : tracks.tracks()) moves[track.span.first] = ~0;
    const Matrix cycles =
        stationary ? start_cycles(formula, covariates, tracks, time_step) : Matrix(raw.rows(), 0);

    terms = Matrix::Zero(classes + cycles.cols() + padding, std::ssize(formula.terms()));
    Vector weights = Vector::Zero(terms.rows());

    for (Index item = 0; item < classes + cycles.cols(); ++item) {
      for (Index k = 0; k < terms.cols(); ++k)
        terms(item, k) = item < classes ? raw(k, item) : cycles(k, item - classes);
      weights[item] = item < classes ? sizes[item] : 1;
    }
    whitening = whiten(terms, weights, [&](Index term) { return formula.is_penalised(term); });
    saturated = formula.intercepts() == terms.cols();
    if (!formula.wait_column().empty()) take_waits(raw);
    for (const Smooth& smooth : formula.smooths()) {
      if (smooth.levels_of.empty())
        to_principal_terms(terms, weights,
                           {whitening.places[smooth.terms.first], smooth.terms.size}, whitening);
    }
    find_overlaps();
    if (per_row) sampling_stride = widest_stride();
  }

 private:
  /// A stationary start is the same after any wait, so it gets the usual one: their geometric mean.
  void take_waits(const Matrix& raw) {
    const auto wait = raw.row(terms.cols());
    double count = 0;
    for (const std::int32_t own : moves) {
      if (own >= 0 && wait[own] > 0) baseline -= (std::log(wait[own]) + baseline) / ++count;
    }
    waits.assign(wait.begin(), wait.end());
    waits.resize(terms.rows(), std::exp(-baseline));
  }

  void find_overlaps() {
    for (Index k = 0, next = 0; k < terms.cols(); ++k) {
      places.push_back(whitening.minor[k] ? -1 : next++);
      for (Index l = 0; l <= k; ++l) {
        if (l < k && (whitening.minor[k] || whitening.minor[l])) continue;
        Index item = 0;
        while (item < terms.rows() && terms(item, k) * terms(item, l) == 0) ++item;
        if (item < terms.rows()) overlaps.push_back({k, l});
      }
    }
  }

  /// Strides are primes, so that they do not lock onto a daily cycle.
  [[nodiscard]] Index widest_stride() const {
    constexpr double enough_rows = 150;
    double fewest = infinity;  // of the rows that carry a term, each counted by its size
    for (Index k = 0; k < terms.cols(); ++k) {
      if (whitening.minor[k]) continue;
      const ConstSlice own = column_of(terms, k);
      double fourth = 0;
      for (const double x : own) fourth += (x * x) * (x * x);
      fewest = std::min(fewest, dot(own, own) * dot(own, own) / fourth);
    }
    for (const Index stride : {13, 7, 5}) {
      if (fewest >= enough_rows * static_cast<double>(stride)) return stride;
    }
    return 1;
  }

  /// Sets the classes and returns their terms. Different covariates can have the same terms, as
  /// hours in one block have.
  Matrix classify(const Formula& formula, const Matrix& covariates, const Tracks& tracks) {
    detail::Classes by_covariates{covariates, max_classes};
    const Matrix basis = formula.basis(by_covariates.distinct(covariates), [&](Index item) {
      return tracks.table().place(tracks.order()[by_covariates.first_member[item]]);
    });
    const detail::Classes by_terms{basis, max_classes};
    moves = std::move(by_covariates.of_column);
    for (std::size_t t = 0; t < moves.size() && by_terms.size() < by_covariates.size(); ++t)
      moves[t] = by_terms.of_column[moves[t]];
    classes = by_terms.size();
    per_row = classes > max_classes;
    return by_terms.distinct(basis);
  }

  /// Gives each track its start, and returns the terms of every start's cycle.
  Matrix start_cycles(const Formula& formula, const Matrix& covariates, const Tracks& tracks,
                      double time_step) {
    const auto& all = tracks.tracks();
    Matrix firsts(covariates.rows(), std::ssize(all));
    for (Index k = 0; k < firsts.cols(); ++k)
      assign(column_of(firsts, k), column_of(covariates, all[k].span.first));
    const detail::Classes kinds{firsts, firsts.cols()};
    for (Index k = 0; k < firsts.cols(); ++k) moves[all[k].span.first] = ~kinds.of_column[k];
    starts = kinds.size();
    Matrix cycles;
    for (Index start = 0; start < starts; ++start) {
      const Matrix cycle = cycle_ending_at(
          formula, to_vector(column_of(firsts, kinds.first_member[start])), time_step);
      cycle_length = cycle.cols();
      if (starts * cycle_length > max_cycle_rows) {
        throw InputError("a stationary start would need ", starts, " cycles of ", cycle_length,
                         " rows, and the limit is ", max_cycle_rows,
                         " in all; estimate or fix the start");
      }
      if (start == 0) cycles.resize(cycle.rows(), starts * cycle_length);
      assign({cycles.data() + start * cycle.size(), cycle.size()}, cycle);
    }
    return formula.basis(cycles, [](Index) { return "on the cycle of a stationary start"; });
  }
};

}  // namespace pugmark::detail
