#pragma once

#include <pugmark/analysis/discrepancy.hpp>
#include <pugmark/detail/analysis/expected_series.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/terms/hourly.hpp>

#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

struct CheckOptions {
  std::string hour = "hour";  ///< the column with the hour of day; empty for no means by hour
  int max_lag = 48;
  detail::Transform transform{};  ///< none by default, but the cosine for an angle
  Replicates replicates{.count = 100};
  bool given_path = true;  ///< whether to simulate along the Viterbi path too
  bool exact = true;       ///< whether to compute what the model expects too
};

/// A statistic at one hour or lag.
struct Comparison {
  double observed;
  double exact;    ///< what the model expects, computed; missing unless ExpectedSeries applies
  Band simulated;  ///< what it expects, and how much that varies, by simulation
  /// Simulated with the states held to the Viterbi path. That path has seen the data, so this can
  /// show patterns that the model cannot predict.
  Band given_path;

  /// What the model expects: computed if it can be, and otherwise simulated.
  [[nodiscard]] double expected() const { return is_missing(exact) ? simulated.mean : exact; }
};

struct PredictiveCheck {
  std::vector<Comparison> mean_by_hour;     ///< hours 0 to 23
  std::vector<Comparison> autocorrelation;  ///< lags from 0
  Discrepancy over_hours{};  ///< of the pattern, not the level; its size is in standard deviations
                             ///< of the stream
  Discrepancy over_lags{};
};

namespace detail {

inline std::vector<int> hours_of(const Tracks& tracks, const std::string& column) {
  std::vector<int> hours;
  for (const double time : tracks.table().numbers(column)) {
    if (!(time >= 0 && time <= hours_per_day)) {
      throw InputError("column '", column, "', ", tracks.table().place(std::ssize(hours)), ": ",
                       time, " is not an hour from 0 to 24");
    }
    hours.push_back(hour_of(time));
  }
  return hours;
}

/// The standard deviation of the transformed values that are finite.
inline double spread_of(Numbers values, const Transform& transform) {
  for (double& value : values) value = transform && !is_missing(value) ? transform(value) : value;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  const Vector all = to_vector(values);
  return values.empty() ? missing : std::sqrt((all.array() - all.mean()).square().mean());
}

}  // namespace detail

/// A stream's mean by hour and autocorrelation, as observed and as the model has them. Simulations
/// have the real tracks, covariates and missing values.
inline PredictiveCheck predictive_check(const Model& fitted, const Tracks& tracks,
                                        const std::string& column, CheckOptions options = {}) {
  const Model model = with_new_levels(fitted, tracks);
  const detail::Margin& margin = model.layout().margin(column);
  if (!options.transform && margin.stream->about.support == Support::angle)
    options.transform = [](double y) { return std::cos(y); };
  const Numbers real = detail::read_margin(*margin.stream, tracks.table());
  const detail::RowParameters parameters{model, tracks};
  const std::vector<int> hours =
      options.hour.empty() ? std::vector<int>(real.size()) : detail::hours_of(tracks, options.hour);
  const auto joined = [](const Vector& a, const Vector& b) -> Vector {
    return (Vector(a.size() + b.size()) << a, b).finished();
  };
  const auto statistics = [&](Numbers values) {
    Matrix sums = Matrix::Zero(hours_per_day, 2);
    for (std::size_t row = 0; row < values.size(); ++row) {
      double& value = values[row];
      if (options.transform && !is_missing(real[row])) value = options.transform(value);
      if (is_missing(real[row]) || !std::isfinite(value)) {
        value = missing;
      } else {
        sums(hours[row], 0) += 1;
        sums(hours[row], 1) += value;
      }
    }
    return joined(sums.col(1).cwiseQuotient(sums.col(0)),
                  autocorrelation(values, tracks, options.max_lag));
  };
  const auto given = [&](const std::vector<int>& path, Random& random) {
    return statistics(detail::draw_stream(model, margin.owner, parameters, tracks, path,
                                          random)[margin.first / margin.stream->size()]);
  };

  const Vector observed = statistics(real);
  Vector exact = Vector::Constant(observed.size(), missing);
  if (options.exact && detail::ExpectedSeries::applies(model, column)) {
    const detail::ExpectedSeries expected{model, tracks, column, options.transform};
    exact = joined(expected.means(hours, hours_per_day), expected.autocorrelation(options.max_lag));
  }
  const Problem layout{model, tracks, {.observed = false}};
  const std::vector<Vector> replicates = replicate(options.replicates, [&](std::uint64_t seed) {
    Random random{seed};
    return given(detail::draw_states(layout, tracks, random).states, random);
  });
  const auto simulated = bands_of(replicates);
  std::vector<Band> given_path(observed.size());
  if (options.given_path) {
    const std::vector<int> path = viterbi(model, tracks);
    given_path = bands_of(replicate(options.replicates, [&](std::uint64_t seed) {
      Random random{seed};
      return given(path, random);
    }));
  }

  PredictiveCheck check;
  check.over_lags =
      detail::discrepancy(observed, replicates, {hours_per_day + 1, options.max_lag}, false);
  if (!options.hour.empty())
    check.over_hours = detail::discrepancy(observed, replicates, {0, hours_per_day}, true);
  check.over_hours.size /= detail::spread_of(real, options.transform);
  for (Index k = options.hour.empty() ? hours_per_day : 0; k < observed.size(); ++k) {
    (k < hours_per_day ? check.mean_by_hour : check.autocorrelation)
        .push_back({observed[k], exact[k], simulated[k], given_path[k]});
  }
  return check;
}

}  // namespace pugmark::inline PUGMARK_ISA
