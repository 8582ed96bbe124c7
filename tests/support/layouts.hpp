#pragma once

#include <pugmark/pugmark.hpp>

#include <vector>

/// Simulated covariates for tracks of these lengths: `id` and `hour`, a standard normal `heat`, a
/// `habitat` of three kinds, an angle `goal`, and a count `trials`.
inline pugmark::Tracks covariate_tracks(const std::vector<pugmark::Index>& lengths,
                                        std::uint64_t seed = 1) {
  using namespace pugmark;
  Tracks tracks = hourly_tracks(lengths);
  Random random{seed, 9};
  Numbers heat;
  Numbers goal;
  Numbers trials;
  Names habitat;
  for (Index row = 0; row < tracks.rows(); ++row) {
    heat.push_back(random.normal());
    goal.push_back(random.uniform(-pi, pi));
    trials.push_back(random.below(12));
    habitat.emplace_back(std::array{"fen", "heath", "wood"}[random.below(3)]);
  }
  for (Column column :
       {Column{"heat", heat}, {"goal", goal}, {"trials", trials}, {"habitat", habitat}})
    tracks.set(std::move(column));
  return tracks;
}

inline pugmark::Factor habitats() { return {"habitat", {"fen", "heath", "wood"}}; }

/// Kolmogorov's distance from the standard normal, over its 99.9% point.
inline double normality(const pugmark::Numbers& residuals) {
  using namespace pugmark;
  const auto points = qq_points(residuals);
  double distance = 0;
  for (const auto& [expected, observed] : points)
    distance = std::max(distance, std::abs(normal_cdf(expected) - normal_cdf(observed)));
  return distance * std::sqrt(points.size()) / 1.95;
}
