#include "models.hpp"
#include "report/report.hpp"
#include "terminal.hpp"

#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/fit/fit.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/io/summaries.hpp>

#include <sstream>

namespace cli {

namespace {

std::string cell(const Estimate& estimate) {
  const std::string rest =
      estimate.note == Estimate::Note::none
          ? concatenate(io::rounded(estimate.lower, 3), " to ", io::rounded(estimate.upper, 3))
          : std::string{to_text(estimate.note)};
  return concatenate(io::rounded(estimate.value), " (", rest, ")");
}

void print_states(std::ostream& out, const Model& model, const Tracks& tracks,
                  const std::vector<NamedParameter>& parameters) {
  io::TextTable table{{"stream", "parameter", "state", "estimate (95% interval)"}};
  for (const NamedParameter& one : parameters) {
    if (one.part == NamedParameter::Part::emission)
      table.row(one.state == 0 ? one.stream : "", one.state == 0 ? one.name : "", one.state + 1,
                cell(one));
  }
  const Matrix rows = state_counts(viterbi(model, tracks), tracks, model.states()).colwise().sum();
  out << '\n' << table << '\n' << io::state_table(100 * rows / rows.sum(), 1, "", {"% of rows"});
}

void print_transitions(std::ostream& out, const Uncertainty& uncertainty,
                       std::vector<NamedParameter> parameters) {
  const Model& model = uncertainty.model();
  const std::string held = io::held_at(model.transition(), uncertainty.typical_covariates());
  for (int group = 0; group < model.groups(); ++group) {
    out << "\nTransition probabilities" << (model.semi_markov() ? " when a bout ends" : "")
        << (model.groups() > 1 ? concatenate(" in group ", group + 1) : "") << held << ":\n"
        << io::state_table(model.transition_matrix(uncertainty.typical_covariates(), group), 3);
  }
  std::erase_if(parameters, [&](const NamedParameter& one) {
    return one.part != NamedParameter::Part::group &&
           (one.part != NamedParameter::Part::transition || held.empty());
  });
  if (!parameters.empty()) out << '\n' << io::parameter_table(parameters);
}

std::string summary(const Fitted<>& fitted, const Tracks& tracks, int threads) {
  const Model& model = fitted.model;
  std::ostringstream out;
  out << io::describe(model) << "\nStatus: " << to_text(fitted.status) << ". ";
  if (!fitted.usable()) return out.str() + '\n';
  out << io::describe(fitted.evidence, fitted.log_likelihood) << '\n'
      << io::describe_fit(fitted) << '\n';
  const Uncertainty uncertainty{model, tracks, {.threads = threads}};
  const std::vector<NamedParameter> parameters = uncertainty.parameters();
  print_states(out, model, tracks, parameters);
  if (model.semi_markov()) {
    const Matrix rows = Matrix::NullaryExpr(1, model.states(), [&](Index, Index state) {
      return model.mean_dwell(static_cast<int>(state));
    });
    out << '\n' << io::state_table(rows, 2, "", {"mean rows per bout"});
  }
  if (!fitted.smooths.empty()) out << '\n' << io::smooth_table(fitted.smooths);
  if (model.states() > 1) print_transitions(out, uncertainty, parameters);
  return out.str();
}

}  // namespace

int fit(const Options& options) {
  const Study study{options, "2"};
  if (study.models.size() > 1)
    throw InputError("these options describe ", study.models.size(),
                     " models; fit one, or compare them with `pugmark select`");
  check_reporting(options.reporting, study.data, study.models);
  const std::string label;
  const Fitted<> fitted =
      pugmark::fit(study.models.front(), study.data.tracks(), search_options(options, label));
  finish_progress();
  if (fitted.usable()) {
    const std::string file = io::json_text(model_json(fitted, study.data, options));
    if (options.output != "-") io::write_file(options.output, file);
    if (options.json) io::write_file("-", file);
  }
  if (!options.json) io::write_file("-", summary(fitted, study.data.tracks(), options.threads));
  if (fitted.usable()) write_report(options, fitted, study.data, nullptr);
  if (fitted.converged()) return 0;
  note(concatenate("pugmark: the fit did not converge: ", fitted.message,
                   fitted.usable() ? "" : ". No model was written"));
  return failure;
}

}  // namespace cli
