#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/transition/factor.hpp>

#include <algorithm>

namespace pugmark {

/// A normal random intercept for each level of a column. A level that the model has not seen gets
/// the population's, 0.
struct RandomIntercept {
  std::string column;
  Names values;
  double penalty = missing;  ///< 1 / variance; estimated unless given

  RandomIntercept(std::string own, Names known, double strength = missing)
      : column(std::move(own)), values(std::move(known)), penalty(strength) {}
  /// For each individual.
  explicit RandomIntercept(const Tracks& tracks)
      : RandomIntercept(tracks.keys().id, tracks.individuals()) {}

  [[nodiscard]] Names covariates() const { return {column}; }
  [[nodiscard]] Levels levels() const {
    Names open = values;
    open.emplace_back();
    return {{column, open}};
  }
  [[nodiscard]] Names terms() const {
    if (values.size() < 2 || values.size() > Factor::max_levels) {
      throw InputError(formula(), " has ", values.size(), " levels; a random intercept needs 2 to ",
                       Factor::max_levels);
    }
    return Factor{column, values}.terms();
  }
  [[nodiscard]] std::vector<Smooth> smooths() const {
    return {{concatenate("random(", column, ")"), {0, std::ssize(values)}, penalty}};
  }

  static void basis(std::span<const double> level, std::span<double> terms) {
    std::ranges::fill(terms, 0);
    if (level[0] != static_cast<double>(terms.size())) Factor::basis(level, terms);
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("random(", formula_name(column), penalty_text(penalty), ")");
  }
};

}  // namespace pugmark
