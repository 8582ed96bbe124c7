#pragma once

#include <pugmark/detail/analysis/long_run.hpp>
#include <pugmark/detail/report/phrases.hpp>
#include <pugmark/detail/report/subject.hpp>
#include <pugmark/io/summaries.hpp>

#include <algorithm>
#include <string>

// The tables of a summary: states, individuals, parameters, smooths and transitions.

namespace pugmark::inline PUGMARK_ISA::report::detail {

inline void add_states(const study::Assessment& assessment, const Names& states, Draft& table) {
  const Model& model = assessment.fit.model;
  // With covariates or groups, a state has no one expected dwell time.
  const bool constant = model.transition().covariates().empty() && model.groups() == 1;
  for (int state = 0; state < model.states(); ++state) {
    const double dwell =
        model.layout().dwell() != nullptr
            ? model.mean_dwell(state)
            : (constant ? 1 / (1 - model.transition_matrix()(state, state)) : missing);
    const double rows = assessment.counts.col(state).sum();
    const double bout = assessment.mean_bouts[state];
    table.add(states[state], rows, assessment.share(state), rows / bout, bout, dwell,
              bout * assessment.data->setting.interval / 3600);
  }
}

inline void add_individuals(const study::Assessment& assessment, std::size_t most, Draft& table) {
  const Names& ids = assessment.data->tracks.individuals();
  if (ids.size() > most)
    table.note = concatenate("The first ", most, " of ", ids.size(), " individuals are shown.");
  for (std::size_t k = 0; k < std::min(most, ids.size()); ++k) {
    const Coverage& own = assessment.coverage[k];
    table.add(ids[k], own.observed, own.share(),
              static_cast<double>(own.observed) * assessment.data->setting.interval / 3600);
  }
}

inline void add_parameters(const Uncertainty& uncertainty, const Names& states, bool intervals,
                           Draft& table) {
  const auto state = [&](int index) { return index < 0 ? Cell{} : Cell::of(states[index]); };
  for (const NamedParameter& one : uncertainty.parameters()) {
    const Estimate own = shown(one, intervals);
    table.add(one.stream.empty() ? Cell{} : Cell::of(one.stream),
              one.to < 0 ? one.name : concatenate("logit: ", one.name), state(one.state),
              state(one.to), one.group < 0 ? missing : one.group + 1, own.value, own.standard_error,
              own.lower, own.upper, to_text(own.note));
  }
}

inline void add_transitions(const Uncertainty& uncertainty, const Names& states, bool intervals,
                            Draft& table) {
  const Model& model = uncertainty.model();
  const pugmark::detail::TypicalCycle& typical = uncertainty.typical_cycle();
  const pugmark::detail::LongRun average{model.transition(), typical};
  for (int group = 0; group < model.groups() && model.states() > 1; ++group) {
    const auto entries = [&](const Model& moved) -> Vector {
      return average(moved, group).transitions.transpose().reshaped();
    };
    for (int k = 0; const Estimate& estimate : uncertainty.delta(entries, Link::logit)) {
      const Estimate one = shown(estimate, intervals);
      table.add(model.groups() > 1 ? group + 1 : missing, states[k / model.states()],
                states[k % model.states()], one.value, one.lower, one.upper);
      ++k;
    }
  }
  table.note = held_at(model.transition(), typical);
  if (!table.note.empty()) table.note = concatenate("They are", table.note, ".");
  if (!model.transition().is_markov())
    table.note = concatenate("They apply when a bout ends. ", table.note);
}

inline void add_model_tables(const study::Assessment& assessment, const Uncertainty& uncertainty,
                             std::size_t most_individuals, Drafts& tables) {
  const Names states = state_labels(assessment);
  add_states(assessment, states, tables["states"]);
  add_individuals(assessment, most_individuals, tables["individuals"]);
  add_parameters(uncertainty, states, assessment.own_data, tables["parameters"]);
  add_transitions(uncertainty, states, assessment.own_data, tables["transitions"]);
  for (const FittedSmooth& one : assessment.fit.smooths)
    tables["smooths"].add(one.label, one.effective_parameters, one.sd());
}

inline void add_selection_table(const Selection& selection, Draft& table) {
  const bool families = std::ranges::any_of(selection.rows, [&](const Ranked& row) {
    return emission_name(row.model) != emission_name(selection.rows.front().model);
  });
  for (const Ranked& row : selection.rows) {
    const std::string name =
        concatenate(families ? emission_name(row.model) + "; " : "", chain_name(row.model),
                    row.model.groups() > 1 ? concatenate("; ", row.model.groups(), " groups") : "");
    table.add(name, row.model.states(), row.comparable_log_likelihood(), row.free_parameters,
              row.by(Criterion::aic).difference, row.by(Criterion::bic).difference,
              row.by(Criterion::icl).difference, row.cross_validated, to_text(row.status));
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
