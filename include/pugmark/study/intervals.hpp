#pragma once

#include <pugmark/analysis/bootstrap.hpp>
#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/detail/study/applied.hpp>
#include <pugmark/location/imputed_fits.hpp>
#include <pugmark/study/results.hpp>

#include <string>
#include <vector>

// A fit's parameters as tables, with intervals from the information or from the bootstrap.

namespace pugmark::inline PUGMARK_ISA::study {

/// A row for each parameter. `term` names it uniquely, and states and groups count from 1.
inline Table parameter_table(const std::vector<NamedParameter>& parameters) {
  Table table;
  const auto add = [&](const std::string& name, auto property) {
    detail::add_column(table, name, parameters, property);
  };
  const auto add_number = [&](const std::string& name, int NamedParameter::* index) {
    add(name, [=](const NamedParameter& one) { return one.*index < 0 ? missing : one.*index + 1; });
  };
  add("term", &NamedParameter::label);
  add("stream", &NamedParameter::stream);
  add("parameter", &NamedParameter::name);
  add_number("state", &NamedParameter::state);
  add_number("to", &NamedParameter::to);
  add_number("group", &NamedParameter::group);
  add("estimate", &Estimate::value);
  add("standard_error", &Estimate::standard_error);
  add("lower", &Estimate::lower);
  add("upper", &Estimate::upper);
  if (std::ranges::any_of(parameters, [](auto& one) { return !is_missing(one.location_share); }))
    add("location_share", &Estimate::location_share);
  add("note", [](const Estimate& one) { return to_text(one.note); });
  return table;
}

/// From the observed information in the data that was fitted. Other data is refused.
inline Uncertainty uncertainty(const Fit& fit, const Data& data, double level = 0.95,
                               const Control& control = {}) {
  const Problem problem{fit.model, data.tracks};
  detail::require_own_data(fit, problem);
  const OnProgress progress = detail::progress_of(control, Task::assessing);
  if (data.imputations.count > 0)
    return ImputedFits{fit.model, data.imputations, control.threads, progress}.uncertainty(level);
  return {problem, data.tracks, {level, control.threads, progress}};
}

namespace detail {

inline Replicates under(const Control& control, Replicates replicates) {
  replicates.threads = control.threads;
  replicates.progress = progress_of(control, Task::simulating);
  return replicates;
}

}  // namespace detail

/// A row for each of the bootstrap's refits that converged: its `replicate`, from 1, and a column
/// for each term. The rows of jobs that take different replicates are those of one long run.
inline NotedTable bootstrap(const Fit& fit, const Data& data, const Replicates& replicates = {},
                            const Control& control = {}) {
  detail::Notebook notebook{control};
  detail::require_exact_data(fit, data);
  const Bootstrap all{fit.model, data.tracks, detail::under(control, replicates)};
  if (all.discarded > 0) {
    notebook.warn(Note::Kind::convergence, all.discarded, " of ",
                  counted(replicates.count, "refit"),
                  " did not converge, and are left out; the intervals may be too narrow.");
  }
  std::vector<Vector> values;
  for (const Model& refit : all.refits) values.push_back(parameter_values(refit));
  Table table;
  detail::add_column(table, "replicate", all.numbers, [](int number) { return number + 1; });
  for (Index k = 0; const NamedParameter& one : named_parameters(fit.model)) {
    detail::add_column(table, one.label(), values, [&](const Vector& own) { return own[k]; });
    ++k;
  }
  return {std::move(table), notebook.notes()};
}

/// The parameter_table() with percentile intervals, from the rows of one bootstrap() or several.
inline Table bootstrap_intervals(const Fit& fit, const Table& draws, double level = 0.95) {
  Numbers numbers = draws.numbers("replicate");
  pugmark::detail::sort_numbers(numbers);
  if (const auto twice = std::ranges::adjacent_find(numbers); twice != numbers.end())
    throw InputError("replicate ", *twice, " is there twice; give each job its own replicates");
  const std::vector<NamedParameter> terms = named_parameters(fit.model);
  return parameter_table(pugmark::detail::with_percentiles(
      fit.model, level, [&](Index k) { return draws.numbers(terms[k].label()); }));
}

}  // namespace pugmark::inline PUGMARK_ISA::study
