#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/inference/sample_path.hpp>
#include <pugmark/inference/viterbi.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Counts, budgets and bouts: of a model's states, in the rows that are observed, or of a path that
// is known, such as a simulated one. Nothing crosses a gap, or from track to track.

namespace pugmark::inline PUGMARK_ISA {

/// In a path, a row that counts for nothing.
inline constexpr int no_state = -1;

/// The path with no_state where nothing is observed. A decoded state there is only the chain's
/// guess.
inline std::vector<int> without_gaps(std::vector<int> path, const std::vector<bool>& observed) {
  for (std::size_t row = 0; row < path.size(); ++row)
    path[row] = observed[row] ? path[row] : no_state;
  return path;
}

namespace detail {

inline void require_path(const std::vector<int>& path, const Tracks& tracks, int states) {
  if (std::ssize(path) == tracks.rows() &&
      std::ranges::all_of(path, [&](int state) { return state >= no_state && state < states; }))
    return;
  throw InputError("the path must have a state from 0 to ", states - 1, " for each of the ",
                   tracks.rows(), " rows");
}

/// Calls `visit(individual, row, weight)` for each row that has a duration, or weight 1 without
/// any.
template <class Visit>
void each_weighted_row(const Tracks& tracks, const std::string& duration, Visit visit) {
  const Numbers* weights = duration.empty() ? nullptr : &tracks.table().numbers(duration);
  for (const auto& track : tracks.tracks()) {
    for (const auto row : tracks.rows(track)) {
      const double weight = weights == nullptr ? 1 : (*weights)[row];
      if (weight < 0)
        throw InputError("column '", duration, "', ", tracks.table().place(row), ": ", weight,
                         " is negative, which a duration cannot be");
      if (!is_missing(weight)) visit(track.individual, row, weight);
    }
  }
}

/// Missing for an individual that has no count.
inline Matrix shares_of(Matrix counts) {
  for (auto individual : counts.rowwise()) individual /= individual.sum();
  return counts;
}

}  // namespace detail

/// The observed rows of each individual (down) that are expected in each state (across), from the
/// state probabilities. With a `duration` column, the sum of that column instead, in which a
/// missing value adds nothing.
inline Matrix state_counts(const Matrix& probabilities, const std::vector<bool>& observed,
                           const Tracks& tracks, const std::string& duration = {}) {
  Matrix counts = Matrix::Zero(std::ssize(tracks.individuals()), probabilities.cols());
  detail::each_weighted_row(tracks, duration, [&](int individual, Index row, double weight) {
    for (Index state = 0; observed[row] && state < counts.cols(); ++state)
      counts(individual, state) += weight * probabilities(row, state);
  });
  return counts;
}

inline Matrix state_counts(const Model& model, const Tracks& tracks,
                           const std::string& duration = {}) {
  return state_counts(smoothed_probabilities(model, tracks), observed_rows(model, tracks), tracks,
                      duration);
}

/// The rows, or their durations, of each individual (down) in each state (across) along a path.
inline Matrix state_counts(const std::vector<int>& path, const Tracks& tracks, int states,
                           const std::string& duration = {}) {
  detail::require_path(path, tracks, states);
  Matrix counts = Matrix::Zero(std::ssize(tracks.individuals()), states);
  detail::each_weighted_row(tracks, duration, [&](int individual, Index row, double weight) {
    if (path[row] != no_state) counts(individual, path[row]) += weight;
  });
  return counts;
}

/// The counts as shares of each individual's total; missing for one that was never observed.
inline Matrix time_budgets(const Model& model, const Tracks& tracks,
                           const std::string& duration = {}) {
  return detail::shares_of(state_counts(model, tracks, duration));
}
inline Matrix time_budgets(const std::vector<int>& path, const Tracks& tracks, int states,
                           const std::string& duration = {}) {
  return detail::shares_of(state_counts(path, tracks, states, duration));
}

/// From each state (down) to each (across).
inline Matrix transition_counts(const std::vector<int>& path, const Tracks& tracks, int states) {
  detail::require_path(path, tracks, states);
  Matrix counts = Matrix::Zero(states, states);
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size(); ++t) {
      if (path[rows[t - 1]] != no_state && path[rows[t]] != no_state)
        counts(path[rows[t - 1]], path[rows[t]]) += 1;
    }
  }
  return counts;
}

/// A run of rows in one state.
struct Bout {
  int individual;
  int state;
  Index first_row;
  Index length;
  bool censored;  ///< it touches a gap or an end of its track, so it may have been longer

  bool operator==(const Bout&) const = default;
};

inline std::vector<Bout> bouts(const std::vector<int>& path, const Tracks& tracks) {
  detail::require_path(path, tracks, max_states);
  std::vector<Bout> all;
  for (const auto& track : tracks.tracks()) {
    int before = no_state;
    for (const auto row : tracks.rows(track)) {
      const int state = path[row];
      if (state == no_state && before != no_state) all.back().censored = true;
      if (state != no_state && state != before)
        all.push_back({track.individual, state, row, 0, before == no_state});
      if (state != no_state) ++all.back().length;
      before = state;
    }
    if (before != no_state) all.back().censored = true;
  }
  return all;
}

/// The bouts of the most probable path, cut at gaps.
inline std::vector<Bout> bouts(const Model& model, const Tracks& tracks) {
  return bouts(without_gaps(viterbi(model, tracks), observed_rows(model, tracks)), tracks);
}

/// The mean rows in a bout of each state: its rows that are followed by an observed one, over those
/// after which it ends. Unlike the mean of bouts(), gaps do not shorten it. Nor does it miss short
/// bouts, as it counts on paths drawn from the posterior. Missing if no bout is seen to end.
inline Vector mean_bouts(const Problem& problem, const Tracks& tracks, int threads = 0) {
  const Model& model = problem.model;
  const std::vector<bool> observed = observed_rows(model, tracks);
  const auto draws = static_cast<int>(std::clamp<Index>(100'000 / tracks.rows(), 2, 100));
  Matrix moves = Matrix::Zero(model.states(), model.states());
  for (const Matrix& one : replicate({.count = draws, .threads = threads}, [&](std::uint64_t seed) {
         Random random{seed};
         return transition_counts(without_gaps(sample_path(problem, tracks, random), observed),
                                  tracks, model.states());
       }))
    moves += one;
  Vector means = moves.rowwise().sum();
  for (Index state = 0; state < means.size(); ++state) {
    const double endings = means[state] - moves(state, state);
    means[state] = 2 * endings >= draws ? means[state] / endings : missing;
  }
  return means;
}

inline Vector mean_bouts(const Model& model, const Tracks& tracks, int threads = 0) {
  return mean_bouts(Problem{model, tracks}, tracks, threads);
}

/// How much of an individual's record is observed.
struct Coverage {
  Index observed = 0;  ///< rows with a value in some stream
  double spanned = 0;  ///< rows from its first to its last

  [[nodiscard]] double share() const { return static_cast<double>(observed) / spanned; }
};

/// Each individual's coverage. With each row's time and the interval between rows, the gaps between
/// its tracks count as rows too.
inline std::vector<Coverage> coverage(const Model& model, const Tracks& tracks,
                                      const Numbers& times = {}, double interval = missing) {
  const std::vector<bool> observed = observed_rows(model, tracks);
  std::vector<Coverage> all(tracks.individuals().size());
  std::vector<std::array<double, 2>> ends(all.size(), {infinity, -infinity});
  detail::each_weighted_row(tracks, {}, [&](int individual, Index row, double /*weight*/) {
    all[individual].observed += observed[row] ? 1 : 0;
    all[individual].spanned += 1;
    auto& [first, last] = ends[individual];
    first = times.empty() ? first : std::min(first, times[row]);
    last = times.empty() ? last : std::max(last, times[row]);
  });
  for (std::size_t k = 0; k < all.size(); ++k)
    all[k].spanned =
        std::fmax(all[k].spanned, std::round((ends[k][1] - ends[k][0]) / interval) + 1);
  return all;
}

/// Time budgets of the observed rows, over paths drawn from the posterior: [individual][state]. The
/// bands show how uncertain the states are, at the model's parameters.
inline std::vector<std::vector<Band>> time_budget_bands(const Model& model, const Tracks& tracks,
                                                        const std::string& duration = {},
                                                        const Replicates& draws = {},
                                                        double level = 0.95) {
  const Problem problem{model, tracks};
  const std::vector<bool> observed = observed_rows(model, tracks);
  const auto bands = bands_of(
      replicate(draws,
                [&](std::uint64_t seed) -> Vector {
                  Random random{seed};
                  return time_budgets(without_gaps(sample_path(problem, tracks, random), observed),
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

}  // namespace pugmark::inline PUGMARK_ISA
