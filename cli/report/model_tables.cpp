#include "report/tables.hpp"

#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/effect_curves.hpp>
#include <pugmark/io/summaries.hpp>

namespace cli {

namespace {

Estimate shown(const Estimate& estimate, bool intervals) {
  return intervals ? estimate : Estimate{.value = estimate.value};
}

void add_states(const Subject& subject, Tidy& table) {
  const Model& model = *subject.model;
  const Assessment& assessment = *subject.assessment;
  // With covariates or groups, a state has no one expected dwell time.
  const bool constant = model.transition().covariates().empty() && model.groups() == 1;
  for (int state = 0; state < model.states(); ++state) {
    const double dwell =
        !model.transition().is_markov()
            ? model.mean_dwell(state)
            : (constant ? 1 / (1 - model.transition_matrix()(state, state)) : missing);
    const double rows = assessment.counts.col(state).sum();
    const double bout = assessment.mean_bouts[state];
    table.add(subject.states[state], rows, assessment.share(state), rows / bout, bout, dwell,
              bout * subject.setting().interval / 3600);
  }
}

void add_transitions(const Subject& subject, const Uncertainty& uncertainty, bool intervals,
                     Tidy& table) {
  const Model& model = *subject.model;
  const pugmark::detail::TypicalCycle& typical = uncertainty.typical_cycle();
  const pugmark::detail::LongRun average{model.transition(), typical};
  for (int group = 0; group < model.groups() && model.states() > 1; ++group) {
    const auto entries = [&](const Model& moved) -> Vector {
      return average(moved, group).transitions.transpose().reshaped();
    };
    for (int k = 0; const Estimate& estimate : uncertainty.delta(entries, Link::logit)) {
      const Estimate one = shown(estimate, intervals);
      table.add(model.groups() > 1 ? Json(group + 1) : Json{}, subject.states[k / model.states()],
                subject.states[k % model.states()], one.value, one.lower, one.upper);
      ++k;
    }
  }
  table.note = io::held_at(model.transition(), typical);
  if (!table.note.empty()) table.note = concatenate("They are", table.note, ".");
  if (!model.transition().is_markov())
    table.note = concatenate("They apply when a bout ends. ", table.note);
}

/// The name of a factor's level; null for a number.
Json level_of(const pugmark::detail::Formula& transition, const std::string& covariate, double at) {
  const auto factor = transition.levels().find(covariate);
  return factor == transition.levels().end() ? Json{}
                                             : Json(factor->second[static_cast<std::size_t>(at)]);
}

Numbers grid_of(const Subject& subject, const pugmark::detail::Formula& transition,
                const std::string& covariate) {
  Numbers values = pugmark::detail::read_covariate(transition, *subject.tracks, covariate);
  pugmark::detail::sort_numbers(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  constexpr int points = 60;
  if (values.size() <= points || transition.levels().contains(covariate)) return values;
  // A value that occurs is one that every policy accepts.
  Numbers grid;
  for (int k = 0; k < points; ++k) {
    grid.push_back(*std::ranges::lower_bound(
        values, std::lerp(values.front(), values.back(), k / (points - 1.0))));
  }
  grid.erase(std::ranges::unique(grid).begin(), grid.end());
  return grid;
}

void add_curves(const Subject& subject, const Uncertainty& uncertainty, bool intervals,
                Tables& tables) {
  const Transition& transition = subject.model->transition();
  Tidy& moves = tables["transition_curves"];
  Tidy& states = tables["state_curves"];
  const auto& cycle = transition.cycle();
  for (const std::string& name : subject.model->states() > 1 ? transition.covariates() : Names{}) {
    const Numbers grid = grid_of(subject, transition, name);
    const auto level = [&](double at) { return level_of(transition, name, at); };
    const bool periodic = cycle && cycle->column == name && subject.model->time_step > 0 &&
                          subject.model->transition().is_markov();
    for (int group = 0; group < subject.model->groups(); ++group) {
      for (const CurvePoint& point : transition.memoryless()
                                         ? std::vector<CurvePoint>{}
                                         : transition_curve(uncertainty, name, grid, group)) {
        const Estimate one = shown(point, intervals);
        moves.add(name, point.at, level(point.at), group + 1, subject.states[point.state],
                  subject.states[point.to], one.value, one.lower, one.upper);
      }
      const auto points = periodic ? periodic_curve(uncertainty, group)
                                   : stationary_curve(uncertainty, name, grid, group);
      const std::size_t stride = points.size() / (300 * subject.states.size()) + 1;
      for (std::size_t k = 0; const CurvePoint& point : points) {
        const Estimate one = shown(point, intervals);
        if (k++ / subject.states.size() % stride == 0)
          states.add(name, point.at, level(point.at), group + 1, subject.states[point.state],
                     one.value, one.lower, one.upper);
      }
    }
  }
}

void add_effects(const Subject& subject, const Uncertainty& uncertainty, bool intervals,
                 Tidy& table) {
  const pugmark::detail::Layout& layout = subject.model->layout();
  for (const pugmark::detail::Effect& effect : layout.effects()) {
    const pugmark::detail::Layout::Row& base = layout.rows()[layout.base_row(effect)];
    for (const std::string& name : effect.covariates()) {
      Numbers grid;
      if (std::ranges::count(effect.terms.covariates(), name) > 0)
        grid = grid_of(subject, effect.terms, name);
      for (int k = -24; std::ssize(grid) == k + 24 && k < 24; ++k)
        grid.push_back(pi * (k + 0.5) / 24);  // a pull's angles
      for (const CurvePoint& point :
           effect_curve(uncertainty, *subject.tracks, base.column, base.name, name, grid)) {
        const bool wraps = point.lower > point.upper;
        const Estimate one = shown(point, intervals && !wraps);
        table.add(base.column, base.name, name, point.at, level_of(effect.terms, name, point.at),
                  subject.states[point.state], one.value, one.lower, one.upper);
      }
    }
  }
}

/// The model's dwell times beside the whole bouts of the most probable path.
void add_dwell_times(const Subject& subject, Tidy& table) {
  const Model& model = *subject.model;
  const std::vector<Bout> all = bouts(subject.path, *subject.tracks);
  for (int state = 0; !model.transition().is_markov() && state < model.states(); ++state) {
    const pugmark::detail::Stream& counts = *model.layout().dwell();
    const double* own = model.values(model.streams().size(), state);
    const auto whole = [&](const Bout& bout) { return bout.state == state && !bout.censored; };
    const auto total = static_cast<double>(std::ranges::count_if(all, whole));
    for (int rows = 1; rows <= 500 && (rows <= 5 || counts.cdf(rows - 2, own) < 0.995); ++rows) {
      const auto seen = std::ranges::count_if(
          all, [&](const Bout& bout) { return whole(bout) && bout.length == rows; });
      table.add(subject.states[state], rows, std::exp(counts.log_density(rows - 1, own)),
                static_cast<double>(seen) / total);
    }
  }
}

}  // namespace

void add_model_tables(const Subject& subject, bool intervals, Tables& tables) {
  const Uncertainty uncertainty{*subject.model, *subject.tracks, {.threads = subject.threads}};
  add_states(subject, tables["states"]);
  Tidy& parameters = tables["parameters"];
  const auto state = [&](int index) { return index < 0 ? Json{} : Json(subject.states[index]); };
  for (const NamedParameter& one : uncertainty.parameters()) {
    const Estimate own = shown(one, intervals);
    parameters.add(one.stream.empty() ? Json{} : Json(one.stream),
                   one.to < 0 ? one.name : concatenate("logit: ", one.name), state(one.state),
                   state(one.to), one.group < 0 ? Json{} : Json(one.group + 1), own.value,
                   own.standard_error, own.lower, own.upper, to_text(own.note));
  }
  add_transitions(subject, uncertainty, intervals, tables["transitions"]);
  add_effects(subject, uncertainty, intervals, tables["effect_curves"]);
  add_dwell_times(subject, tables["dwell_times"]);
  add_curves(subject, uncertainty, intervals, tables);
}

void add_selection_table(const Selection& selection, Tables& tables) {
  Tidy& table = tables["selection"];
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

}  // namespace cli
