#pragma once

#include <pugmark/chain/continuous_time.hpp>
#include <pugmark/detail/study/arrange.hpp>
#include <pugmark/detail/study/constraints.hpp>
#include <pugmark/detail/study/streams.hpp>
#include <pugmark/select/selection.hpp>
#include <pugmark/study/plan.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

namespace detail {

/// The grid's models, with the specification's formulas. The levels of the `numbered` columns are
/// named by their numbers. Every column that is asked for its levels is added to `factors`.
inline std::vector<Model> models_of(Candidates grid, const Specification& specification,
                                    const Rows& rows, const Names& numbered, Names& factors) {
  const io::Vocabulary vocabulary{
      .is_column = [&](std::string_view name) { return rows.has_column(name); },
      .levels =
          [&](const std::string& column, bool forced) {
            forced = forced || std::ranges::count(specification.factors, column) > 0;
            if (!forced && !holds_labels(rows, column)) return Names{};
            pugmark::detail::locate_names({column}, factors);
            return levels_of(rows, column, std::ranges::count(numbered, column) > 0);
          },
      .range = [&](const std::string& column) { return ends_of(rows.numbers(column)); }};
  if (!specification.transitions.empty()) grid.transitions.clear();
  for (const std::string& text : specification.transitions)
    grid.transitions.push_back(io::parse_transition(text, vocabulary));
  for (Transition& chain : grid.transitions) {
    if (specification.continuous_time) chain = Transition{ContinuousTime{elapsed, chain}};
  }
  std::vector<Model> models = grid.models();
  for (const std::string& text : specification.effects) {
    const EffectChoice choice = effect_of(text);
    const auto effect = io::parse_effect(choice.formula, vocabulary);
    for (Model& model : models) io::add_effect(model, choice.column, choice.parameter, effect);
  }
  return models;
}

inline void refuse_idle_transitions(const Model& model) {
  if (model.layout().dwell() == nullptr || model.states() != 2 ||
      model.transition().covariates().empty())
    return;
  throw io::OptionError(
      "with dwell times, ", option::transitions,
      " only says which state comes next, and of two there is no choice; fit more "
      "states, or leave one of the options out");
}

}  // namespace detail

/// Makes tracks of a table, and the models to fit to them. Bad input is refused here, before any
/// time is spent on a fit.
inline Plan set_up(const io::Sheet& sheet, const Recipe& recipe = {},
                   const Specification& specification = {}, const Control& control = {}) {
  detail::Notebook notebook{control};
  const auto streams = detail::stream_choices(specification.streams);
  Names columns;
  for (const auto& families : streams)
    pugmark::detail::locate_names(families.front().columns, columns);
  detail::Rows rows =
      detail::arrange_rows(sheet, recipe, {}, columns, specification.continuous_time, notebook);
  detail::declare_lengths(rows.record.recipe, columns);
  const Candidates grid{.states = detail::counts_of(option::states, specification.states),
                        .emissions = detail::load_emissions(rows, streams, notebook),
                        .initial = detail::initial_of(specification.initial),
                        .groups = detail::counts_of(option::groups, specification.groups),
                        .dwells = detail::dwells_of(specification.dwell)};

  // Only the models tell which factors some other term reads as numbers, and that renames their
  // levels.
  Names factors;
  std::vector<Model> models = detail::models_of(grid, specification, rows, {}, factors);
  const Names numeric = detail::numeric_columns(models);
  Names numbered = factors;
  std::erase_if(numbered,
                [&](const std::string& name) { return std::ranges::count(numeric, name) == 0; });
  if (!numbered.empty()) models = detail::models_of(grid, specification, rows, numbered, factors);

  if (!specification.known.empty())
    static_cast<void>(sheet.index(specification.known));  // names a wrong column
  if (models.size() == 1) detail::refuse_idle_transitions(models.front());
  for (Model& model : models) {
    model.known_states = specification.known;
    detail::constrain(model, specification);
  }
  detail::load_covariates(rows, models, numeric, {}, notebook);
  detail::check_state_names(recipe.state_names, models);
  Plan plan{std::move(rows).finish(notebook.notes()), std::move(models)};
  plan.data.record.numbered = std::move(numbered);
  return plan;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
