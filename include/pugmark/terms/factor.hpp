#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/terms/policy.hpp>

#include <algorithm>

namespace pugmark::inline PUGMARK_ISA {

/// A transition matrix for each level of a column of labels. Data with another level is refused.
struct Factor {
  static constexpr std::size_t max_levels = 200;

  std::string column;
  Names values;

  static constexpr bool indicators = true;

  [[nodiscard]] Names covariates() const { return {column}; }
  [[nodiscard]] Levels levels() const { return {{column, values}}; }

  [[nodiscard]] Names terms() const {
    if (values.empty() || values.size() > max_levels) {
      throw InputError(formula(), " has ", values.size(), " levels; a factor can have 1 to ",
                       max_levels);
    }
    return detail::level_terms(column, values);
  }

  static void basis(std::span<const double> level, std::span<double> terms) {
    if (!(level[0] >= 0 && level[0] < static_cast<double>(terms.size())))
      throw InputError("give the index of a level");
    std::ranges::fill(terms, 0);
    terms[static_cast<std::size_t>(level[0])] = 1;
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("factor(", detail::formula_name(column), ")");
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
