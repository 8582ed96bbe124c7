#pragma once

#include <pugmark/detail/pass/contradiction.hpp>
#include <pugmark/detail/search/long_bouts.hpp>
#include <pugmark/detail/search/ordered_zeros.hpp>
#include <pugmark/detail/search/rare_states.hpp>
#include <pugmark/detail/search/sample.hpp>

#include <utility>
#include <vector>

namespace pugmark::detail {

/// The best maximum of a problem as it is prepared. A template only so that a build can compile it
/// once.
template <class = void>
Fitted<> search(const Problem& problem, const Tracks& tracks, const FitOptions& options,
                std::vector<GivenStart> given_starts) {
  problem.require_fittable();
  if (problem.model.groups() > std::ssize(tracks.individuals())) {
    throw InputError("the model's ", problem.model.groups(), " groups are more than the ",
                     tracks.individuals().size(), " individuals; fit fewer, or name the id column");
  }
  if (problem.model.has_constraints())
    refuse_contradiction(problem, tracks,
                         problem.coordinates.point(Starts{problem, tracks}.even()));
  if (problem.model.has_values()) given_starts.push_back({problem.model.parameters()});
  const CollapseRule rule{problem, tracks, options.threads};
  Findings found = problem.rows() > 2 * sample_rows
                       ? search_sample(problem, rule, tracks, options, given_starts)
                       : Findings{};
  if (found.maxima.size() == 0)
    found = Search{problem, rule, tracks, options}.run(std::move(given_starts));
  if (options.starts == 0)
    found = search_rare_states(problem, rule, tracks, options, std::move(found));
  return climb_best_maxima(problem, rule, found, local_options(options));
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> search(const Problem&, const Tracks&, const FitOptions&,
                                std::vector<GivenStart>);
#endif

using SearchOf = FunctionRef<Fitted<>(const Problem&, const FitOptions&)>;

/// A search with all that follows it: penalties, long bouts and ordered zeros. A template likewise.
template <class = void>
Fitted<> whole_search(const Model& model, const Tracks& tracks, const FitOptions& given,
                      SearchOf search_of) {
  FitProgress progress{given};
  const FitOptions& options = progress.options;
  Fitted<> fitted = with_ordered_zeros(model, tracks, options, [&](const Model& own) {
    return search_long_bouts(
        search_of(Problem{own, tracks, {.ages = search_ages, .threads = options.threads}}, options),
        tracks, options);
  });
  if (progress.stopped() && fitted.usable()) mark_cancelled(fitted);
  return fitted;
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> whole_search(const Model&, const Tracks&, const FitOptions&, SearchOf);
#endif

}  // namespace pugmark::detail
