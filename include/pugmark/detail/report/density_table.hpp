#pragma once

#include <pugmark/detail/pass/row_parameters.hpp>
#include <pugmark/detail/report/subject.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

// Each stream's histogram, under the weighted densities of the states.

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// The bins of a stream's histogram, on the scale of its axis.
struct Bins {
  double low;
  double width;
  int count;

  Bins(const Numbers& sorted, Support support, double unit)
      : count(static_cast<int>(
            std::clamp(1.5 * std::sqrt(static_cast<double>(sorted.size())), 8.0, 48.0))) {
    // A few far values would squeeze all the others into one bin.
    low = support == Support::angle
              ? -pi
              : pugmark::detail::quantile(sorted, sorted.size() > 2000 ? 0.0005 : 0);
    const double high = support == Support::angle
                            ? pi
                            : pugmark::detail::quantile(sorted, sorted.size() > 2000 ? 0.9995 : 1);
    width = high > low ? (high - low) / count : 1;
    const auto whole = [&](double value) {
      return std::abs(std::remainder(value / unit, 1)) < (unit == 1 ? 1e-9 : 0.06);
    };
    if (support == Support::angle || !std::ranges::all_of(sorted, whole)) return;
    // Whole numbers need whole bins, or the bars would alternate in height.
    width = unit * std::ceil(((high - low) / unit + 1) / 60);
    low = unit * (std::floor(low / unit + 0.06) - 0.5);
    count = static_cast<int>(std::ceil((high - low) / width));
  }
};

/// The values that the histogram shows, sorted and on the scale of its axis.
inline Numbers histogram_values(const Numbers& values,
                                const pugmark::detail::Stream::Description& about, bool logs) {
  Numbers scaled;
  for (const double value : values) {
    if (is_missing(value) || (!about.discrete() && about.has_mass_at(value))) continue;
    scaled.push_back(logs ? std::log10(value)
                          : (about.support == Support::angle ? wrap_angle(value) : value));
  }
  pugmark::detail::sort_numbers(scaled);
  return scaled;
}

/// The parameters of `count` observed rows, evenly spread over a state's probability.
inline std::vector<const double*> typical_parameters(
    const Subject& subject, std::size_t s, const pugmark::detail::RowParameters& parameters,
    int state, double weight, int count) {
  std::vector<const double*> chosen;
  double passed = 0;
  for (Index row = 0; row < subject.tracks->rows(); ++row) {
    if (is_missing(subject.values[s][row])) continue;
    passed += subject.assessment->probabilities(row, state);
    while (passed * count > (static_cast<double>(chosen.size()) + 0.5) * weight)
      chosen.push_back(parameters.of(subject.margin(s), row, state));
  }
  return chosen;
}

/// The value at a place on the axis.
inline double natural(double place, bool logs) { return logs ? std::pow(10, place) : place; }

inline void add_bars(const std::string& column, const Numbers& scaled, const Bins& bins, bool logs,
                     double observed, Draft& table) {
  for (int k = 0; k < bins.count; ++k) {
    const double left = bins.low + k * bins.width;
    const auto end = k + 1 < bins.count
                         ? std::ranges::lower_bound(scaled, left + bins.width)
                         : std::ranges::upper_bound(scaled, left + bins.width * (1 + 1e-9));
    const auto rows = static_cast<double>(end - std::ranges::lower_bound(scaled, left));
    table.add(column, "observed", nullptr, natural(left, logs), natural(left + bins.width, logs),
              rows / observed / bins.width);
  }
}

inline void add_densities(const Subject& subject, std::size_t s,
                          const pugmark::detail::RowParameters& parameters, Draft& table) {
  const pugmark::detail::Stream& stream = *subject.margin(s).stream;
  const auto& about = stream.about;
  const bool logs = subject.logarithmic[s];
  const Numbers scaled = histogram_values(subject.values[s], about, logs);
  if (scaled.empty()) return;
  Vector weights = Vector::Zero(subject.model->states());
  for (Index row = 0; row < subject.tracks->rows(); ++row) {
    if (!is_missing(subject.values[s][row]))
      weights += subject.assessment->probabilities.row(row).transpose();
  }
  const double observed = weights.sum();
  if (!about.discrete() && about.has_mass_at(0))
    table.note = about.has_mass_at(1) ? "Zeros and ones are not drawn." : "Zeros are not drawn.";

  const double unit = about.unit > 0 ? about.unit : 1;
  const Bins bins{scaled, about.support, unit};
  add_bars(about.column, scaled, bins, logs, observed, table);

  const int count = parameters.varies(subject.margin(s).owner) ? 100 : 1;
  std::vector<std::vector<const double*>> typical;
  for (int state = 0; state < weights.size(); ++state)
    typical.push_back(typical_parameters(subject, s, parameters, state, weights[state], count));
  const int points = about.discrete() ? bins.count : 161;
  for (int k = 0; k < points; ++k) {
    const double y =
        about.discrete()
            ? pugmark::detail::nearest_multiple(bins.low + (k + 0.5) * bins.width - unit / 4, unit)
            : natural(bins.low + bins.width * bins.count * k / (points - 1), logs);
    if (!pugmark::detail::objection(about.support, y).empty() ||
        (!about.discrete() && about.has_mass_at(y)))
      continue;
    double total = 0;
    for (int state = 0; state < weights.size(); ++state) {
      double density = 0;
      for (const double* own : typical[state]) density += std::exp(stream.log_density(y, own));
      density *= weights[state] / observed / count / unit * (logs ? y * std::numbers::ln10 : 1);
      table.add(about.column, "state", subject.states[state], y, nullptr, density);
      total += density;
    }
    table.add(about.column, "total", nullptr, y, nullptr, total);
  }
}

inline void add_density_table(const Subject& subject, Drafts& tables) {
  const pugmark::detail::RowParameters parameters{*subject.model, *subject.tracks};
  for (std::size_t s = 0; s < subject.values.size(); ++s)
    add_densities(subject, s, parameters, tables["densities"]);
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
