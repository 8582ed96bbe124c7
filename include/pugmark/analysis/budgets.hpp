#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/inference/sample_path.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Summaries of a state path: decoded, simulated or drawn. Nothing crosses from track to track.

namespace pugmark {

namespace detail {

inline void require_path(const std::vector<int>& path, const Tracks& tracks, int states) {
  if (std::ssize(path) == tracks.rows() &&
      std::ranges::all_of(path, [&](int state) { return state >= 0 && state < states; }))
    return;
  throw InputError("the path must have a state from 0 to ", states - 1, " for each of the ",
                   tracks.rows(), " rows");
}

}  // namespace detail

/// The rows of each individual (down) in each state (across). With a `duration` column, the sum of
/// that column instead, in which a missing value adds nothing.
inline Matrix state_counts(const std::vector<int>& path, const Tracks& tracks, int states,
                           const std::string& duration = {}) {
  detail::require_path(path, tracks, states);
  const Numbers* weights = duration.empty() ? nullptr : &tracks.table().numbers(duration);
  Matrix counts = Matrix::Zero(std::ssize(tracks.individuals()), states);
  for (const auto& track : tracks.tracks()) {
    for (const auto row : tracks.rows(track)) {
      const double weight = weights == nullptr ? 1 : (*weights)[row];
      if (weight < 0)
        throw InputError("column '", duration, "', ", tracks.table().place(row), ": ", weight,
                         " is negative, which a duration cannot be");
      if (!is_missing(weight)) counts(track.individual, path[row]) += weight;
    }
  }
  return counts;
}

/// The same as shares of each individual's total.
inline Matrix time_budgets(const std::vector<int>& path, const Tracks& tracks, int states,
                           const std::string& duration = {}) {
  Matrix shares = state_counts(path, tracks, states, duration);
  for (auto individual : shares.rowwise()) individual /= individual.sum();
  return shares;
}

/// From each state (down) to each (across).
inline Matrix transition_counts(const std::vector<int>& path, const Tracks& tracks, int states) {
  detail::require_path(path, tracks, states);
  Matrix counts = Matrix::Zero(states, states);
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size(); ++t) counts(path[rows[t - 1]], path[rows[t]]) += 1;
  }
  return counts;
}

/// A run of rows in one state.
struct Bout {
  int individual;
  int state;
  Index first_row;
  Index length;
  bool censored;  ///< it touches an end of its track, so it may have been longer

  bool operator==(const Bout&) const = default;
};

inline std::vector<Bout> bouts(const std::vector<int>& path, const Tracks& tracks) {
  detail::require_path(path, tracks, max_states);
  std::vector<Bout> all;
  for (const auto& track : tracks.tracks()) {
    for (bool first = true; const auto row : tracks.rows(track)) {
      if (first || path[row] != all.back().state)
        all.push_back({track.individual, path[row], row, 0, first});
      ++all.back().length;
      first = false;
    }
    all.back().censored = true;
  }
  return all;
}

/// Time budgets over paths drawn from the posterior: [individual][state]. The bands show how
/// uncertain the states are, at the model's parameters.
inline std::vector<std::vector<Band>> time_budget_bands(const Model& model, const Tracks& tracks,
                                                        const std::string& duration = {},
                                                        const Replicates& draws = {},
                                                        double level = 0.95) {
  const Problem problem{model, tracks};
  const auto bands = bands_of(replicate(draws,
                                        [&](std::uint64_t seed) -> Vector {
                                          Random random{seed};
                                          return time_budgets(sample_path(problem, tracks, random),
                                                              tracks, model.states(), duration)
                                              .transpose()
                                              .reshaped();
                                        }),
                              level);
  std::vector<std::vector<Band>> budgets;
  for (auto first = bands.begin(); first != bands.end(); first += model.states())
    budgets.emplace_back(first, first + model.states());
  return budgets;
}

}  // namespace pugmark
