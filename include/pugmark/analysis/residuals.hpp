#pragma once

#include <pugmark/analysis/series.hpp>
#include <pugmark/inference/row_parameters.hpp>
#include <pugmark/inference/sample_path.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace pugmark {

/// One stream's pseudo-residuals, one per row of the table and missing where the stream is. Under
/// the true model both kinds are independent and standard normal.
struct Residuals {
  std::string column;
  Numbers overall;       ///< given the earlier rows only
  Numbers within_state;  ///< given the row's state in `states`
  /// One path from the posterior. The most probable path would not do: it gives each state the rows
  /// that suit it, and so cuts off its tails.
  std::vector<int> states;

  /// The residuals of one state's rows.
  [[nodiscard]] Numbers of_state(int state) const {
    Numbers own = within_state;
    for (std::size_t row = 0; row < own.size(); ++row)
      own[row] = states[row] == state ? own[row] : missing;
    return own;
  }
};

namespace detail {

/// A reversal lies where the angles' CDF jumps from 1 back to 0.
inline bool is_reversal(double angle) { return pi - std::abs(wrap_angle(angle)) < 1e-6; }

/// Where a CDF rounds to 0 or 1, the residual stops at 8.2.
inline double to_residual(double probability) {
  return normal_quantile(std::clamp(probability, 0x1p-53, 1 - 0x1p-53));
}

inline Residuals stream_residuals(const Margin& margin, const RowParameters& parameters,
                                  const Tracks& tracks, const Matrix& predicted,
                                  std::vector<int> path, Random& random) {
  const Stream& stream = *margin.stream;
  const Support support = stream.about.support;
  const Numbers values = read_margin(stream, tracks.table());
  Residuals result{stream.about.column, Numbers(values.size(), missing),
                   Numbers(values.size(), missing), std::move(path)};
  // Exact reversals are a point mass of the data, which takes its own share of the upper tail.
  const auto reversals = static_cast<double>(
      support == Support::angle ? std::ranges::count_if(values, is_reversal) : 0);
  const double share = reversals / static_cast<double>(std::ssize(values) -
                                                       std::ranges::count_if(values, is_missing));
  Vector below(predicted.cols());
  for (const auto row : tracks.order()) {
    const double y = values[row];
    if (is_missing(y)) continue;
    const double part = random.uniform();
    for (int state = 0; state < below.size(); ++state) {
      const double* own = parameters.of(margin, row, state);
      below[state] = reversals > 0 && is_reversal(y) ? 1 - part * share : stream.cdf(y, own);
      if (stream.about.has_mass_at(y)) below[state] -= part * std::exp(stream.log_density(y, own));
    }
    result.overall[row] = to_residual(predicted.row(row).dot(below));
    result.within_state[row] = to_residual(below[result.states[row]]);
  }
  return result;
}

}  // namespace detail

/// For each observed column. They are randomised over any point mass, by `seed`.
inline std::vector<Residuals> pseudo_residuals(const Model& model, const Tracks& tracks,
                                               std::uint64_t seed = 1) {
  const Problem problem{model, tracks};
  const Matrix predicted = predicted_probabilities(problem, tracks);
  const RowParameters parameters{model, tracks};
  Random random{seed, 3};  // not the stream that a simulation with this seed used
  const std::vector<int> path = sample_path(problem, tracks, random);
  std::vector<Residuals> all;
  for (const Margin& margin : model.layout().margins())
    all.push_back(detail::stream_residuals(margin, parameters, tracks, predicted, path, random));
  return all;
}

}  // namespace pugmark
