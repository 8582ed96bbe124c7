#pragma once

#include <pugmark/detail/pass/contradiction.hpp>
#include <pugmark/detail/search/long_bouts.hpp>
#include <pugmark/detail/search/ordered_zeros.hpp>
#include <pugmark/detail/search/rare_states.hpp>
#include <pugmark/detail/search/refit.hpp>
#include <pugmark/detail/search/sample.hpp>

#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// A template only so that a build can compile it once.
template <class = void>
Fitted<> search(const Problem& problem, const Tracks& tracks, const FitOptions& options,
                std::vector<GivenStart> given_starts) {
  problem.require_observations();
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
  return climb_best_maxima(problem, rule, found, options.threads);
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> search(const Problem&, const Tracks&, const FitOptions&,
                                std::vector<GivenStart>);
#endif

}  // namespace detail

/// The best maximum that a search finds. No starting values are needed; if the model has values,
/// they are one of the starts.
template <AnyModel M>
Fitted<M> fit(const M& model, const Tracks& tracks, const FitOptions& options = {}) {
  return detail::as_type_of(
      model, detail::with_ordered_zeros(model, tracks, options, [&](const Model& own) {
        const Problem problem{own, tracks, {.ages = detail::search_ages}};
        return detail::search_long_bouts(detail::search(problem, tracks, options, {}), tracks,
                                         options);
      }));
}

}  // namespace pugmark::inline PUGMARK_ISA
