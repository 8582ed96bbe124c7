#pragma once

#include <pugmark/analysis/effect_curves.hpp>
#include <pugmark/detail/report/subject.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

// Curves of the model: against each covariate, and of its dwell times.

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// The name of a factor's level; nothing for a number.
inline Cell level_of(const pugmark::detail::Formula& transition, const std::string& covariate,
                     double at) {
  const auto factor = transition.levels().find(covariate);
  return factor == transition.levels().end()
             ? Cell{}
             : Cell::of(factor->second[static_cast<std::size_t>(at)]);
}

/// The values of a covariate at which its curves are drawn.
inline Numbers grid_of(const Subject& subject, const pugmark::detail::Formula& transition,
                       const std::string& covariate) {
  if (const auto given = subject.grids.find(covariate); given != subject.grids.end())
    return given->second;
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

inline void add_curves(const Subject& subject, const Uncertainty& uncertainty, bool intervals,
                       Drafts& tables) {
  const Transition& transition = subject.model->transition();
  Draft& moves = tables["transition_curves"];
  Draft& states = tables["state_curves"];
  const auto& cycle = transition.cycle();
  for (const std::string& name : subject.model->states() > 1 ? transition.covariates() : Names{}) {
    subject.checkpoint();
    const Numbers grid = grid_of(subject, transition, name);
    const auto level = [&](double at) { return level_of(transition, name, at); };
    const bool periodic =
        cycle && cycle->column == name && subject.model->time_step > 0 && transition.is_markov();
    for (int group = 0; group < subject.model->groups(); ++group) {
      for (const CurvePoint& point : transition.memoryless()
                                         ? std::vector<CurvePoint>{}
                                         : transition_curve(uncertainty, name, grid, group)) {
        const Estimate one = shown(point, intervals);
        moves.add(name, point.at, level(point.at), group + 1, subject.states[point.state],
                  subject.states[point.to], one.value, one.lower, one.upper);
      }
      if (name == transition.wait_column()) continue;  // which no long run depends on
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

inline void add_effects(const Subject& subject, const Uncertainty& uncertainty, bool intervals,
                        Draft& table) {
  const pugmark::detail::Layout& layout = subject.model->layout();
  for (const pugmark::detail::Effect& effect : layout.effects()) {
    const pugmark::detail::Layout::Row& base = layout.rows()[layout.base_row(effect)];
    for (const std::string& name : effect.covariates()) {
      Numbers grid;
      if (std::ranges::count(effect.terms.covariates(), name) > 0)
        grid = grid_of(subject, effect.terms, name);
      if (grid.empty()) {  // a pull, whose covariate is an angle
        for (int k = -24; k < 24; ++k) grid.push_back(pi * (k + 0.5) / 24);
      }
      subject.checkpoint();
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
inline void add_dwell_times(const Subject& subject, Draft& table) {
  const Model& model = *subject.model;
  const std::vector<Bout> all = bouts(subject.path, *subject.tracks);
  for (int state = 0; model.layout().dwell() != nullptr && state < model.states(); ++state) {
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

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
