#pragma once

#include <pugmark/analysis/misfit.hpp>
#include <pugmark/study/plan.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

// The warnings that a reader should see before trusting a fit.

namespace pugmark::inline PUGMARK_ISA::study::detail {

template <class... Parts>
void add_warning(Notes& notes, Note::Kind kind, const Parts&... parts) {
  notes.push_back({kind, Note::Severity::warning, io::Message{parts...}});
}

inline void warn_of_search(const FitSummary& fit, bool own_data, Notes& notes) {
  if (!own_data)
    add_warning(notes, Note::Kind::intervals,
                "This is not the data that the model was fitted to, so no intervals are given.");
  if (!fit.message.empty())
    add_warning(notes, Note::Kind::convergence, "The fit did not converge: ", fit.message, ".");
  if (const auto& [draws, fits, first] = fit.pooling; 10 * fits < 9 * draws)
    add_warning(notes, Note::Kind::convergence, "The fits to ", draws - fits, " of ", draws,
                " imputations did not converge, and are left out, so the intervals may be too "
                "narrow. Try fewer states.");
  if (own_data && fit.evidence.reached_best < std::min(3, fit.evidence.fits))
    add_warning(notes, Note::Kind::convergence,
                "Fewer than three fits reached this maximum, so a better one may exist. Raise ",
                option::effort, ", or try another ", option::seed, ".");
}

inline void warn_of_swapped_states(const Model& model, Notes& notes) {
  for (const auto& [column, labels] : pugmark::detail::random_levels(model)) {
    Names swapped;
    for (const std::string& label : labels) {
      if (pugmark::detail::swapped_states(model, model.parameters(), {column, label}))
        swapped.push_back(label);
    }
    if (swapped.empty()) continue;
    add_warning(notes, Note::Kind::states, "For ", column, " ", quoted_list(swapped),
                " the random intercepts reverse the order of the states in '",
                model.layout().columns().front(),
                "', so the states do not mean what they do for the others. Try one intercept for "
                "all states, with ",
                option::share, ".");
  }
}

/// Of the states whose steps are, on average in logs, shorter than their positions are uncertain.
inline void warn_of_unseen_steps(const Data& data, const Matrix& probabilities, Notes& notes) {
  const Numbers& steps = data.tracks.table().numbers("step");
  for (Index state = 0; state < probabilities.cols(); ++state) {
    double excess = 0;
    for (Index row = 0; row < probabilities.rows(); ++row) {
      const double own =
          std::log(steps[row] / std::hypot(data.setting.sd_x[row], data.setting.sd_y[row]));
      excess += std::isfinite(own) ? probabilities(row, state) * own : 0;
    }
    if (excess < 0)
      add_warning(notes, Note::Kind::states, "The steps of state ", state + 1,
                  " are shorter than the fixes can measure. Read it as little movement, and do "
                  "not report its steps or turns.");
  }
}

inline void warn_of_misfits(const std::vector<Misfit>& misfits, bool has_cycle, Notes& notes) {
  const auto add = [&](Misfit::Kind kind, std::string_view before, const io::Message& after) {
    Names columns;
    for (const Misfit& one : misfits) {
      if (one.kind == kind) columns.push_back(one.column);
    }
    if (!columns.empty())
      add_warning(notes, Note::Kind::misfit, before, quoted_list(columns), after);
  };
  if (has_cycle) {
    add(Misfit::Kind::daily_cycle, "The model misses part of the daily cycle of ",
        io::Message{". Try a more flexible term, such as 'cyclic(hour)', or an ", option::effects,
                    " of the hour."});
  } else {
    add(Misfit::Kind::daily_cycle, "The model misses the daily cycle of ",
        io::Message{". Try ", option::transitions("sinusoidal(hour)"), "."});
  }
  add(Misfit::Kind::autocorrelation, "The model misses some of the autocorrelation of ",
      io::Message{", so its intervals are probably too narrow. Try more states, or covariates."});
  add(Misfit::Kind::distribution, "The states do not have the distribution of ",
      io::Message{": its residuals are not normal. Try another family, or more states."});
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
