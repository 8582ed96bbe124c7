#pragma once

#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/numeric/stationary.hpp>
#include <pugmark/transition/cycle.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Probabilities against a covariate, with bands that are symmetric on the logit scale. The other
// covariates are held at Uncertainty::typical_covariates().

namespace pugmark {

struct CurvePoint : Estimate {
  double at = missing;  ///< the covariate's value
  int state = 0;
  int to = -1;  ///< for a transition
};

/// The probability of each state (down) at each step of the cycle (across), once the chain has
/// forgotten its start. `cycle` has the covariates of each step. As the chain lags behind its
/// transitions, this is not the stationary distribution of each step's matrix.
inline Matrix periodically_stationary(const Model& model, const Matrix& cycle, int group = 0) {
  if (model.semi_markov())
    throw InputError(
        "with dwell times there is no periodic curve; simulate, or use stationary_curve");
  std::vector<Matrix> steps;
  Matrix lap = Matrix::Identity(model.states(), model.states());
  for (const auto covariates : cycle.colwise()) {
    steps.push_back(model.transition_matrix({covariates.begin(), covariates.end()}, group));
    lap = lap.lazyProduct(steps.back()).eval();
  }
  Matrix result(model.states(), cycle.cols());
  Vector current = stationary_distribution(lap);
  for (Index k = 0; k < cycle.cols(); ++k)
    result.col(k) = current = steps[k].transpose().lazyProduct(current).eval();
  return result;
}

namespace detail {

/// `probabilities(model)` has a column for each value of `grid`.
template <class Probabilities>
std::vector<CurvePoint> curve(const Uncertainty& uncertainty, const Numbers& grid, bool pairs,
                              Link link, Probabilities probabilities) {
  const auto flat = [&](const Model& model) -> Vector {
    return Matrix{probabilities(model)}.reshaped();
  };
  const int n = uncertainty.model().states();
  std::vector<CurvePoint> points;
  for (int k = 0; const Estimate& estimate : uncertainty.delta(flat, link)) {
    points.push_back(
        {estimate, grid[k / (pairs ? n * n : n)], pairs ? k / n % n : k % n, pairs ? k % n : -1});
    ++k;
  }
  return points;
}

/// The same for a function of each value's transition matrix.
template <class Summary>
std::vector<CurvePoint> matrix_curve(const Uncertainty& uncertainty, const std::string& covariate,
                                     const Numbers& grid, int group, bool pairs, Summary summary) {
  const Names& names = uncertainty.model().transition().covariates();
  const auto k = std::ranges::find(names, covariate) - names.begin();
  if (k == std::ssize(names)) {
    throw InputError("the transitions have no covariate '", covariate, "'; they have ",
                     names.empty() ? "none" : quoted_list(names));
  }
  return curve(uncertainty, grid, pairs, Link::logit, [&](const Model& model) {
    Numbers covariates = uncertainty.typical_covariates();
    Matrix result(pairs ? model.states() * model.states() : model.states(), std::ssize(grid));
    for (Index place = 0; place < result.cols(); ++place) {
      covariates[k] = grid[place];
      result.col(place) = summary(model, model.transition_matrix(covariates, group));
    }
    return result;
  });
}

}  // namespace detail

/// For each value, every transition probability.
inline std::vector<CurvePoint> transition_curve(const Uncertainty& uncertainty,
                                                const std::string& covariate, const Numbers& grid,
                                                int group = 0) {
  return detail::matrix_curve(uncertainty, covariate, grid, group, true,
                              [](const Model& /*model*/, const Matrix& matrix) -> Vector {
                                return matrix.transpose().reshaped();
                              });
}

/// For each value, the state probabilities that the chain would settle at if it stayed there.
inline std::vector<CurvePoint> stationary_curve(const Uncertainty& uncertainty,
                                                const std::string& covariate, const Numbers& grid,
                                                int group = 0) {
  return detail::matrix_curve(uncertainty, covariate, grid, group, false,
                              [](const Model& model, const Matrix& matrix) -> Vector {
                                Vector shares = stationary_distribution(matrix);
                                for (int state = 0; model.semi_markov() && state < model.states();
                                     ++state)
                                  shares[state] *= model.mean_dwell(state);
                                return shares / shares.sum();
                              });
}

/// For each time in a periodic model's cycle, the periodically stationary state probabilities.
inline std::vector<CurvePoint> periodic_curve(const Uncertainty& uncertainty, int group = 0) {
  const Model& model = uncertainty.model();
  const auto& period = model.transition().cycle();
  if (!period)
    throw InputError("the transitions (", model.transition().formula(),
                     ") have no cycle; use stationary_curve");
  Vector last = to_vector(uncertainty.typical_covariates());
  last[period->covariate] = std::fmod(last[period->covariate], period->period);
  const Matrix cycle = cycle_ending_at(model.transition(), last, model.time_step);
  const Numbers times(cycle.row(period->covariate).begin(), cycle.row(period->covariate).end());
  auto points = detail::curve(uncertainty, times, false, Link::logit, [&](const Model& moved) {
    return periodically_stationary(moved, cycle, group);
  });
  std::ranges::sort(points, {},
                    [](const CurvePoint& point) { return std::pair{point.at, point.state}; });
  return points;
}

}  // namespace pugmark
