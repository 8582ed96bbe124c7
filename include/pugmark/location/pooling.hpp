#pragma once

#include <pugmark/fit/fit.hpp>
#include <pugmark/location/imputed_fits.hpp>
#include <pugmark/location/imputed_states.hpp>
#include <pugmark/select/selection.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

// Multiple imputation (McClintock 2017): fitting and selecting over draws of the tracks.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// In a short record, one draw's best maximum may be an accident of that draw.
inline int draws_to_search(const Imputations& imputations) {
  if (imputations.count < 2)
    throw InputError("cannot pool ", counted(imputations.count, "imputation"), "; give 2 or more");
  return imputations.draw(0).rows() > 10'000 ? 1 : std::min(imputations.count, 3);
}

struct Pool {
  Fitted<> fitted;
  Numbers log_likelihoods{};  ///< by draw; missing where the fit failed
};

/// Takes the search whose maximum holds up best on a few draws, and fits all from those fits' mean.
inline Pool pool(std::span<const Fitted<>> searches, const Imputations& imputations,
                 const FitOptions& options) {
  Pool result{searches.front()};
  const auto refits = [&](const Model& centre, int count) {
    return ImputedFits{centre, {count, imputations.draw}, options.threads, options.progress};
  };
  const auto give_up = [&](const ImputedFits& all) {
    result.fitted = all.failures.front();
    result.fitted.status = Status::failed;
    result.fitted.message =
        concatenate("in ", all.failures.size(), " of ", all.failures.size() + all.fits.size(),
                    " imputations, ", result.fitted.message);
  };
  try {
    const Fitted<>* chosen = nullptr;
    std::optional<Fitted<>> centre;
    for (const Fitted<>& search : searches) {
      if (!search.usable()) continue;
      const ImputedFits few = refits(search.model, std::min(imputations.count, 8));
      if (!few.suffice()) give_up(few);
      if (!few.suffice()) continue;
      const auto merit = [](const FitSummary& one) {
        return std::pair{one.pooling.fits, one.log_likelihood};
      };
      if (Fitted<> mean = few.pooled(); !centre || merit(mean) > merit(*centre)) {
        centre = std::move(mean);
        chosen = &search;
      }
    }
    if (!centre || chosen == nullptr) return result;
    Model& model = centre->model;
    model.reorder(Symmetry{model, Problem{model, imputations.draw(0)}.observations.known}.nearest(
        state_order(model, model.parameters())));
    const ImputedFits all = refits(model, imputations.count);
    if (!all.suffice()) {
      give_up(all);
      return result;
    }
    result = {all.pooled(), Numbers(imputations.count, missing)};
    for (std::size_t k = 0; k < all.fits.size(); ++k)
      result.log_likelihoods[all.numbers[k]] = all.fits[k].log_likelihood;
    result.fitted.evidence = chosen->evidence;
    for (Maximum& other : result.fitted.evidence.other_maxima)
      other.log_likelihood += result.fitted.log_likelihood - chosen->log_likelihood;
  } catch (const Stopped&) {
    mark_cancelled(result.fitted);
  }
  return result;
}

/// `scores` has each row's BIC in each draw.
inline void count_wins(Selection& selection, const std::vector<Numbers>& scores) {
  for (std::size_t k = 0; Ranked & row : selection.rows) {
    const Numbers& own = scores[k++];
    double wins = 0;
    for (std::size_t draw = 0; draw < own.size(); ++draw) {
      bool beaten = is_missing(own[draw]);
      for (std::size_t other = 0; other < scores.size(); ++other) {
        beaten = beaten || (!scores[other].empty() && scores[other][draw] < own[draw] &&
                            same_data(selection.rows[other].model, row.model));
      }
      wins += beaten ? 0 : 1;
    }
    row.wins = wins / static_cast<double>(own.size());
  }
}

}  // namespace detail

/// The mean of the fits to all the draws. ImputedFits gives its intervals.
template <AnyModel M>
Fitted<M> fit(const M& model, const Imputations& imputations, const FitOptions& options = {}) {
  std::vector<Fitted<>> searches;
  for (int number = 0, count = detail::draws_to_search(imputations); number < count; ++number) {
    searches.push_back(fit<Model>(model, imputations.draw(number), options));
    if (searches.back().status == Status::cancelled)
      return detail::as_type_of(model, std::move(searches.back()));
  }
  return detail::as_type_of(model, detail::pool(searches, imputations, options).fitted);
}

/// Ranks pooled fits by their mean criteria. Any cross-validation is on the first draw.
inline Selection select(const std::vector<Model>& candidates, const Imputations& imputations,
                        SelectOptions options = {}) {
  detail::FitProgress progress{options.fit};
  options.fit = progress.options;
  std::vector<Selection> runs;
  for (int number = 0, count = detail::draws_to_search(imputations); number < count; ++number) {
    runs.push_back(select(candidates, imputations.draw(number), options));
    if (progress.stopped()) return runs.back();
    options.folds.reset();
  }
  Selection selection = runs.front();
  std::vector<Numbers> scores;
  for (std::size_t k = 0; Ranked & row : selection.rows) {
    std::vector<Fitted<>> searches;
    Numbers overlaps;  // what ICL adds to BIC
    for (const Selection& run : runs) {
      searches.push_back(run.rows[k]);
      overlaps.push_back(run.rows[k].by(Criterion::icl).value -
                         run.rows[k].by(Criterion::bic).value);
    }
    auto [fitted, own] = detail::pool(searches, imputations, options.fit);
    static_cast<Fitted<>&>(row) = std::move(fitted);
    row.standings = {};
    if (row.usable())
      row.standings = {{{row.aic()}, {row.bic()}, {row.bic() + band_of(overlaps).mean}}};
    for (Standing& standing : row.standings) standing.value -= 2 * row.scale_shift;
    for (double& score : own)
      score = row.by(Criterion::bic).value - 2 * (score - row.log_likelihood);
    scores.push_back(std::move(own));
    ++k;
  }
  selection.rank();
  detail::count_wins(selection, scores);
  return selection;
}

}  // namespace pugmark::inline PUGMARK_ISA
