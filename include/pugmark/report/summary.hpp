#pragma once

#include <pugmark/detail/report/model_tables.hpp>
#include <pugmark/detail/report/summary_text.hpp>
#include <pugmark/report/tables.hpp>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>
#include <vector>

// A fit or a selection in brief: as tables, and as text for a console.

namespace pugmark::inline PUGMARK_ISA::report {

/// The tables of the states, individuals, parameters, transitions and their like.
inline Tables summary_tables(study::Assessment& assessment, const study::Control& control = {}) {
  detail::Drafts drafts = detail::empty_drafts();
  detail::add_model_tables(assessment, assessment.uncertainty(control), assessment.coverage.size(),
                           drafts);
  Tables tables = detail::finish(std::move(drafts));
  std::erase_if(tables, [](const auto& entry) { return entry.second.table.rows() == 0; });
  return tables;
}

/// The report's table of the candidates.
inline Tidy selection_table(const Selection& selection) {
  detail::Drafts drafts = detail::empty_drafts();
  detail::add_selection_table(selection, drafts["selection"]);
  return detail::finish(std::move(drafts)).at("selection");
}

/// The model and its status, which is all that can be said of a fit that is not usable.
inline std::string status_text(const Fitted<>& fitted) {
  return concatenate(io::describe(fitted.model), "\nStatus: ", to_text(fitted.status), ". ");
}

/// That, then the evidence, the parameters, the budgets and the transitions.
inline std::string summary_text(study::Assessment& assessment, const study::Control& control = {}) {
  const study::Fit& fit = assessment.fit;
  const Uncertainty& uncertainty = assessment.uncertainty(control);
  const std::vector<NamedParameter> parameters = uncertainty.parameters();
  std::ostringstream out;
  out << status_text(fit) << io::describe_search(fit) << '\n' << io::describe_fit(fit) << '\n';
  if (const std::string& clock = assessment.data->record.clock; !clock.empty())
    out << "Clock: " << clock << ".\n";
  detail::write_parameters(out, parameters);
  detail::write_activity(out, assessment);
  if (!fit.smooths.empty()) out << '\n' << io::smooth_table(fit.smooths);
  if (fit.model.states() > 1 && fit.model.transition().is_continuous())
    detail::write_rates(out, uncertainty, assessment.data->setting.elapsed_in_hours);
  if (fit.model.states() > 1) detail::write_transitions(out, uncertainty, parameters);
  return out.str();
}

/// A line for each candidate, then the best by a criterion, if any is usable.
inline std::string summary_text(const Selection& selection, Criterion criterion = Criterion::bic) {
  std::ostringstream out;
  out << io::selection_table(selection);
  if (std::ranges::any_of(selection.rows, [](const Ranked& row) { return row.scale_shift != 0; }))
    out << "Probabilities of rounded values are divided by their unit, to compare with "
           "densities.\n";
  if (const Ranked* best = selection.best(criterion)) {
    out << "\nBest by " << std::array{"AIC", "BIC", "ICL"}[static_cast<int>(criterion)] << ": "
        << counted(best->model.states(), "state") << "; " << emission_name(best->model) << "; "
        << chain_name(best->model) << ". Its knee point is at "
        << counted(selection.knee(best->model, criterion)->model.states(), "state") << ".\n"
        << io::describe_search(*best) << '\n';
  }
  return out.str();
}

}  // namespace pugmark::inline PUGMARK_ISA::report
