#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <span>
#include <string>

// Decoding gives every row some state, however badly all of them describe it. These checks find
// data that is not the kind that a model was fitted to.

namespace pugmark::inline PUGMARK_ISA {

/// Data that the model cannot describe. The message names the likely cause.
class Inapplicable : public InputError {
 public:
  using InputError::InputError;
};

namespace detail {

inline double median_of(Numbers values) {
  sort_numbers(values);
  return quantile(values, 0.5);
}

/// To two digits.
inline double roughly(double value) {
  return value == 0
             ? 0
             : nearest_multiple(value, std::pow(10, std::floor(std::log10(std::abs(value))) - 1));
}

/// Some rows of one column, beside what each of the model's states expects there.
class ColumnSample {
 public:
  /// Up to `most` of these rows, evenly spread.
  ColumnSample(const Model& model, const Margin& margin, const Tracks& tracks,
               const RowParameters& parameters, std::span<const std::int32_t> rows,
               std::size_t most)
      : margin_(margin),
        parameters_(&parameters),
        states_(model.states()),
        column_(&tracks.table().numbers(margin.stream->about.column)) {
    const auto& about = margin.stream->about;
    const std::size_t stride = rows.size() / most + 1;
    for (std::size_t t = 0; t < rows.size(); ++t) {
      const double y = (*column_)[rows[t]];
      if (t >= rows_.size() * stride && !is_missing(y) &&
          (about.discrete() || !about.has_mass_at(y)))
        rows_.push_back(rows[t]);
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(rows_); }
  [[nodiscard]] double median() const {
    return median_of(each([&](Index row) { return (*column_)[row]; }));
  }

  /// The power of ten, to a half, by which the values are too large for the model, if dividing by
  /// it gains the median row this much log density; else 0. Medians ignore outliers.
  [[nodiscard]] double excess_power(double gain) const {
    const Numbers given = densities(0);
    for (const double step : {0.5, -0.5}) {
      double power = 0;
      Numbers reached = given;
      for (Numbers next = densities(step); std::abs(power) < 12 && median_gain(reached, next) > 0;
           next = densities(power + step)) {
        reached = next;
        power += step;
      }
      if (median_gain(given, reached) > gain) return power;
    }
    return 0;
  }

  /// Whether most of the values lie far in a tail of every state.
  [[nodiscard]] bool is_out_of_reach() const {
    const Stream& stream = *margin_.stream;
    return median_of(each([&](Index row) {
             const double y = (*column_)[row];
             return best_over_states(row, [&](const double* own) {
               const double below = stream.cdf(y, own);
               return std::min(
                   below, 1 - below +
                              (stream.about.discrete() ? std::exp(stream.log_density(y, own)) : 0));
             });
           })) < 1e-5;
  }

 private:
  template <class Value>
  [[nodiscard]] Numbers each(Value value) const {
    Numbers values;
    for (const auto row : rows_) values.push_back(value(row));
    return values;
  }
  template <class Value>
  [[nodiscard]] double best_over_states(Index row, Value value) const {
    double best = -1e300;
    for (int state = 0; state < states_; ++state)
      best = std::fmax(best, value(parameters_->of(margin_, row, state)));
    return best;
  }

  /// Each value's best log density over the states, were the model's units ten to this power times
  /// smaller.
  [[nodiscard]] Numbers densities(double power) const {
    const double factor = std::pow(10, -power);
    return each([&](Index row) {
      return std::log(factor) + best_over_states(row, [&](const double* own) {
               return margin_.stream->log_density((*column_)[row] * factor, own);
             });
    });
  }
  static double median_gain(const Numbers& from, Numbers to) {
    for (std::size_t k = 0; k < to.size(); ++k) to[k] -= from[k];
    return median_of(std::move(to));
  }

  Margin margin_;
  const RowParameters* parameters_;
  int states_;
  const Numbers* column_;
  RowList rows_;
};

/// How many powers of ten a stream's values may honestly be off: nearly one, and as many more as
/// its random intercepts allow an individual.
inline double powers_allowed(const Model& model, std::size_t stream) {
  double sd = 0;
  for (Index k = 0; const auto& smooth : model.layout().smooths()) {
    const bool counts = !smooth.smooth.levels_of.empty() &&
                        model.layout().effects()[smooth.effect].stream == stream;
    for (int state = 0; counts && state < model.states(); ++state)
      sd = std::fmax(sd, 1 / std::sqrt(model.parameters().emission_penalties(k, state)));
    ++k;
  }
  return 0.9 + 3 * sd / std::numbers::ln10;
}

inline std::string_view likely_units(double power) {
  if (power >= 4.5) return "metres where the model has degrees";
  if (power >= 2.5) return "metres where the model has kilometres";
  if (power <= -4.5) return "degrees where the model has metres";
  return power <= -2.5 ? "kilometres where the model has metres"
                       : "another unit, or rows at another interval";
}

/// Calls `visit(sample, whose)` for each column of numbers, in all the rows and then in each
/// individual's, unless there are too few to judge. `whose` is empty for all.
template <class Visit>
void each_column_sample(const Model& model, const Tracks& tracks, Visit visit) {
  const RowParameters parameters{model, tracks};
  std::vector<Range> individuals(tracks.individuals().size());
  for (const auto& track : tracks.tracks()) {
    Range& own = individuals[track.individual];
    own = {track.span.first - own.size, own.size + track.span.size};
  }
  for (const Margin& margin : model.layout().margins()) {
    const auto& about = margin.stream->about;
    if (!about.levels.empty() || about.support == Support::angle) continue;
    const ColumnSample all{model, margin, tracks, parameters, tracks.order(), 500};
    if (all.size() >= 5) visit(margin, all, "");
    for (std::size_t k = 0; individuals.size() > 1 && k < individuals.size(); ++k) {
      const ColumnSample own{
          model,
          margin,
          tracks,
          parameters,
          std::span{tracks.order()}.subspan(individuals[k].first, individuals[k].size),
          40};
      if (own.size() >= 20) visit(margin, own, concatenate(" of '", tracks.individuals()[k], "'"));
    }
  }
}

}  // namespace detail

/// Throws Inapplicable if a stream, in all the tracks or in one individual's, is in other units
/// than the model's, or mostly beyond the reach of every state. Returns the model as
/// with_new_levels() does, as it has had to work that out.
inline Model require_applicable(const Model& model, const Tracks& tracks, int threads = 0,
                                const OnProgress& progress = {}) {
  using detail::ColumnSample;
  // Before new individuals get their intercepts, which would absorb a change of units.
  detail::each_column_sample(
      model, tracks,
      [&](const detail::Margin& margin, const ColumnSample& sample, const std::string& whose) {
        const auto& about = margin.stream->about;
        if (about.discrete() || about.support == Support::proportion ||
            about.support == Support::unit_interval)
          return;
        const double power = sample.excess_power(whose.empty() ? 1.2 : 2.5);
        if (std::abs(power) <= detail::powers_allowed(model, margin.owner)) return;
        throw Inapplicable(
            "the model cannot describe '", about.column, "'", whose, ": the values (median ",
            detail::roughly(sample.median()), ") are about ",
            detail::nearest_multiple(std::pow(10, std::abs(power)),
                                     std::pow(10, std::floor(std::abs(power)))),
            " times too ", power > 0 ? "large" : "small", " for its states. The likely cause is ",
            detail::likely_units(power), "; convert them, or fit a model to this data");
      });
  Model applied = with_new_levels(model, tracks, threads, progress);
  detail::each_column_sample(
      applied, tracks,
      [](const detail::Margin& margin, const ColumnSample& sample, const std::string& whose) {
        if (!sample.is_out_of_reach()) return;
        throw Inapplicable("the model cannot describe '", margin.stream->about.column, "'", whose,
                           ": most of the values (median ", detail::roughly(sample.median()),
                           ") are far outside all its states. The likely cause is another unit, "
                           "origin or sign; convert them, or fit a model to this data");
      });
  return applied;
}

/// The least and the greatest value, by covariate.
using CovariateRanges = std::map<std::string, std::array<double, 2>>;

/// The ranges in these tracks of the covariates that are neither levels nor the time of a cycle.
inline CovariateRanges covariate_ranges(const Model& model, const Tracks& tracks) {
  CovariateRanges ranges;
  for (const detail::Formula* terms : model.formulas()) {
    for (const detail::Input& input : terms->inputs()) {
      if (input.is_number() && !input.is_periodic())
        ranges[input.column] = ends_of(tracks.table().numbers(input.column));
    }
  }
  return ranges;
}

/// Throws Inapplicable if most of a covariate's values are further outside the range that it had in
/// the fit than that range is wide, or if they all vary in a speck of it around 0.
inline void require_familiar_covariates(const CovariateRanges& fitted, const Tracks& tracks) {
  for (const auto& [name, range] : fitted) {
    const Numbers& values = tracks.table().numbers(name);
    const double width = range[1] - range[0];
    const double low = range[0] - width;
    const double high = range[1] + width;
    const auto outside =
        std::ranges::count_if(values, [=](double value) { return value < low || value > high; });
    const auto [least, most] = ends_of(values);
    const bool speck = least < most && 300 * std::max(-least, most) < width && values.size() >= 100;
    if (!speck && (2 * outside <= std::ssize(values) || width == 0)) continue;
    throw Inapplicable("the model cannot be applied to covariate '", name, "': it runs from ",
                       detail::roughly(least), " to ", detail::roughly(most),
                       " here, and ran from ", detail::roughly(range[0]), " to ",
                       detail::roughly(range[1]),
                       " in the fit. The likely cause is another unit or origin; convert it, or "
                       "fit a model to this data");
  }
}

}  // namespace pugmark::inline PUGMARK_ISA
