#pragma once

#include <pugmark/detail/pass/contradiction.hpp>
#include <pugmark/detail/search/m_step.hpp>
#include <pugmark/detail/search/refit.hpp>
#include <pugmark/detail/search/starts.hpp>

// Fits from one start, to the maximum nearest it. The start is the model's own values if every
// emission parameter has one, and otherwise comes from the data.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// What both methods set up.
struct LocalFit {
  Problem problem;
  CollapseRule rule;
  Vector start;

  LocalFit(const Model& model, const Tracks& tracks, int threads)
      : problem(model, tracks, {.threads = threads}), rule(problem, tracks, threads) {
    problem.require_fittable();
    start = problem.coordinates.point(model.has_values() ? model.parameters()
                                                         : Starts{problem, tracks}.even());
    check_known_states(problem, tracks, start);
  }

  [[nodiscard]] Fitted<> by_em(const LocalOptions& options) const {
    Pass pass{problem, 1, Information::none};
    MStep m_step{problem};
    Expectations expected = m_step.room();
    Evaluation current{problem.domain()};
    current.point = start;
    Vector last = start;
    int iteration = 0;
    Status status = Status::iteration_limit;
    for (double before = -infinity; iteration < options.max_iterations;
         ++iteration, before = current.value) {
      pass.run(current, &expected);
      if (!std::isfinite(current.value))
        return result_at(problem, rule, pass, last, iteration, Status::failed);
      if (current.value - before < options.tolerance) status = Status::converged;
      if (!report_iteration(options, current.value)) status = Status::cancelled;
      if (status != Status::iteration_limit || has_collapsed(rule, iteration, current.point)) break;
      last = current.point;
      m_step(expected, current.point);
    }
    return result_at(problem, rule, pass, current.point, iteration, status);
  }

  [[nodiscard]] Fitted<> directly(const Tracks& tracks, const LocalOptions& options) const {
    Pass pass = climbing_pass(problem, options.threads);
    return refit_until_stable(fit_from(problem, rule, pass, start, options, cautious_opening),
                              problem.phases.ages, tracks, options);
  }
};

}  // namespace detail

/// By expectation-maximisation, which never lowers the likelihood.
template <AnyModel M>
Fitted<M> fit_em(const M& model, const Tracks& tracks, const LocalOptions& options = {}) {
  if constexpr (std::same_as<M, Model>) {
    return detail::LocalFit{model, tracks, options.threads}.by_em(options);
  } else {
    return detail::as_type_of(model, fit_em<Model>(model, tracks, options));
  }
}

/// By quasi-Newton steps on the exact gradient, which takes far fewer passes.
template <AnyModel M>
Fitted<M> fit_direct(const M& model, const Tracks& tracks, const LocalOptions& options = {}) {
  if constexpr (std::same_as<M, Model>) {
    return detail::LocalFit{model, tracks, options.threads}.directly(tracks, options);
  } else {
    return detail::as_type_of(model, fit_direct<Model>(model, tracks, options));
  }
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> fit_em(const Model&, const Tracks&, const LocalOptions&);
extern template Fitted<> fit_direct(const Model&, const Tracks&, const LocalOptions&);
#endif

}  // namespace pugmark::inline PUGMARK_ISA
