#pragma once

#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/detail/analysis/long_run.hpp>
#include <pugmark/detail/linear/stationary.hpp>
#include <pugmark/detail/terms/cycle.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Probabilities against a covariate, with bands that are symmetric on the logit scale. They are
// averages over a TypicalCycle of the other covariates.

namespace pugmark::inline PUGMARK_ISA {

struct CurvePoint : Estimate {
  double at = missing;  ///< the covariate's value
  int state = 0;
  int to = -1;  ///< for a transition
};

namespace detail {

/// The probability of each state (down) at each step of the cycle (across), once the chain has
/// forgotten its start. `cycle` has the inputs of each step. As the chain lags behind its
/// transitions, this is not the stationary distribution of each step's matrix.
inline Matrix periodically_stationary(const Model& model, const Matrix& cycle, int group = 0) {
  if (!model.transition().is_markov())
    throw InputError(
        "with dwell times there is no periodic curve; simulate, or use stationary_curve");
  std::vector<Matrix> steps;
  Matrix lap = Matrix::Identity(model.states(), model.states());
  const Matrix terms = model.transition().basis(cycle, [](Index) { return "on a curve"; });
  for (Index k = 0; k < cycle.cols(); ++k) {
    steps.push_back(model.transitions_at(to_vector(column_of(terms, k)), group));
    lap = lap.lazyProduct(steps.back()).eval();
  }
  Matrix result(model.states(), cycle.cols());
  Vector current = stationary_distribution(lap);
  for (Index k = 0; k < cycle.cols(); ++k)
    result.col(k) = current = steps[k].transpose().lazyProduct(current).eval();
  return result;
}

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

/// The curve of `summary(average)`, for the LongRun::Average at each of a covariate's values.
template <class Summary>
std::vector<CurvePoint> matrix_curve(const Uncertainty& uncertainty, const std::string& covariate,
                                     const Numbers& grid, int group, bool pairs, Summary summary) {
  const Names& names = uncertainty.model().transition().covariates();
  const Index k = main_input(uncertainty.model().transition().inputs(), covariate);
  if (k < 0) {
    throw InputError("the transitions have no covariate '", covariate, "'; they have ",
                     names.empty() ? "none" : quoted_list(names));
  }
  std::vector<LongRun> runs;
  for (const double value : grid)
    runs.emplace_back(uncertainty.model().transition(), uncertainty.typical_cycle(), k, value);
  return curve(uncertainty, grid, pairs, Link::logit, [&](const Model& model) {
    Matrix result(pairs ? model.states() * model.states() : model.states(), std::ssize(grid));
    for (Index place = 0; place < result.cols(); ++place)
      result.col(place) = summary(runs[place](model, group));
    return result;
  });
}

}  // namespace detail

/// For each value, every transition probability.
inline std::vector<CurvePoint> transition_curve(const Uncertainty& uncertainty,
                                                const std::string& covariate, const Numbers& grid,
                                                int group = 0) {
  return detail::matrix_curve(uncertainty, covariate, grid, group, true,
                              [](const detail::LongRun::Average& average) -> Vector {
                                return average.transitions.transpose().reshaped();
                              });
}

/// For each value, the share of time in each state if the covariate stayed there.
inline std::vector<CurvePoint> stationary_curve(const Uncertainty& uncertainty,
                                                const std::string& covariate, const Numbers& grid,
                                                int group = 0) {
  return detail::matrix_curve(
      uncertainty, covariate, grid, group, false,
      [](const detail::LongRun::Average& average) { return average.shares; });
}

/// In continuous time: each move's rate, and on the diagonal each state's mean stay, in the unit of
/// the waits. They are averages over any cycle, with other covariates at typical values.
inline std::vector<CurvePoint> rates_and_stays(const Uncertainty& uncertainty, int group = 0) {
  if (!uncertainty.model().transition().is_continuous())
    throw InputError("only a chain in continuous time has rates");
  const detail::LongRun average{uncertainty.model().transition(), uncertainty.typical_cycle()};
  return detail::curve(uncertainty, {missing}, true, Link::log, [&](const Model& model) -> Matrix {
    Matrix rates = average(model, group).rates;
    for (Index state = 0; state < rates.rows(); ++state)
      rates(state, state) = 1 / std::abs(rates(state, state));
    return rates.transpose();
  });
}

/// For each time in a periodic model's cycle, the periodically stationary state probabilities.
inline std::vector<CurvePoint> periodic_curve(const Uncertainty& uncertainty, int group = 0) {
  const Model& model = uncertainty.model();
  const auto& period = model.transition().cycle();
  if (!period)
    throw InputError("the transitions (", model.transition().formula(),
                     ") have no cycle; use stationary_curve");
  const std::vector<Matrix>& cycles = uncertainty.typical_cycle().cycles;
  const auto clock = cycles.front().row(period->input);
  auto points = detail::curve(uncertainty, {clock.begin(), clock.end()}, false, Link::logit,
                              [&](const Model& moved) {
                                Matrix shares = Matrix::Zero(moved.states(), clock.size());
                                for (const Matrix& cycle : cycles)
                                  shares += detail::periodically_stationary(moved, cycle, group) /
                                            static_cast<double>(cycles.size());
                                return shares;
                              });
  std::ranges::sort(points, {},
                    [](const CurvePoint& point) { return std::pair{point.at, point.state}; });
  return points;
}

}  // namespace pugmark::inline PUGMARK_ISA
