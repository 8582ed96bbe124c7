#pragma once

#include <pugmark/analysis/series.hpp>
#include <pugmark/detail/pass/row_parameters.hpp>
#include <pugmark/inference/sample_path.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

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

/// Each state's CDF at a value and, below it, any mass there. A discrete value's are worked out
/// once.
class Distributions {
 public:
  Distributions(const Margin& margin, const RowParameters& parameters, int states)
      : margin_(margin), parameters_(&parameters), fresh_(2, states) {}

  const Matrix& at(double y, Index row) {
    const Stream& stream = *margin_.stream;
    if (const auto seen = known_.find(y); seen != known_.end()) return seen->second;
    for (int state = 0; state < fresh_.cols(); ++state) {
      const double* own = parameters_->of(margin_, row, state);
      fresh_(0, state) = stream.cdf(y, own);
      fresh_(1, state) = stream.about.has_mass_at(y) ? std::exp(stream.log_density(y, own)) : 0;
    }
    if (stream.about.discrete() && !parameters_->varies(margin_.owner)) known_.emplace(y, fresh_);
    return fresh_;
  }

 private:
  Margin margin_;
  const RowParameters* parameters_;
  Matrix fresh_;
  std::map<double, Matrix> known_;
};

inline Residuals stream_residuals(const Margin& margin, const RowParameters& parameters,
                                  const Tracks& tracks, const Matrix& predicted,
                                  std::vector<int> path, Random& random, int threads) {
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
  Numbers parts(values.size());
  for (const auto row : tracks.order()) parts[row] = is_missing(values[row]) ? 0 : random.uniform();
  constexpr Index chunk = 4096;
  parallel_for((tracks.rows() + chunk - 1) / chunk, threads, [&](Index item, int /*worker*/) {
    Distributions states{margin, parameters, static_cast<int>(predicted.cols())};
    for (Index row = item * chunk; row < std::min(tracks.rows(), (item + 1) * chunk); ++row) {
      const double y = values[row];
      if (is_missing(y)) continue;
      const Matrix& own = states.at(y, row);
      double overall = 0;
      for (int state = 0; state < own.cols(); ++state) {
        const double below = reversals > 0 && is_reversal(y)
                                 ? 1 - parts[row] * share
                                 : own(0, state) - parts[row] * own(1, state);
        overall += predicted(row, state) * below;
        if (state == result.states[row]) result.within_state[row] = to_residual(below);
      }
      result.overall[row] = to_residual(overall);
    }
  });
  return result;
}

}  // namespace detail

/// The residuals of each observed column. They are randomised over any point mass, by `seed`.
inline std::vector<Residuals> pseudo_residuals(const Problem& problem, const Tracks& tracks,
                                               std::uint64_t seed = 1, int threads = 0) {
  const Matrix predicted = predicted_probabilities(problem, tracks);
  const detail::RowParameters parameters{problem.model, tracks};
  Random random{seed, 3};  // not the stream that a simulation with this seed used
  const std::vector<int> path = sample_path(problem, tracks, random);
  std::vector<Residuals> all;
  for (const detail::Margin& margin : problem.model.layout().margins())
    all.push_back(
        detail::stream_residuals(margin, parameters, tracks, predicted, path, random, threads));
  return all;
}

inline std::vector<Residuals> pseudo_residuals(const Model& model, const Tracks& tracks,
                                               std::uint64_t seed = 1, int threads = 0) {
  return pseudo_residuals(Problem{model, tracks}, tracks, seed, threads);
}

}  // namespace pugmark::inline PUGMARK_ISA
