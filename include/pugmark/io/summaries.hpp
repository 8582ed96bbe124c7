#pragma once

#include <pugmark/analysis/estimate.hpp>
#include <pugmark/data/clock.hpp>
#include <pugmark/io/text_table.hpp>
#include <pugmark/select/ranking.hpp>

#include <algorithm>
#include <string>

// Results as tables for people to read.

namespace pugmark::io {

namespace detail {

/// The number of free parameters; to one decimal, if smooths make it a fraction.
inline std::string parameter_count(const FitSummary& fit) {
  return fixed(fit.free_parameters, fit.smooths.empty() ? 0 : 1);
}

}  // namespace detail

/// One line per candidate. A column that is the same for all is left out.
inline TextTable selection_table(const Selection& selection) {
  const auto varies = [&](auto property) {
    return std::ranges::any_of(selection.rows, [&](const Ranked& row) {
      return property(row.model) != property(selection.rows.front().model);
    });
  };
  const bool families = varies(emission_name);
  const bool groups = varies([](const Model& model) { return model.groups(); });
  const bool validated = std::ranges::any_of(
      selection.rows, [](const Ranked& row) { return !is_missing(row.cross_validated); });
  const bool imputed =
      std::ranges::any_of(selection.rows, [](const Ranked& row) { return !is_missing(row.wins); });
  TextTable table{{"transition"}};
  if (families) table.add("families");
  if (groups) table.add("groups");
  table.add("states", "log-likelihood", "parameters", "AIC", "BIC", "ICL", "dAIC", "dBIC", "dICL",
            "wAIC", "wBIC");
  if (validated) table.add("cross-validated");
  if (imputed) table.add("% of imputations won");
  table.add("status");
  constexpr std::array criteria{Criterion::aic, Criterion::bic, Criterion::icl};
  for (const Ranked& row : selection.rows) {
    table.row(chain_name(row.model));
    if (families) table.add(emission_name(row.model));
    if (groups) table.add(row.model.groups());
    table.add(row.model.states(), fixed(row.comparable_log_likelihood(), 3),
              detail::parameter_count(row));
    for (const Criterion criterion : criteria) table.add(fixed(row.by(criterion).value, 1));
    for (const Criterion criterion : criteria) table.add(fixed(row.by(criterion).difference, 1));
    table.add(fixed(row.by(Criterion::aic).weight, 2), fixed(row.by(Criterion::bic).weight, 2));
    if (validated) table.add(fixed(row.cross_validated, 1));
    if (imputed) table.add(fixed(100 * row.wins, 0));
    table.add(to_text(row.status));
  }
  return table;
}

/// Such as "0.35 (0.29 to 0.42)", or the value and why it has no interval.
inline std::string with_interval(const Estimate& estimate, int decimals) {
  const std::string rest =
      estimate.note == Estimate::Note::none
          ? concatenate(fixed(estimate.lower, decimals), " to ", fixed(estimate.upper, decimals))
          : std::string{to_text(estimate.note)};
  return concatenate(fixed(estimate.value, decimals), " (", rest, ")");
}

inline TextTable parameter_table(const std::vector<NamedParameter>& parameters) {
  TextTable table{{"parameter", "estimate", "std. error", "lower", "upper", ""}};
  for (const NamedParameter& one : parameters) {
    table.row(one.label(), rounded(one.value), rounded(one.standard_error, 2), rounded(one.lower),
              rounded(one.upper), to_text(one.note));
  }
  return table;
}

inline TextTable smooth_table(const std::vector<FittedSmooth>& smooths) {
  TextTable table{{"smooth", "effective parameters", "sd", "penalty"}};
  for (const FittedSmooth& one : smooths)
    table.row(one.label, fixed(one.effective_parameters, 2), rounded(one.sd(), 3),
              rounded(one.penalty, 3));
  return table;
}

/// A matrix with a column per state, under `corner` and these row names; by default, the states.
inline TextTable state_table(const Matrix& matrix, int decimals, const std::string& corner = "from",
                             const Names& rows = {}) {
  TextTable table{{corner}};
  for (Index state = 0; state < matrix.cols(); ++state) table.add(concatenate("state ", state + 1));
  for (Index row = 0; row < matrix.rows(); ++row) {
    table.row(rows.empty() ? concatenate("state ", row + 1) : rows[row]);
    for (const double value : matrix.row(row)) table.add(fixed(value, decimals));
  }
  return table;
}

/// Such as "2 states; gamma + von_mises; transitions: homogeneous".
inline std::string describe(const Model& model) {
  return concatenate(counted(model.states(), "state"), "; ", emission_name(model),
                     "; transitions: ", chain_name(model),
                     model.groups() > 1 ? concatenate("; ", model.groups(), " groups") : "");
}

inline std::string describe_fit(const FitSummary& fit) {
  return concatenate("Log-likelihood ", fixed(fit.log_likelihood, 3), ", with ",
                     detail::parameter_count(fit), fit.smooths.empty() ? " free" : " effective",
                     fit.free_parameters == 1 ? " parameter" : " parameters", " and ",
                     counted(fit.observed_rows, "observed row"), ". AIC ", fixed(fit.aic(), 1),
                     ", BIC ", fixed(fit.bic(), 1), ".",
                     fit.pooling.draws == 0 ? ""
                                            : concatenate(" These are means over ",
                                                          fit.pooling.fits, " imputations."));
}

/// What the search saw, in a sentence.
inline std::string describe(const Evidence& evidence, double log_likelihood) {
  std::string text =
      concatenate(evidence.reached_best, " of ", evidence.fits, " fits reached this maximum");
  if (!evidence.other_maxima.empty()) {
    const std::size_t others = evidence.other_maxima.size();
    text += concatenate(
        "; ", others,
        others == 1 ? " other maximum was found, " : " other maxima were found, the best ",
        fixed(log_likelihood - evidence.other_maxima.front().log_likelihood, 1), " lower");
  }
  if (evidence.collapsed > 0)
    text += concatenate("; ", evidence.collapsed, " collapsed and were discarded");
  return text + ".";
}

/// That sentence, and another if some logits have no finite maximum.
inline std::string describe_search(const FitSummary& fit) {
  std::string moves;
  for (const auto [from, to] : fit.runaway_logits)
    moves += concatenate(moves.empty() ? "" : ", ", from + 1, " -> ", to + 1);
  const std::string text = describe(fit.evidence, fit.log_likelihood);
  if (moves.empty()) return text;
  return concatenate(text, " At this maximum the logits of ", moves,
                     " run to infinity, so read their probabilities, not their coefficients.");
}

}  // namespace pugmark::io
