#pragma once

#include <pugmark/detail/analysis/moments.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>
#include <pugmark/detail/terms/clock.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

struct ForecastOptions {
  int steps = 1;
  Numbers quantiles{0.025, 0.5, 0.975};
};

/// One column's forecast, with a row for each of Forecast::future.
struct ColumnForecast {
  std::string column;
  Names levels;  ///< if the column holds labels
  Vector mean;   ///< for an angle, the mean direction
  /// A column for each quantile; an angle's run from the direction opposite its mean. For labels,
  /// the probability of each level.
  Matrix values;
};

/// The rows after each individual's last observed one, given all its rows up to there.
struct Forecast {
  Table future;     ///< their id and covariates: `steps` rows for each individual in turn
  RowList sources;  ///< the row of the tracks that each is, or follows
  Numbers beyond;   ///< by how many rows it follows that one
  Matrix states;
  std::vector<ColumnForecast> columns;
};

namespace detail {

/// The tracks, with enough unobserved rows after each individual's last.
struct Extended {
  Tracks tracks;
  RowList future;
  RowList sources;
  Numbers beyond;
};

inline Extended extend(const Model& model, const Tracks& tracks, int steps) {
  const Names observed = model.layout().columns();
  const auto has_value = [seen = observed_rows(model, tracks)](std::int32_t row) {
    return seen[row];
  };
  RowList sources(tracks.rows());
  std::iota(sources.begin(), sources.end(), 0);
  Numbers beyond(sources.size());
  RowList future;
  std::vector<Clock::Sequel> sequels;
  for (auto track = tracks.tracks().begin(); track != tracks.tracks().end(); ++track) {
    if (track + 1 != tracks.tracks().end() && track[1].individual == track->individual) continue;
    const auto rows = tracks.rows(*track);
    const Index first =
        rows.rend() - std::find_if(rows.rbegin(), rows.rend(), std::cref(has_value));
    sequels.push_back(
        {&*track, {std::ssize(sources), std::max<Index>(first + steps - std::ssize(rows), 0)}});
    for (Index t = first; t < first + steps; ++t) {
      future.push_back(t < std::ssize(rows) ? rows[t] : static_cast<std::int32_t>(sources.size()));
      if (t < std::ssize(rows)) continue;
      sources.push_back(rows.back());
      beyond.push_back(static_cast<double>(t + 1 - std::ssize(rows)));
    }
  }
  Table table = tracks.table().take(sources);
  Clock{model.formulas(), tracks, model.time_step}.move_on(table, sequels);
  Tracks longer{std::move(table), tracks.keys()};
  const auto added = [&](Index row) { return beyond[row] > 0; };
  for (const std::string& name : observed) longer.erase(name, added);
  if (longer.table().has(model.known_states)) longer.erase(model.known_states, added);
  return {std::move(longer), std::move(future), std::move(sources), std::move(beyond)};
}

/// A column's distribution in one row: its states', weighted.
class Mixture {
 public:
  Mixture(const Margin& margin, const RowParameters& parameters, Index row, Vector weights)
      : stream_(margin.stream), weights_(std::move(weights)) {
    for (int state = 0; state < weights_.size(); ++state)
      states_.push_back(parameters.of(margin, row, state));
  }

  [[nodiscard]] double probability(double y) const {
    return expect([&](const double* own) { return std::exp(stream_->log_density(y, own)); });
  }

  [[nodiscard]] double mean() const {
    if (stream_->about.support != Support::angle)
      return expect([&](const double* own) { return stream_->mean(own); });
    const auto component = [&](double (*part)(double)) {
      return expect([&](const double* own) { return partial_moments(*stream_, own, part, 8)[1]; });
    };
    return std::atan2(component(std::sin), component(std::cos));
  }

  /// The least value at which the CDF reaches `level`, by bisection.
  [[nodiscard]] double quantile(double level, double mean) const {
    const auto& about = stream_->about;
    const bool angle = about.support == Support::angle;
    const double origin = angle ? wrap_angle(mean - pi) : 0;
    const double before = angle ? cdf(origin) : 0;
    const auto reaches = [&](double y) {
      return (angle ? cdf(y) + (y > pi ? 1 : 0) - before : cdf(y)) >= level;
    };
    double low = origin;
    double high = angle ? origin + 2 * pi : 1;
    if (about.has_mass_at(0) && about.support != Support::real && reaches(0)) return 0;
    while (about.support == Support::real && reaches(low) && low > -1e300) low = 4 * low - 1;
    while (!angle && !reaches(high) && high < 1e300) high *= 4;
    for (int halving = 0; halving < 200 && high - low > 1e-13 * std::abs(high); ++halving)
      (reaches((low + high) / 2) ? high : low) = (low + high) / 2;
    if (about.discrete()) return nearest_multiple(high, about.unit > 0 ? about.unit : 1);
    return angle ? wrap_angle(high) : high;
  }

 private:
  template <class Function>
  [[nodiscard]] double expect(Function function) const {
    double total = 0;
    for (Index state = 0; state < weights_.size(); ++state)
      total += weights_[state] * function(states_[state]);
    return total;
  }
  [[nodiscard]] double cdf(double y) const {
    return expect([&](const double* own) { return stream_->cdf(y, own); });
  }

  const Stream* stream_;
  Vector weights_;
  std::vector<const double*> states_;
};

}  // namespace detail

/// Rows at the end of an individual's last track in which nothing is observed are the first of its
/// future, so they can give the covariates to come. Beyond them the columns that are time move on,
/// and other covariates keep their last values. The model's parameters are taken as known.
inline Forecast forecast(const Model& given, const Tracks& tracks,
                         const ForecastOptions& options = {}) {
  constexpr Index most_rows = 1'000'000;
  if (options.steps < 1 || options.steps * std::ssize(tracks.individuals()) > most_rows)
    throw InputError("cannot forecast ", options.steps, " steps; ask for 1 or more, and at most ",
                     most_rows, " for all individuals together");
  for (const double level : options.quantiles) {
    if (!(level > 0 && level < 1))
      throw InputError("a quantile's level is ", level,
                       "; give one between 0 and 1, such as 0.975");
  }
  const Model model = with_new_levels(given, tracks);
  const auto [longer, rows, sources, beyond] = detail::extend(model, tracks, options.steps);
  const Matrix filtered = filtered_probabilities(model, longer);
  Forecast result{longer.table().take(rows), {}, {}, Matrix(std::ssize(rows), model.states()), {}};
  for (Index k = 0; const auto row : rows) {
    result.states.row(k++) = filtered.row(row);
    result.sources.push_back(sources[row]);
    result.beyond.push_back(beyond[row]);
  }
  const detail::RowParameters parameters{model, Tracks{result.future}};
  for (const detail::Margin& margin : model.layout().margins()) {
    const Names& levels = margin.stream->about.levels;
    const Index count = levels.empty() ? std::ssize(options.quantiles) : std::ssize(levels);
    ColumnForecast own{margin.stream->about.column, levels,
                       Vector::Constant(std::ssize(rows), missing),
                       Matrix::Constant(std::ssize(rows), count, missing)};
    for (Index row = 0; row < own.mean.size(); ++row) {
      if (parameters.undefined(margin.owner, row)) continue;
      const detail::Mixture mixture{margin, parameters, row, result.states.row(row)};
      if (levels.empty()) own.mean[row] = mixture.mean();
      for (Index k = 0; k < count; ++k)
        own.values(row, k) = levels.empty() ? mixture.quantile(options.quantiles[k], own.mean[row])
                                            : mixture.probability(static_cast<double>(k));
    }
    result.columns.push_back(std::move(own));
  }
  return result;
}

}  // namespace pugmark::inline PUGMARK_ISA
