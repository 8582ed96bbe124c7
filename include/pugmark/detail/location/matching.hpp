#pragma once

#include <pugmark/detail/analysis/rubin.hpp>
#include <pugmark/detail/search/boundaries.hpp>
#include <pugmark/detail/search/refit.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <algorithm>
#include <span>
#include <vector>

// Making the states of several fits mean the same, and averaging them.

namespace pugmark::detail {

/// For each state of one decoding, that of another with which it shares the most rows.
inline std::vector<int> best_matches(const Matrix& reference, const Matrix& other) {
  const Index n = reference.cols();
  Matrix overlap(n, n);
  for (Index k = 0; k < overlap.size(); ++k) {
    const ConstSlice a = column_of(reference, k % n);
    const ConstSlice b = column_of(other, k / n);
    overlap(k) = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-300);
  }
  std::vector<int> matches(n);
  for (Index round = 0; round < n; ++round) {
    const Index best = place_of_largest(overlap);
    matches[best % n] = static_cast<int>(best / n);
    overlap.row(best % n).setConstant(-1);
    overlap.col(best / n).setConstant(-1);
  }
  return matches;
}

/// Climbs from a model on other tracks, and numbers the states as that model does.
inline Fitted<> refit_alike(const Model& centre, const Tracks& tracks,
                            const LocalOptions& options) {
  const Problem problem{centre, tracks};
  Model start = problem.model;
  lift_constraints(start.parameters(), problem.design.baseline);
  rein_in(problem, start.parameters(), 6);
  open_boundaries(centre, start.parameters());
  impose_constraints(centre, start.parameters());
  Fitted<> fitted = climb_after({{}, centre}, start, tracks, options);
  if (!fitted.converged()) return fitted;
  const std::vector<int> order = Symmetry{centre, problem.observations.known}.nearest(best_matches(
      smoothed_probabilities(problem, tracks), smoothed_probabilities(fitted.model, tracks)));
  if (std::ranges::is_sorted(order)) return fitted;
  fitted.model.reorder(order);
  fitted.smooths.clear();  // these two name the states by their old numbers
  fitted.runaway_logits.clear();
  return fitted;
}

/// The mean on the link scale. Transitions are averaged in whitened terms, where a slope that is
/// pulled in leaves the intercept valid.
inline Model mean_model(std::span<const Fitted<>> fits, const Problem& problem) {
  Model mean = problem.model;
  const auto average = [&](auto value) {
    Numbers values;
    for (std::size_t m = 0; m < fits.size(); ++m) values.push_back(value(m));
    return winsorise(values);
  };
  const Matrix& centre = problem.model.parameters().emission;
  std::vector<Vector> points;
  for (const Fitted<>& fit : fits) {
    Parameters own = fit.model.parameters();
    for (Index k = 0; k < centre.size(); ++k) {
      if (mean.layout().rows()[k % centre.rows()].link == Link::angle)
        own.emission(k) = centre(k) + wrap_angle(own.emission(k) - centre(k));
    }
    points.push_back(problem.coordinates.point(own));
  }
  Vector point = points.front();
  for (Index k = 0; k < point.size(); ++k)
    point[k] = average([&](std::size_t m) { return points[m][k]; });
  Parameters& result = mean.parameters() = problem.coordinates.parameters(point);
  // Fits drive these to 0 or 1, where their logits mean nothing.
  for (Vector Parameters::* shares : {&Parameters::initial, &Parameters::group_weights}) {
    (result.*shares).setZero();
    for (const Fitted<>& fit : fits)
      add_scaled(result.*shares, 1 / static_cast<double>(fits.size()),
                 fit.model.parameters().*shares);
  }
  for (Matrix Parameters::* all :
       {&Parameters::emission_penalties, &Parameters::transition_penalties}) {
    for (Index k = 0; k < (result.*all).size(); ++k) {
      if (is_missing((result.*all)(k))) continue;
      (result.*all)(k) = std::exp(
          average([&](std::size_t m) { return std::log((fits[m].model.parameters().*all)(k)); }));
    }
  }
  impose_constraints(problem.model, result);
  return mean;
}

/// The fits' mean log-likelihood and counts of parameters, and what most of them say.
inline FitSummary mean_summary(std::span<const Fitted<>> fits) {
  FitSummary mean{0, 0, fits.front().observed_rows, 0, Status::converged, {}, {}};
  double smoothed = 0;
  for (double count = 1; const Fitted<>& fit : fits) {
    mean.log_likelihood += (fit.log_likelihood - mean.log_likelihood) / count;
    mean.free_parameters += (fit.free_parameters - mean.free_parameters) / count++;
    mean.iterations = std::max(mean.iterations, fit.iterations);
    if (!fit.smooths.empty() && smoothed++ == 0) mean.smooths = fit.smooths;
    for (std::size_t k = 0; const FittedSmooth& own : fit.smooths) {
      FittedSmooth& all = mean.smooths[k++];
      all.penalty = std::pow(std::lerp(all.sd(), own.sd(), 1 / smoothed), -2);
      all.effective_parameters += (own.effective_parameters - all.effective_parameters) / smoothed;
    }
    for (const auto& move : fit.runaway_logits) {
      const auto has_it = [&](const FitSummary& one) {
        return std::ranges::count(one.runaway_logits, move) > 0;
      };
      if (!has_it(mean) && 2 * std::ranges::count_if(fits, has_it) > std::ssize(fits))
        mean.runaway_logits.push_back(move);
    }
  }
  return mean;
}

}  // namespace pugmark::detail
