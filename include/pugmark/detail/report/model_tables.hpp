#pragma once

#include <pugmark/analysis/curves.hpp>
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
                           Drafts& tables) {
  const auto state = [&](int index) { return index < 0 ? Cell{} : Cell::of(states[index]); };
  for (const NamedParameter& one : uncertainty.parameters()) {
    const Estimate own = shown(one, intervals);
    if (!is_missing(own.location_share))
      tables["location_shares"].add(one.label(), own.location_share);
    tables["parameters"].add(one.stream.empty() ? Cell{} : Cell::of(one.stream),
                             one.to < 0 ? one.name : concatenate(one.predictor, ": ", one.name),
                             state(one.state), state(one.to),
                             one.group < 0 ? missing : one.group + 1, own.value, own.standard_error,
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

inline void add_rates(const study::Assessment& assessment, const Uncertainty& uncertainty,
                      const Names& states, Drafts& tables) {
  const Model& model = uncertainty.model();
  for (int group = 0; group < model.groups(); ++group) {
    const double number = model.groups() > 1 ? group + 1 : missing;
    for (const CurvePoint& point : rates_and_stays(uncertainty, group)) {
      const Estimate one = shown(point, assessment.own_data);
      if (point.to == point.state) {
        tables["stays"].add(number, states[point.state], one.value, one.lower, one.upper);
      } else {
        tables["rates"].add(number, states[point.state], states[point.to], one.value, one.lower,
                            one.upper);
      }
    }
  }
  const std::string unit = unit_of_waits(assessment.data->setting.elapsed_in_hours);
  const std::string held = held_at(model.transition(), uncertainty.typical_cycle(), false);
  tables["rates"].note = concatenate("They are per ", unit, held, ".");
  tables["stays"].note = concatenate("The unit is one ", unit, held, ".");
}

/// The row without an id is for all the individuals together.
inline void add_budget_intervals(const study::Assessment& assessment, const Names& states,
                                 std::size_t most, Draft& table) {
  const Names& ids = assessment.data->tracks.individuals();
  for (std::size_t k = 0; k < assessment.budgets.size(); ++k) {
    if (k < ids.size() && (k >= most || ids.size() == 1)) continue;
    for (std::size_t state = 0; const Estimate& one : assessment.budgets[k])
      table.add(k < ids.size() ? Cell::of(ids[k]) : Cell{}, states[state++], one.value, one.lower,
                one.upper, one.location_share);
  }
}

inline void add_model_tables(const study::Assessment& assessment, const Uncertainty& uncertainty,
                             std::size_t most_individuals, Drafts& tables) {
  const Names states = state_labels(assessment);
  add_states(assessment, states, tables["states"]);
  add_individuals(assessment, most_individuals, tables["individuals"]);
  add_parameters(uncertainty, states, assessment.own_data, tables);
  add_transitions(uncertainty, states, assessment.own_data, tables["transitions"]);
  if (states.size() > 1 && assessment.fit.model.transition().is_continuous())
    add_rates(assessment, uncertainty, states, tables);
  if (states.size() > 1)
    add_budget_intervals(assessment, states, most_individuals, tables["budget_intervals"]);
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
