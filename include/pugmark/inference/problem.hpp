#pragma once

#include <pugmark/inference/dwell_range.hpp>
#include <pugmark/inference/new_levels.hpp>

namespace pugmark {

/// Tracks checked and prepared for a model, once for any number of passes and threads. It also
/// settles what depends on the observations themselves: the intercepts of individuals that the
/// model has not seen, and the range of its dwell times.
class Problem : public BareProblem {
 public:
  Problem(const Model& given, const Tracks& tracks, ProblemOptions options = {})
      : BareProblem(options.observed ? with_new_levels(given, tracks) : given, tracks, options) {
    if (options.ages > 0 || !options.observed || !model.semi_markov() || !model.has_values())
      return;
    detail::widen_dwell_range(*this, tracks.longest());
    if (phases.ages > max_ages) throw InputError(too_many_ages());
  }
};

inline double log_likelihood(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  return Likelihood{problem}(problem.point());
}

}  // namespace pugmark
