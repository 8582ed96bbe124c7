#pragma once

#include <pugmark/analysis/estimate.hpp>
#include <pugmark/analysis/replicates.hpp>
#include <pugmark/fit/local.hpp>
#include <pugmark/inference/simulate.hpp>

#include <vector>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

inline Estimate percentile_estimate(double value, Numbers values, Link link, double level) {
  if (values.size() < 2) return {.value = value, .note = Estimate::Note::not_identified};
  for (double& other : values)
    other = link == Link::angle ? value + wrap_angle(other - value) : other;
  const Band band = band_of(std::move(values), level);
  if (link == Link::angle) return {value, band.sd, wrap_angle(band.lower), wrap_angle(band.upper)};
  return {value, band.sd, band.lower, band.upper};
}

/// A model's parameters with percentile intervals, where `draws_of(k)` has the refits' k-th.
template <class DrawsOf>
std::vector<NamedParameter> with_percentiles(const Model& model, double level, DrawsOf draws_of) {
  std::vector<NamedParameter> list = named_parameters(model);
  for (Index k = 0; k < std::ssize(list); ++k) {
    if (list[k].note == Estimate::Note::fixed) continue;
    static_cast<Estimate&>(list[k]) =
        percentile_estimate(list[k].value, draws_of(k), list[k].link, level);
  }
  return list;
}

}  // namespace detail

/// The parametric bootstrap: refits of a model to data simulated from it, with the real data's
/// tracks, covariates and missing values. Each refit starts from the model.
struct Bootstrap {
  Model model;
  std::vector<Model> refits;  ///< those that converged
  std::vector<int> numbers;   ///< of their replicates
  int discarded = 0;          ///< those that did not

  Bootstrap(const Model& fitted, const Tracks& tracks, const Replicates& replicates = {})
      : model(fitted) {
    const auto refit = [&](std::uint64_t seed, const OnProgress& progress) {
      return fit_direct(fitted, with_gaps_of(tracks, fitted, simulate(fitted, tracks, seed).tracks),
                        {.tolerance = 1e-5, .threads = 1, .progress = progress});
    };
    for (int number = replicates.first; Fitted<> & one : replicate(replicates, refit)) {
      if (one.converged()) {
        refits.push_back(std::move(one.model));
        numbers.push_back(number);
      }
      ++number;
    }
    discarded = replicates.count - static_cast<int>(refits.size());
  }

  /// The standard error and percentile interval of any function from a model to a number.
  template <class Function>
  [[nodiscard]] Estimate estimate(Function function, double level = 0.95) const {
    Numbers values;
    for (const Model& refit : refits) values.push_back(function(refit));
    return detail::percentile_estimate(function(model), std::move(values), Link::identity, level);
  }

  [[nodiscard]] std::vector<NamedParameter> parameters(double level = 0.95) const {
    std::vector<Vector> all;
    for (const Model& refit : refits) all.push_back(parameter_values(refit));
    return detail::with_percentiles(model, level, [&](Index k) {
      Numbers values;
      for (const Vector& one : all) values.push_back(one[k]);
      return values;
    });
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
