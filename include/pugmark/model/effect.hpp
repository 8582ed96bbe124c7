#pragma once

#include <pugmark/detail/terms/formula.hpp>

#include <string>

namespace pugmark::inline PUGMARK_ISA {

/// Pulls a mean angle toward the angle in a column, such as the turn that would head for a den:
/// the mean is the direction of its own unit vector plus a multiple of the column's (Rivest et al.
/// 2016). Where the column is missing there is no pull.
struct Toward {
  std::string column;
};

namespace detail {

/// How one emission parameter depends on covariates, through its link. The parameter itself is its
/// value where every term is at its centre.
struct Effect {
  std::size_t stream = 0;
  int parameter = 0;
  Formula terms{};  ///< whose first, the intercept or a reference level, is the parameter's own
  Names pulls{};    ///< the columns of Toward
  /// The centre of each linear term, or empty if all are 0. A fit without starting values records
  /// the terms' means.
  Numbers centres{};
  Index first_row =
      0;  ///< of its coefficients among the state's parameters: linear ones, then pulls

  [[nodiscard]] Index linear() const { return std::ssize(terms.terms()) - 1; }
  [[nodiscard]] Index size() const { return linear() + std::ssize(pulls); }
  [[nodiscard]] double centre(Index term) const { return centres.empty() ? 0 : centres[term]; }

  /// The terms' covariates, then the pulls' columns.
  [[nodiscard]] Names covariates() const {
    Names all = terms.covariates();
    locate_names(pulls, all);
    return all;
  }

  [[nodiscard]] Names names() const {
    Names all(terms.terms().begin() + 1, terms.terms().end());
    for (const std::string& column : pulls)
      all.push_back(concatenate("toward(", formula_name(column), ")"));
    return all;
  }

  [[nodiscard]] std::string formula() const {
    std::string text = linear() > 0 ? terms.formula() : "";
    const Names all = names();
    for (const std::string& pull : std::span{all}.subspan(linear()))
      text += concatenate(text.empty() ? "" : " + ", pull);
    return text;
  }
};

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
