#pragma once

#include <pugmark/data/table.hpp>

#include <concepts>
#include <map>
#include <span>
#include <string>
#include <vector>

// What a term policy provides: it turns a row's covariates into the terms that a chain's
// predictors, or an effect, are linear in. docs/policies.md shows how to write one.

namespace pugmark::inline PUGMARK_ISA {

using Names = std::vector<std::string>;
/// The labels of factors, by column. A last one that is empty stands for any other label.
using Levels = std::map<std::string, Names>;

/// Terms whose coefficients are shrunk toward 0, by half the penalty times their sum of squares.
struct Smooth {
  std::string name;
  Range terms;
  double penalty = missing;  ///< estimated from the data unless given
  std::string levels_of{};   ///< for a random intercept: the column with a level for each term
};

namespace detail {

/// Levels for random intercepts to take, besides their own or in their place.
struct LevelChange {
  const Levels* levels;
  bool replaces = false;
};

/// The name of the term that is 1 at one level of a column.
inline std::string level_term(const std::string& column, const std::string& level) {
  return concatenate(column, "=", level);
}

inline Names level_terms(const std::string& column, const Names& levels) {
  Names names;
  for (const std::string& level : levels) names.push_back(level_term(column, level));
  return names;
}

/// A penalty as a formula's last argument.
inline std::string penalty_text(double penalty) {
  return is_missing(penalty) ? "" : concatenate(", penalty=", penalty);
}

/// A column's name in a formula: in backticks, with its own doubled, if it could be read as more.
inline std::string formula_name(const std::string& column) {
  std::string lower;
  std::string quoted = "`";
  bool plain = !column.empty() && column != "1";
  for (const char c : column) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    plain = plain && (letter || (c >= '0' && c <= '9') || c == '_' || c == '.');
    lower += letter ? static_cast<char>(c | ' ') : c;
    quoted.append(c == '`' ? 2 : 1, c);
  }
  return plain && lower != "homogeneous" && lower != "mixture" ? column : quoted + '`';
}

template <class P>
concept HasCovariates = requires(const P& policy) {
  { policy.covariates() } -> std::convertible_to<Names>;
};

/// The names of the terms, without the intercept, which the library adds.
template <class P>
concept HasTerms = requires(const P& policy) {
  { policy.terms() } -> std::convertible_to<Names>;
};

/// Writes the terms for one row's covariates. It may refuse them with an InputError.
template <class P>
concept HasBasis = requires(const P& policy, std::span<const double> in, std::span<double> out) {
  policy.basis(in, out);
};

}  // namespace detail

template <class P>
concept TermPolicy = detail::HasCovariates<P> && detail::HasTerms<P> && detail::HasBasis<P>;

namespace detail {

/// Optional: exactly one term is 1 and the others are 0, so they take the intercept's place.
template <class P>
concept HasIndicators = P::indicators;

/// Optional: the first covariate is a time, in which the terms repeat.
template <class P>
concept HasPeriod = requires(const P& policy) {
  { policy.period } -> std::convertible_to<double>;
};

/// Optional, with a period: `basis` refuses a time outside its first cycle.
template <class P>
concept TakesOneCycle = P::one_cycle;

/// Optional: some covariates are labels, which `basis` gets as indices into these lists.
template <class P>
concept HasLevels = requires(const P& policy) {
  { policy.levels() } -> std::convertible_to<Levels>;
};

/// Optional: the same policy with more levels, for labels that it has not seen.
template <class P>
concept TakesLevels = requires(const P& policy, const LevelChange& change) {
  { policy.with_levels(change) } -> std::same_as<P>;
};

/// Optional: some terms are penalised.
template <class P>
concept HasSmooths = requires(const P& policy) {
  { policy.smooths() } -> std::convertible_to<std::vector<Smooth>>;
};

/// Optional: how tables name the policy.
template <class P>
concept HasFormula = requires(const P& policy) {
  { policy.formula() } -> std::convertible_to<std::string>;
};

/// Turns a failed concept into one line that names what is missing.
template <class P>
constexpr bool check_term() {
  static_assert(HasCovariates<P>, "a term policy needs `covariates()`");
  static_assert(HasTerms<P>, "a term policy needs `terms()`");
  static_assert(HasBasis<P>, "a term policy needs `basis(covariates, terms)`");
  return TermPolicy<P>;
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
