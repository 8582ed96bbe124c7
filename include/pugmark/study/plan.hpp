#pragma once

#include <pugmark/fit/result.hpp>
#include <pugmark/study/data.hpp>
#include <pugmark/study/specification.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

// A study before and after its fit.

namespace pugmark::inline PUGMARK_ISA::study {

/// Every model that a specification describes, and the data for them.
struct Plan {
  Data data;
  std::vector<Model> models;
};

/// A fitted model with all that is needed to apply it again: what a model file holds.
struct Fit : Fitted<> {
  DataRecord data{};
  Search search{};
  std::string name = "the model";  ///< for messages; a loaded one has its file's
};

/// The recipe's names for a model's states; none unless there is one for each.
inline Names state_names(const Recipe& recipe, const Model& model) {
  return std::ssize(recipe.state_names) == model.states() ? recipe.state_names : Names{};
}

namespace detail {

inline bool is_positive(Support support) {
  return support == Support::positive || support == Support::positive_or_zero;
}

/// What a user should know of a saved model before it is applied.
inline void warn_of_model(const Fit& fit, Notebook& notebook) {
  if (!fit.message.empty())
    notebook.warn(Note::Kind::convergence, "this model did not converge: ", fit.message, ".");
  for (const auto* formula : fit.model.formulas()) {
    for (const auto& [column, levels] : formula->as_index())
      notebook.warn(Note::Kind::covariates, "an earlier release fitted this model's trend in '",
                    column, "' to the order of its levels, not to their values; fit it again.");
  }
}

/// Refuses names that are not distinct, or that suit none of the models.
inline void check_state_names(const Names& names, const std::vector<Model>& models) {
  const bool distinct = std::set(names.begin(), names.end()).size() == names.size();
  if (names.empty() ||
      (distinct && std::ranges::count(models, std::ssize(names), &Model::states) > 0))
    return;
  throw io::OptionError(option::state_names, " gives ", quoted_list(names),
                        "; give a different name for each of the model's states");
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA::study
