#pragma once

#include <pugmark/detail/search/whole_search.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// The best maximum that a search finds. No starting values are needed; if the model has values,
/// they are one of the starts.
template <AnyModel M>
Fitted<M> fit(const M& model, const Tracks& tracks, const FitOptions& options = {}) {
  const auto search = [&](const Problem& problem, const FitOptions& own) {
    return detail::search(problem, tracks, own, {});
  };
  return detail::as_type_of(model, detail::whole_search(model, tracks, options, search));
}

}  // namespace pugmark::inline PUGMARK_ISA
