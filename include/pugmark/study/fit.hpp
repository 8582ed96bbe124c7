#pragma once

#include <pugmark/analysis/applicability.hpp>
#include <pugmark/location/pooling.hpp>
#include <pugmark/study/plan.hpp>
#include <pugmark/study/results.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

namespace detail {

inline FitOptions fit_options(const Data& data, const Search& search, const Control& control) {
  return {.starts = search.starts,
          .effort = search.effort,
          .seed = search.seed,
          .threads = control.threads,
          .progress = progress_of(control, Task::fitting),
          .ordered_zeros = data.record.recipe.zeros != Zeros::mass};
}

/// A state collapses onto a lone value that is far from all the others. The remedy is then in the
/// data.
inline void blame_outlier(Fit& fit, const Table& table) {
  for (const std::string& name : fit.model.layout().columns()) {
    const auto* values = std::get_if<Numbers>(&table.column(name).values);
    if (values == nullptr) continue;
    for (const double end : ends_of(*values)) {
      Numbers others = *values;
      const auto own = std::ranges::find(others, end);
      if (own == others.end()) continue;
      *own = missing;
      const auto [least, most] = ends_of(others);
      if (!(std::max(least - end, end - most) > most - least)) continue;
      fit.message = concatenate("a state collapsed, and '", name, "' is ", end, " in ",
                                table.place(own - others.begin()), ", far from its other values (",
                                least, " to ", most, "); correct that row, or leave it out");
      return;
    }
  }
}

}  // namespace detail

/// A model that was fitted to this data, with the data's recipe.
inline Fit with_recipe(const Fitted<>& fitted, const Data& data, const Search& search = {}) {
  Fit fit{fitted, data.record, search};
  fit.data.ranges = covariate_ranges(fitted.model, data.tracks);
  return fit;
}

/// Fits a plan's one model.
inline Fit fit(const Plan& plan, const Search& search = {}, const Control& control = {}) {
  if (plan.models.size() != 1)
    throw io::OptionError("these options describe ", plan.models.size(),
                          " models; fit one, or compare them with ", option::select);
  const Data& data = plan.data;
  const FitOptions options = detail::fit_options(data, search, control);
  Fit fitted = with_recipe(data.imputations.count > 0
                               ? pugmark::fit(plan.models.front(), data.imputations, options)
                               : pugmark::fit(plan.models.front(), data.tracks, options),
                           data, search);
  if (fitted.status == Status::collapsed) detail::blame_outlier(fitted, plan.data.tracks.table());
  return fitted;
}

/// Fits all of a plan's models and ranks them; with `folds`, also by cross-validation.
inline Selection select(const Plan& plan, const Search& search = {},
                        const std::optional<Folds>& folds = {}, const Control& control = {}) {
  int started = 0;
  SelectOptions options{.fit = detail::fit_options(plan.data, search, control),
                        .folds = folds,
                        .on_candidate = [&](const Model&) {
                          started = started % static_cast<int>(plan.models.size()) + 1;
                        }};
  if (control.progress) {
    options.fit.progress = [&](const Progress& done) {
      return control.progress({done, Task::fitting, started, static_cast<int>(plan.models.size())});
    };
  }
  return plan.data.imputations.count > 0
             ? pugmark::select(plan.models, plan.data.imputations, options)
             : pugmark::select(plan.models, plan.data.tracks, options);
}

/// A row for each candidate, with its criteria and their differences and weights.
inline Table ranking(const Selection& selection) {
  Table table;
  const auto add = [&](const std::string& name, auto property) {
    detail::add_column(table, name, selection.rows, property);
  };
  add("transition", [](const Ranked& row) { return chain_name(row.model); });
  add("families", [](const Ranked& row) { return emission_name(row.model); });
  add("groups", [](const Ranked& row) -> double { return row.model.groups(); });
  add("states", [](const Ranked& row) -> double { return row.model.states(); });
  add("log_likelihood", [](const Ranked& row) { return row.comparable_log_likelihood(); });
  add("free_parameters", [](const Ranked& row) { return row.free_parameters; });
  for (std::size_t k = 0; const std::string name : {"aic", "bic", "icl"}) {
    add(name, [k](const Ranked& row) { return row.standings[k].value; });
    add("delta_" + name, [k](const Ranked& row) { return row.standings[k].difference; });
    add("weight_" + name, [k](const Ranked& row) { return row.standings[k].weight; });
    ++k;
  }
  add("cross_validated", [](const Ranked& row) { return row.cross_validated; });
  if (std::ranges::any_of(selection.rows, [](const Ranked& row) { return !is_missing(row.wins); }))
    add("wins", [](const Ranked& row) { return row.wins; });
  add("status", [](const Ranked& row) { return std::string{to_text(row.status)}; });
  return table;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
