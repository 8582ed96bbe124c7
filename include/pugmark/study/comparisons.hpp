#pragma once

#include <pugmark/analysis/likelihood_ratio.hpp>
#include <pugmark/io/sheet.hpp>
#include <pugmark/study/fit.hpp>
#include <pugmark/study/intervals.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

// Likelihood-ratio tests between fits.

namespace pugmark::inline PUGMARK_ISA::study {

/// Tests a fit against a larger one, both of `data`: by chi-squared, or with `replicates`, by
/// simulation from the smaller. `data` is the larger fit's, which has the covariates of both.
inline LikelihoodRatio compare(const Fit& smaller, const Fit& larger, const Data& data,
                               const std::optional<Replicates>& replicates = {},
                               const Control& control = {}) {
  pugmark::detail::require_nested(smaller, larger);
  for (const Fit* fit : {&larger, &smaller}) detail::require_exact_data(*fit, data);
  if (replicates) {
    return bootstrap_likelihood_ratio<Model, Model>(smaller, larger, data.tracks,
                                                    detail::under(control, *replicates),
                                                    detail::fit_options(data, larger.search, {}));
  }
  if (smaller.model.states() != larger.model.states() ||
      smaller.model.groups() != larger.model.groups()) {
    throw io::OptionError(
        "between numbers of states or groups the statistic is not chi-squared; give ",
        option::replicates("199"), " to test by simulation");
  }
  return likelihood_ratio<Model, Model>(smaller, larger);
}

/// Tests a fit against one for each individual, or for each label in the column `by` of the sheet
/// that `data` came from. Throws Stopped if it is stopped.
inline SeparateFits fit_separately(const Fit& fit, const io::Sheet& sheet, const Data& data,
                                   const std::string& by = {}, const Control& control = {}) {
  detail::require_exact_data(fit, data);
  Tracks tracks = data.tracks;
  if (!by.empty() && !tracks.table().has(by)) {
    const Labels given = sheet.labels(sheet.index(by));
    RowList sources(tracks.rows(), -1);
    for (std::int32_t row = 0; row < std::ssize(data.track_rows); ++row) {
      if (data.track_rows[row] >= 0) sources[data.track_rows[row]] = row;
    }
    for (const Tracks::Track& track :
         tracks.tracks()) {  // an inserted row is like its track's others
      const auto rows = tracks.rows(track);
      const auto own = std::ranges::find_if(rows, [&](auto row) { return sources[row] >= 0; });
      for (const auto row : rows)
        sources[row] = sources[row] < 0 && own != rows.end() ? sources[*own] : sources[row];
    }
    tracks.set({by, Labels::encode(tracks.rows(), [&](Index row) {
                  return sources[row] < 0 ? "" : given[sources[row]];
                })});
  }
  SeparateFits fits = pugmark::fit_separately(fit.model, tracks, by,
                                              detail::fit_options(data, fit.search, control));
  if (std::ranges::count(fits.separate, Status::cancelled, &FitSummary::status) > 0)
    throw Stopped{};
  return fits;
}

}  // namespace pugmark::inline PUGMARK_ISA::study
