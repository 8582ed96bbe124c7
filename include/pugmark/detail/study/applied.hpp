#pragma once

#include <pugmark/analysis/applicability.hpp>
#include <pugmark/data/clock.hpp>
#include <pugmark/study/plan.hpp>

#include <cmath>

// What comes before a model is applied to data.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Refuses a fit that was stopped on its way to a maximum.
inline void require_finished(const Fit& fit, bool force) {
  if ((fit.status == Status::iteration_limit || fit.status == Status::cancelled) && !force)
    throw io::OptionError(fit.name, " did not converge: ", fit.message, ". Fit it again, or add ",
                          option::force);
}

/// Whether the data gives the log-likelihood that the fit had.
inline bool is_own_data(const FitSummary& fit, const Problem& problem) {
  const double own = fit.pooling.draws > 0 ? fit.pooling.first_log_likelihood : fit.log_likelihood;
  return std::abs(Likelihood{problem}(problem.point()) - own) < 1e-3;
}

/// Intervals and tests hold only at a maximum of the data's likelihood.
inline void require_own_data(const Fit& fit, const Problem& problem) {
  if (!is_own_data(fit, problem))
    throw InputError("this is not the data that ", fit.name,
                     " was fitted to, or it has changed since; give that data, or fit again");
  if (!fit.converged()) throw InputError(fit.name, " did not converge: ", fit.message);
}

/// For what refits or tests on the data as if it were exact.
inline void require_exact_data(const Fit& fit, const Data& data) {
  if (fit.pooling.draws > 0 || data.imputations.count > 0)
    throw io::OptionError("this would ignore the location error that ", fit.name,
                          " is pooled over; read its intervals, or compare models with ",
                          option::select);
  require_own_data(fit, Problem{fit.model, data.tracks});
}

/// The model with intercepts for the data's unseen individuals. Unless forced, it refuses data that
/// the model cannot describe.
inline Model applied_model(const Fit& fit, const Tracks& tracks, bool force, Notebook& notebook) {
  const int threads = notebook.control().threads;
  const OnProgress progress = progress_of(notebook.control(), Task::applying);
  checkpoint(notebook.control(), Task::applying);
  Model model = fit.model;
  try {
    if (!force) require_familiar_covariates(fit.data.ranges, tracks);
    model = force ? with_new_levels(model, tracks, threads, progress)
                  : require_applicable(model, tracks, threads, progress);
  } catch (const Inapplicable& error) {
    // An odd individual in the very data that was fitted is for the fit's checks to point out.
    if (pugmark::detail::exact_ages(model, tracks) > pugmark::detail::max_ages ||
        !is_own_data(fit, Problem{model, tracks}))
      throw io::OptionError(error.what(), ". If the data is as it should be, add ", option::force);
  }
  for (const auto& [column, labels] : pugmark::detail::unseen_levels(fit.model, tracks))
    notebook.fact(Note::Kind::covariates, "Estimated the random intercepts of ",
                  counted(std::ssize(labels), "new level"), " of '", column,
                  "' from their own rows.");
  checkpoint(notebook.control(), Task::applying);
  return model;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
