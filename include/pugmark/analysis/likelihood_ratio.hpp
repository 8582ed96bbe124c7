#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/select/selection.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

struct LikelihoodRatio {
  double statistic = missing;  ///< twice the gain in log-likelihood
  double degrees_of_freedom = 0;
  double p_value = missing;
};

namespace detail {

inline LikelihoodRatio chi_squared_test(double gain, double degrees) {
  const double statistic = std::max(0.0, 2 * gain);
  return {statistic, degrees, boost::math::gamma_q(degrees / 2.0, statistic / 2, MathPolicy{})};
}

inline void require_nested(const Fitted<>& smaller, const Fitted<>& larger) {
  if (!smaller.usable() || !larger.usable())
    throw InputError("cannot test a fit that is not sound: ",
                     (smaller.usable() ? larger : smaller).message);
  if (!can_start(smaller.model, larger.model) || smaller.observed_rows != larger.observed_rows ||
      smaller.free_parameters >= larger.free_parameters) {
    throw InputError(
        "the first model (", smaller.free_parameters, " parameters, ", smaller.observed_rows,
        " rows) is not nested in the second (", larger.free_parameters, ", ", larger.observed_rows,
        "); give the smaller first, both fitted to the same data, or compare them by AIC");
  }
  for (const Margin& margin : smaller.model.layout().margins()) {
    const auto& about = margin.stream->about;
    if (!same_scale(about, larger.model.layout().margin(about.column).stream->about))
      throw InputError("the models are not nested: they differ in which values of '", about.column,
                       "' have a probability and which a density; compare them with select()");
  }
  if (larger.log_likelihood < smaller.log_likelihood - 1e-3) {
    throw InputError("the larger model's log-likelihood, ", larger.log_likelihood,
                     ", is below the smaller's, ", smaller.log_likelihood,
                     "; they are not nested, or it is a local maximum: fit both with select()");
  }
}

}  // namespace detail

/// Tests a model against a larger one with the same numbers of states and groups.
template <AnyModel A, AnyModel B>
LikelihoodRatio likelihood_ratio(const Fitted<A>& smaller, const Fitted<B>& larger) {
  detail::require_nested({smaller, smaller.model}, {larger, larger.model});
  if (smaller.model.states() != larger.model.states() ||
      smaller.model.groups() != larger.model.groups()) {
    throw InputError(
        "between numbers of states or groups the statistic is not chi-squared; use "
        "bootstrap_likelihood_ratio()");
  }
  return detail::chi_squared_test(larger.log_likelihood - smaller.log_likelihood,
                                  larger.free_parameters - smaller.free_parameters);
}

/// Tests any nested models, against refits of both to data simulated from the smaller.
template <AnyModel A, AnyModel B>
LikelihoodRatio bootstrap_likelihood_ratio(const Fitted<A>& smaller, const Fitted<B>& larger,
                                           const Tracks& tracks, Replicates replicates = {},
                                           const FitOptions& options = {}) {
  detail::require_nested({smaller, smaller.model}, {larger, larger.model});
  if (!replicates.progress) replicates.progress = options.progress;
  const double gain = larger.log_likelihood - smaller.log_likelihood;
  const Numbers gains = replicate(replicates, [&](std::uint64_t seed, const OnProgress& progress) {
    FitOptions own = options;
    own.threads = 1;
    own.progress = progress;  // this may not be the calling thread
    const Tracks simulated =
        with_gaps_of(tracks, smaller.model, simulate(smaller.model, tracks, seed).tracks);
    const Selection both =
        select(std::vector<Model>{smaller.model, larger.model}, simulated, {.fit = own});
    return both.rows.size() == 2 && both.rows[0].usable()
               ? both.rows[1].log_likelihood - both.rows[0].log_likelihood
               : missing;
  });
  const auto as_large = std::ranges::count_if(gains, [&](double other) { return other >= gain; });
  const auto valid = std::ssize(gains) - std::ranges::count_if(gains, is_missing);
  return {2 * gain, larger.free_parameters - smaller.free_parameters,
          static_cast<double>(as_large + 1) / static_cast<double>(valid + 1)};
}

/// One model for all tracks, against one for each individual or class of individuals.
struct SeparateFits {
  Fitted<> shared;
  Names labels;
  std::vector<Fitted<>> separate;  ///< for each label
  LikelihoodRatio test;            ///< missing if any of the fits is not sound, or was stopped
};

/// `by` is a column that is constant within each track, such as sex; by default, the id.
inline SeparateFits fit_separately(const Model& model, const Tracks& tracks, std::string by = {},
                                   const FitOptions& options = {}) {
  if (by.empty()) by = tracks.keys().id;
  const Labels labels = by.empty() ? Labels{} : tracks.table().labels(by);
  if (labels.levels.size() < 2)
    throw InputError(
        "there is nothing to compare: name a column with two or more individuals or classes");
  for (const auto& track : tracks.tracks()) {
    for (const auto row : tracks.rows(track)) {
      if (labels.codes[row] != Labels::missing_code &&
          labels[row] == labels[tracks.rows(track).front()])
        continue;
      throw InputError("column '", by, "', ", tracks.table().place(row), ": '", labels[row],
                       "' is missing or changes within a track; give each track one value");
    }
  }
  detail::FitProgress progress{options};
  SeparateFits result{fit(model, tracks, progress.options), labels.levels, {}, {}};
  double gain = result.shared.usable() ? -result.shared.log_likelihood : missing;
  double degrees = -result.shared.free_parameters;
  for (const std::string& label : labels.levels) {
    const Tracks own =
        tracks.only([&](const auto& track) { return labels[tracks.rows(track).front()] == label; });
    // From the shared fit too, so that the separate ones can only gain on it.
    const Fitted<>& fitted =
        result.separate.emplace_back(fit(result.shared.model, own, progress.options));
    gain += fitted.usable() ? fitted.log_likelihood : missing;
    degrees += fitted.free_parameters;
  }
  if (!is_missing(gain) && !progress.stopped())
    result.test = detail::chi_squared_test(gain, degrees);
  return result;
}

}  // namespace pugmark::inline PUGMARK_ISA
