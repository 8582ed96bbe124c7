#pragma once

#include <pugmark/detail/search/single_fit.hpp>
#include <pugmark/detail/search/smoothing.hpp>

#include <algorithm>
#include <string>

namespace pugmark::detail {

inline std::string label_of(const Model& model, const Penalty& penalty) {
  const std::string& name = penalty.smooth_in(model).name;
  if (penalty.of_transition)
    return concatenate(model.transition().rule().about.predictor, " ",
                       penalty.column / model.states() + 1, " -> ",
                       penalty.column % model.states() + 1, ", ", name);
  const Layout& layout = model.layout();
  const Layout::Row& base =
      layout.rows()[layout.base_row(layout.effects()[layout.smooths()[penalty.smooth].effect])];
  return concatenate(base.column, " ", base.name, ":", name, ", state ", penalty.column + 1);
}

/// Replaces the penalised likelihood by the likelihood, and unless the fit is stopped, counts each
/// smooth for its effective parameters.
inline void count_effective_parameters(Fitted<>& fitted, const Tracks& tracks,
                                       const LocalOptions& options) {
  const Problem problem{fitted.model, tracks};
  Evaluation at{problem.domain()};
  at.point = problem.point();
  Sweep<Pack>{problem, Lanes::one_set(), Information::sampled}.run(at);
  fitted.log_likelihood = at.value + problem.coordinates.penalty(at.point);
  if (!std::isfinite(at.value)) {
    fitted.status = Status::failed;
    fitted.message =
        "the dwell times ran to values at which the likelihood is not finite; fit fewer states";
    return;
  }
  if (fitted.status == Status::cancelled) return;
  Numbers counts;
  try {
    counts = effective_parameters(problem, at, options);
  } catch (const Stopped&) {
    mark_cancelled(fitted);
    return;
  }
  for (std::size_t k = 0; const Penalty& penalty : problem.coordinates.penalties()) {
    fitted.smooths.push_back({label_of(problem.model, penalty), penalty.strength, counts[k]});
    fitted.free_parameters += counts[k++] - static_cast<double>(penalty.coordinates.size());
  }
}

/// Searches each level's random intercepts anew, now that their variances are known. True if some
/// level has gone to a better maximum. Those of transitions alone have only one.
inline bool search_levels_again(Model& model, const Tracks& tracks, const LocalOptions& options) {
  std::vector<const Formula*> effects = model.formulas();
  effects.erase(effects.begin());
  if (model.states() == 1 || random_levels(effects).empty()) return false;
  return estimate_levels(model, tracks, random_levels(model), options.threads, options.progress)
      .jumped;
}

/// Refits until the penalties are estimated, each level of a random intercept is at its best
/// maximum, and the dwell times have all the ages that they need.
inline Fitted<> refit_in_rounds(const Fitted<>& fitted, Index ages, const Tracks& tracks,
                                const LocalOptions& options) {
  constexpr int most_rounds = 100;
  Problem problem{fitted.model, tracks, {.ages = ages}};
  const CollapseRule rule{problem, tracks, options.threads};
  Model model = fitted.model;
  Smoothing smoothing;
  int level_searches = 3;
  for (int round = 1, iterations = fitted.iterations;; ++round) {
    if (round > 1) problem.restart(model.parameters(), ages);
    Pass pass = climbing_pass(problem, options.threads);
    const Ascent ascent = climb(problem, rule, pass, problem.point(), options, 0);
    iterations += ascent.iterations();
    Status status = status_of(ascent.outcome());
    model.parameters() = problem.coordinates.parameters(ascent.best().point);
    bool again = false;
    if (status == Status::converged) {
      const Index needed = std::min(exact_ages(model, tracks), max_ages);
      try {
        again = needed > ages ||
                smoothing.update(problem, ascent.best(), options, model.parameters()) ||
                (level_searches-- > 0 && search_levels_again(model, tracks, options));
      } catch (const Stopped&) {
        status = Status::cancelled;
      }
      // In steps, as a short range can exaggerate the tail.
      if (needed > ages) ages = std::min(needed, 8 * ages);
    }
    if (again && round == most_rounds) status = Status::iteration_limit;
    if (!again || round == most_rounds)
      return result_at(problem, rule, pass, ascent.best().point, iterations, status);
  }
}

/// Finishes a fit that was made with `ages` and with its first penalties. A template only so that
/// a build can compile it once.
template <class = void>
Fitted<> refit_until_stable(Fitted<> fitted, Index ages, const Tracks& tracks,
                            const LocalOptions& given) {
  if (fitted.model.transition().is_markov() && !fitted.model.has_smooths()) return fitted;
  const LocalOptions options = in_stage(Progress::Stage::smoothing, given);
  const double searched = fitted.log_likelihood;
  Evidence evidence = fitted.evidence;
  if (fitted.converged()) fitted = refit_in_rounds(fitted, ages, tracks, options);
  if (fitted.usable() && exact_ages(fitted.model, tracks) > max_ages) {
    fitted.status = Status::failed;
    fitted.message = too_many_ages();
  }
  if (fitted.usable()) count_effective_parameters(fitted, tracks, options);
  for (Maximum& other : evidence.other_maxima)
    other.log_likelihood += fitted.log_likelihood - searched;
  fitted.evidence = std::move(evidence);
  return fitted;
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> refit_until_stable(Fitted<>, Index, const Tracks&, const LocalOptions&);
#endif

/// Climbs from `start`, a change to `from`, and keeps the evidence of the search that led there.
inline Fitted<> climb_after(const Fitted<>& from, const Model& start, const Tracks& tracks,
                            const LocalOptions& options) {
  const Index ages = std::min(exact_ages(start, tracks), max_ages);
  const Problem problem{start, tracks, {.ages = ages}};
  Pass pass = climbing_pass(problem, options.threads);
  Fitted<> fitted = fit_from(problem, CollapseRule{problem, tracks, options.threads}, pass,
                             problem.point(), options, 0);
  fitted = refit_until_stable(std::move(fitted), ages, tracks, options);
  fitted.evidence = from.evidence;
  for (Maximum& other : fitted.evidence.other_maxima)
    other.log_likelihood += fitted.log_likelihood - from.log_likelihood;
  return fitted;
}

}  // namespace pugmark::detail
