#pragma once

#include <pugmark/detail/model/symmetry.hpp>
#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/search/collapse.hpp>
#include <pugmark/detail/search/fit_progress.hpp>
#include <pugmark/detail/search/runaway.hpp>
#include <pugmark/fit/result.hpp>
#include <pugmark/inference/pass.hpp>

#include <optional>

namespace pugmark::detail {

inline Status status_of(Ascent::Outcome outcome) {
  if (outcome == Ascent::Outcome::converged) return Status::converged;
  if (outcome == Ascent::Outcome::stopped) return Status::cancelled;
  return outcome == Ascent::Outcome::failed ? Status::failed : Status::iteration_limit;
}

inline void mark_cancelled(FitSummary& fit) {
  fit.status = Status::cancelled;
  fit.message = "the search was stopped; this is the best fit that it had found";
}

/// A state in which fewer than a tenth of a row is expected.
inline std::optional<int> unvisited_state(const Expectations& expected) {
  for (int state = 0; state < expected.weights.cols(); ++state) {
    const auto visits = [&](const Matrix& sums) { return sums(0, state) >= 0.1; };
    if (std::ranges::none_of(expected.statistics, visits)) return state;
  }
  return std::nullopt;
}

/// Turns the point where an optimiser stopped into a result: orders the states, and looks for what
/// would make its status untrue.
inline Fitted<> result_at(const Problem& problem, const CollapseRule& rule, Pass& pass,
                          const Vector& point, int iterations, Status status) {
  Fitted<> fitted{{}, problem.model};
  fitted.model.parameters() = problem.coordinates.parameters(point);
  const std::vector<int> order = Symmetry{problem.model, problem.observations.known}.nearest(
      state_order(problem.model, fitted.model.parameters()));
  const auto number = [&](int state) {
    return static_cast<int>(std::ranges::find(order, state) - order.begin()) + 1;
  };
  fitted.model.reorder(order);
  Evaluation last{problem.domain()};
  last.point = point;
  Expectations expected{problem, {}};
  pass.run(last, &expected);
  fitted.log_likelihood = std::isnan(last.value) ? -infinity : last.value;
  fitted.free_parameters = problem.coordinates.free_parameters();
  fitted.observed_rows = problem.observed_rows;
  fitted.iterations = iterations;
  fitted.status = status;
  fitted.evidence.fits = 1;
  if (status == Status::converged) {
    auto moves = runaway_logits(problem, last);
    // A sample of the rows may have missed the few in which a transition is open.
    if (!moves.empty() && !pass.informs_exactly()) {
      Sweep<Pack>{problem, Lanes::one_set(), Information::exact}.run(last);
      moves = runaway_logits(problem, last);
    }
    for (const auto [from, to] : moves)
      fitted.runaway_logits.push_back(
          {problem.model.transition().memoryless() ? 0 : number(from) - 1, number(to) - 1});
    std::ranges::sort(fitted.runaway_logits);
  }
  if (const auto collapse = rule.find(last.point)) {
    fitted.status = Status::collapsed;
    fitted.message = concatenate(
        "state ", number(collapse->state), " collapsed onto ",
        is_missing(collapse->value) ? "a line" : concatenate("the value ", collapse->value),
        " of stream '", collapse->column,
        "', where the likelihood has no bound; fit fewer states, or say what the values are "
        "rounded to");
  } else if (status == Status::failed || !std::isfinite(last.value)) {
    fitted.status = Status::failed;
    fitted.message = "the likelihood or its gradient is not finite; try other starting values";
  } else if (const auto state = unvisited_state(expected)) {
    fitted.status = Status::unvisited_state;
    fitted.message = concatenate("no row visits state ", number(*state), "; fit fewer states");
  } else if (status == Status::as_smaller_model) {
    fitted.message = "every better fit collapsed; this is a smaller model, restated";
  } else if (status == Status::cancelled) {
    mark_cancelled(fitted);
  } else if (status == Status::iteration_limit) {
    fitted.message = concatenate("still climbing after ", iterations,
                                 " iterations; allow more, or simplify the model");
  }
  return fitted;
}

/// Checks now and then, so that a fit does not chase an unbounded likelihood.
inline bool has_collapsed(const CollapseRule& rule, int round, const Vector& point) {
  return round % 16 == 15 && rule.find(point);
}

/// The iterations with which a fit from a rough start opens as EM would.
inline constexpr int cautious_opening = 4;

/// One direct fit, to its end or its collapse.
inline Ascent climb(const Problem& problem, const CollapseRule& rule, Pass& pass,
                    const Vector& start, const LocalOptions& options, int opening) {
  Ascent ascent{problem.domain()};
  ascent.start(start, {.tolerance = options.tolerance,
                       .max_evaluations = options.max_iterations,
                       .opening = opening});
  while (ascent.running() && !has_collapsed(rule, ascent.evaluations(), ascent.best().point)) {
    pass.run(ascent.trial());
    ascent.advance();
    if (!report_iteration(options, ascent.best().value)) ascent.stop();
  }
  return ascent;
}

inline Fitted<> fit_from(const Problem& problem, const CollapseRule& rule, Pass& pass,
                         const Vector& start, const LocalOptions& options, int opening) {
  const Ascent ascent = climb(problem, rule, pass, start, options, opening);
  return result_at(problem, rule, pass, ascent.best().point, ascent.iterations(),
                   status_of(ascent.outcome()));
}

}  // namespace pugmark::detail
