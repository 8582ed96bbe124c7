#include "report/tables.hpp"

#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>

#include <numbers>

namespace cli {

namespace {

/// The bins of a stream's histogram, on the scale of its axis.
struct Bins {
  double low;
  double width;
  int count;

  Bins(const Numbers& sorted, Support support)
      : count(static_cast<int>(
            std::clamp(1.5 * std::sqrt(static_cast<double>(sorted.size())), 8.0, 48.0))) {
    // A few far values would squeeze all the others into one bin.
    low = support == Support::angle ? -pi : quantile(sorted, sorted.size() > 2000 ? 0.0005 : 0);
    const double high =
        support == Support::angle ? pi : quantile(sorted, sorted.size() > 2000 ? 0.9995 : 1);
    width = high > low ? (high - low) / count : 1;
    if (support == Support::angle ||
        !std::ranges::all_of(sorted, [](double value) { return value == std::floor(value); }))
      return;
    // Whole numbers need whole bins, or the bars would alternate in height.
    width = std::ceil((high - low + 1) / 60);
    low = std::floor(low) - 0.5;
    count = static_cast<int>(std::ceil((high - low) / width));
  }
};

/// The values that the histogram shows, sorted and on the scale of its axis.
Numbers histogram_values(const Numbers& values, Support support, bool logs) {
  Numbers scaled;
  for (const double value : values) {
    if (is_missing(value) || (support == Support::positive_or_zero && value == 0)) continue;
    scaled.push_back(logs ? std::log10(value)
                          : (support == Support::angle ? wrap_angle(value) : value));
  }
  std::ranges::sort(scaled);
  return scaled;
}

void add_densities(const Subject& subject, std::size_t s, Tidy& table) {
  const Stream& stream = *subject.model->streams()[s];
  const Support support = stream.about.support;
  const bool logs = subject.logarithmic[s];
  const bool discrete = is_point_mass(support, 1);
  const Numbers scaled = histogram_values(subject.values(s), support, logs);
  Vector weights = Vector::Zero(subject.model->states());
  for (Index row = 0; row < subject.tracks->rows(); ++row) {
    if (!is_missing(subject.values(s)[row])) weights += subject.probabilities.row(row).transpose();
  }
  if (scaled.empty()) return;
  const double observed = weights.sum();
  if (support == Support::positive_or_zero) table.note = "Zeros are not drawn.";
  const Bins bins{scaled, support};
  const auto natural = [&](double place) { return logs ? std::pow(10, place) : place; };
  for (int k = 0; k < bins.count; ++k) {
    const double left = bins.low + k * bins.width;
    const auto end = k + 1 < bins.count
                         ? std::ranges::lower_bound(scaled, left + bins.width)
                         : std::ranges::upper_bound(scaled, left + bins.width * (1 + 1e-9));
    const auto rows = static_cast<double>(end - std::ranges::lower_bound(scaled, left));
    table.add(subject.column(s), "observed", nullptr, natural(left), natural(left + bins.width),
              rows / observed / bins.width);
  }
  const int points = discrete ? bins.count : 161;
  for (int k = 0; k < points; ++k) {
    const double y = discrete ? std::floor(bins.low + (k + 0.5) * bins.width)
                              : natural(bins.low + bins.width * bins.count * k / (points - 1));
    if (!objection(support, y).empty() || (!discrete && is_point_mass(support, y))) continue;
    double total = 0;
    for (int state = 0; state < subject.model->states(); ++state) {
      const double density = weights[state] / observed *
                             std::exp(stream.log_density(y, subject.model->values(s, state))) *
                             (logs ? y * std::numbers::ln10 : 1);
      table.add(subject.column(s), "state", subject.states[state], y, nullptr, density);
      total += density;
    }
    table.add(subject.column(s), "total", nullptr, y, nullptr, total);
  }
}

void add_boxes(const Subject& subject, std::size_t s, Tidy& table) {
  std::vector<Numbers> by_state(subject.states.size());
  for (std::size_t row = 0; row < subject.path.size(); ++row) {
    if (!is_missing(subject.values(s)[row]))
      by_state[subject.path[row]].push_back(subject.values(s)[row]);
  }
  for (std::size_t state = 0; state < by_state.size(); ++state) {
    Numbers& own = by_state[state];
    std::ranges::sort(own);
    if (!own.empty())
      table.add(subject.column(s), subject.states[state], own.front(), quantile(own, 0.25),
                quantile(own, 0.5), quantile(own, 0.75), own.back());
  }
}

void add_predictions(const Subject& subject, std::size_t s, const Tracks& timed, int max_lag,
                     Tables& tables) {
  const auto replicates =
      static_cast<int>(std::clamp<Index>(10'000'000 / subject.tracks->rows(), 40, 200));
  CheckOptions options{.hour = subject.setting.hour.empty() ? "" : " hour",
                       .max_lag = max_lag,
                       .replicates = {.count = replicates, .threads = subject.threads},
                       .given_path = false};
  if (subject.logarithmic[s]) options.transform = [](double y) { return std::log10(y); };
  const PredictiveCheck check = predictive_check(*subject.model, timed, subject.column(s), options);
  const auto add = [&](Tidy& table, const std::vector<Comparison>& list, std::size_t first) {
    for (std::size_t k = first; k < list.size(); ++k) {
      const Comparison& one = list[k];
      if (std::isfinite(one.observed))
        table.add(subject.column(s), k, one.observed, one.exact, one.simulated.lower,
                  one.simulated.upper);
    }
  };
  add(tables["mean_by_hour"], check.mean_by_hour, 0);
  add(tables["autocorrelation"], check.autocorrelation, 1);
}

void add_residuals(const Residuals& residuals, const Tracks& tracks, int max_lag, Tables& tables) {
  const auto points = qq_points(residuals.overall);
  Tidy& quantiles = tables["residual_quantiles"];
  double last = -infinity;
  for (const auto& [expected, observed] : points) {
    if (expected < last + 0.02) {
      quantiles.note = "Thinned: of points closer than 0.02, one is drawn.";
    } else {
      quantiles.add(residuals.column, expected, observed);
      last = expected;
    }
  }
  const Vector lags = autocorrelation(residuals.overall, tracks, max_lag);
  for (int lag = 1; lag <= max_lag; ++lag) {
    if (std::isfinite(lags[lag]))
      tables["residual_autocorrelation"].add(residuals.column, lag, lags[lag],
                                             1.96 / std::sqrt(points.size()));
  }
}

}  // namespace

void add_check_tables(const Subject& subject, Tables& tables) {
  tables["densities"] = {{"stream", "part", "state", "value", "up_to", "density"}};
  tables["box_plots"] = {
      {"stream", "state", "minimum", "lower_quartile", "median", "upper_quartile", "maximum"}};
  tables["mean_by_hour"] = {{"stream", "hour", "observed", "model", "lower", "upper"}};
  tables["autocorrelation"] = {{"stream", "lag", "observed", "model", "lower", "upper"}};
  tables["residual_quantiles"] = {{"stream", "expected", "residual"}};
  tables["residual_autocorrelation"] = {{"stream", "lag", "autocorrelation", "limit"}};
  Tracks timed = *subject.tracks;
  if (!subject.setting.hour.empty())
    timed.set({" hour", subject.setting.hour});  // no column's name starts with a space
  Index longest = 0;
  for (const auto& track : timed.tracks()) longest = std::max(longest, track.span.size);
  const auto max_lag = static_cast<int>(std::clamp<Index>(longest / 4, 1, 48));
  for (std::size_t s = 0;
       const Residuals& residuals : pseudo_residuals(*subject.model, *subject.tracks)) {
    add_densities(subject, s, tables["densities"]);
    if (subject.dives && subject.model->streams()[s]->about.support != Support::binary)
      add_boxes(subject, s, tables["box_plots"]);
    add_predictions(subject, s++, timed, max_lag, tables);
    add_residuals(residuals, timed, max_lag, tables);
  }
}

}  // namespace cli
