#pragma once

#include <pugmark/detail/pass/dwell_range.hpp>
#include <pugmark/inference/new_levels.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// Tracks checked and prepared for a model, once for any number of passes and threads. It also
/// settles what depends on the observations themselves: the intercepts of individuals that the
/// model has not seen, and the range of its dwell times.
class Problem : public detail::PreparedData {
 public:
  Problem(const Model& given, const Tracks& tracks, detail::ProblemOptions options = {})
      : detail::PreparedData(options.observed ? with_new_levels(given, tracks) : given, tracks,
                             options) {
    if (options.ages > 0 || !options.observed || phases.ages == 0 || !model.has_values()) return;
    detail::widen_dwell_range(*this, tracks.longest());
    if (phases.ages > detail::max_ages) throw InputError(detail::too_many_ages());
  }
};

/// For each row of the table, whether any of the model's streams has a value there.
inline std::vector<bool> observed_rows(const Model& model, const Tracks& tracks) {
  std::vector<bool> observed(tracks.rows());
  for (const std::string& name : model.layout().columns()) {
    const Column& column = tracks.table().column(name);
    for (Index row = 0; row < tracks.rows(); ++row)
      observed[row] = observed[row] || column.has_value(row);
  }
  return observed;
}

inline double log_likelihood(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  return detail::log_likelihood_once(problem, problem.point());
}

}  // namespace pugmark::inline PUGMARK_ISA
