#include "models.hpp"
#include "report/report.hpp"
#include "terminal.hpp"

#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/detail/analysis/long_run.hpp>
#include <pugmark/fit/fit.hpp>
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

void print_parameters(std::ostream& out, const std::vector<NamedParameter>& parameters) {
  io::TextTable table{{"stream", "parameter", "state", "estimate (95% interval)"}};
  for (const NamedParameter& one : parameters) {
    if (one.part == NamedParameter::Part::emission)
      table.row(one.state == 0 ? one.stream : "", one.state == 0 ? one.name : "", one.state + 1,
                cell(one));
  }
  out << '\n' << table;
}

/// The states' shares and bouts, then the budgets of the individuals with the least coverage.
void print_activity(std::ostream& out, const Model& model, const Tracks& tracks,
                    const Assessment& assessment) {
  const auto add_row = [&](io::TextTable& table, auto cell) {
    for (int state = 0; state < model.states(); ++state) table.add(cell(state));
  };
  const auto heading = [](int state) { return concatenate("state ", state + 1); };
  const double interval = assessment.setting.interval;
  const auto length = [&](double rows) {
    return interval > 0 ? io::rounded_duration(rows * interval) : io::fixed(rows, 1);
  };
  const std::string unit = interval > 0 ? "" : ", in rows";
  io::TextTable states{{""}};
  add_row(states, heading);
  add_row(states.row("% of observed rows"),
          [&](int state) { return io::fixed(100 * assessment.share(state), 1); });
  if (model.states() > 1)
    add_row(states.row("mean bout" + unit),
            [&](int state) { return length(assessment.mean_bouts[state]); });
  if (!model.transition().is_markov())
    add_row(states.row("the dwell times' mean" + unit),
            [&](int state) { return length(model.mean_dwell(state)); });
  out << '\n' << states;

  constexpr std::size_t most = 20;
  Numbers shares;
  for (const Coverage& one : assessment.coverage) shares.push_back(one.share());
  std::vector<int> shown = pugmark::detail::sort_order(shares);
  shown.resize(std::min(shown.size(), most));
  std::ranges::sort(shown);
  io::TextTable budgets{{"individual", "observed rows", "% coverage"}};
  add_row(budgets, [&](int state) { return "% " + heading(state); });
  for (const int k : shown) {
    budgets.row(tracks.individuals()[k], assessment.coverage[k].observed,
                io::fixed(100 * shares[k], 0));
    add_row(budgets, [&](int state) {
      return io::fixed(100 * assessment.counts(k, state) / assessment.counts.row(k).sum(), 1);
    });
  }
  out << '\n' << budgets;
  if (shown.size() < shares.size())
    out << "Those are the " << most << " of " << shares.size()
        << " individuals with the least coverage.\n";
}

void print_transitions(std::ostream& out, const Uncertainty& uncertainty,
                       std::vector<NamedParameter> parameters) {
  const Model& model = uncertainty.model();
  const std::string held = io::held_at(model.transition(), uncertainty.typical_cycle());
  const pugmark::detail::LongRun average{model.transition(), uncertainty.typical_cycle()};
  for (int group = 0; group < model.groups(); ++group) {
    out << "\nTransition probabilities"
        << (!model.transition().is_markov() ? " when a bout ends" : "")
        << (model.groups() > 1 ? concatenate(" in group ", group + 1) : "") << held << ":\n"
        << io::state_table(average(model, group).transitions, 3);
  }
  std::erase_if(parameters, [&](const NamedParameter& one) {
    return one.part != NamedParameter::Part::group &&
           (one.part != NamedParameter::Part::transition || held.empty());
  });
  if (!parameters.empty()) out << '\n' << io::parameter_table(parameters);
}

std::string summary(const Fitted<>& fitted, const Tracks& tracks,
                    const std::optional<Assessment>& assessment, int threads) {
  const Model& model = fitted.model;
  std::ostringstream out;
  out << io::describe(model) << "\nStatus: " << to_text(fitted.status) << ". ";
  if (!assessment) return out.str() + '\n';
  out << io::describe(fitted.evidence, fitted.log_likelihood) << '\n'
      << io::describe_fit(fitted) << '\n';
  const Uncertainty uncertainty{model, tracks, {.threads = threads}};
  const std::vector<NamedParameter> parameters = uncertainty.parameters();
  print_parameters(out, parameters);
  print_activity(out, model, tracks, *assessment);
  if (!fitted.smooths.empty()) out << '\n' << io::smooth_table(fitted.smooths);
  if (model.states() > 1) print_transitions(out, uncertainty, parameters);
  return out.str() + attention_text(*assessment);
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
  std::optional<Assessment> assessment;
  if (fitted.usable()) {
    const std::string file = io::json_text(model_json(fitted, study.data, options));
    if (options.output != "-") io::write_file(options.output, file);
    if (options.json) io::write_file("-", file);
    assessment.emplace(fitted, study.data, options.threads);
  }
  if (!options.json)
    io::write_file("-", summary(fitted, study.data.tracks(), assessment, options.threads));
  if (assessment && options.json) note(attention_text(*assessment));
  if (assessment) write_report(options, fitted, study.data, *assessment, nullptr);
  if (fitted.converged()) return 0;
  note(concatenate("pugmark: the fit did not converge: ", fitted.message,
                   fitted.usable() ? "" : ". No model was written"));
  return failure;
}

}  // namespace cli
