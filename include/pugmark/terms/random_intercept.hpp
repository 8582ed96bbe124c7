#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/terms/formula.hpp>
#include <pugmark/terms/factor.hpp>

#include <algorithm>

namespace pugmark::inline PUGMARK_ISA {

/// A normal random intercept for each level of a column. Its last level, the empty one, stands for
/// the population. with_new_levels() gives a model the levels that it has not seen.
struct RandomIntercept {
  static constexpr std::size_t max_levels = 20000;
  static constexpr bool one_term_per_level = true;

  std::string column;
  Names values;
  double penalty = missing;  ///< 1 / variance; estimated unless given

  RandomIntercept(std::string own, Names known, double strength = missing)
      : column(std::move(own)), values(std::move(known)), penalty(strength) {}
  /// An intercept for each of the tracks' individuals.
  explicit RandomIntercept(const Tracks& tracks)
      : RandomIntercept(tracks.keys().id, tracks.individuals()) {}

  [[nodiscard]] Names covariates() const { return {column}; }
  [[nodiscard]] Levels levels() const {
    Names open = values;
    open.emplace_back();
    return {{column, open}};
  }
  [[nodiscard]] Names terms() const {
    if (values.size() < 2 || values.size() > max_levels) {
      throw InputError(formula(), " has ", values.size(), " levels; a random intercept needs 2 to ",
                       max_levels);
    }
    return detail::level_terms(column, values);
  }
  [[nodiscard]] std::vector<Smooth> smooths() const {
    return {{concatenate("random(", column, ")"), {0, std::ssize(values)}, penalty, column}};
  }
  [[nodiscard]] RandomIntercept with_levels(const detail::LevelChange& change) const {
    if (!change.levels->contains(column)) return *this;
    RandomIntercept changed{column, change.replaces ? Names{} : values, penalty};
    detail::locate_names(change.levels->at(column), changed.values);
    return changed;
  }

  static void basis(std::span<const double> level, std::span<double> terms) {
    std::ranges::fill(terms, 0);
    if (level[0] != static_cast<double>(terms.size())) Factor::basis(level, terms);
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("random(", detail::formula_name(column), detail::penalty_text(penalty), ")");
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
