#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/pass/observations.hpp>
#include <pugmark/model/model.hpp>

#include <cmath>
#include <functional>
#include <vector>

// Slow, plain answers that share no recursion with the library.

namespace oracle {

using namespace pugmark;

inline double add_logs(double a, double b) {
  if (a < b) std::swap(a, b);
  return a == -infinity ? a : a + std::log1p(std::exp(b - a));
}

/// A model as three plain functions, in logs.
struct Hmm {
  int states;
  std::function<double(Index row, int state)> initial;
  std::function<double(Index row, int from, int to)> transition;
  std::function<double(Index row, int state)> emission;
};

inline std::function<double(Index, int)> emission_of(const Model& model, const Tracks& tracks) {
  return [&](Index row, int state) {
    double total = 0;
    for (std::size_t s = 0; s < model.streams().size(); ++s) {
      const double y = detail::read_margin(*model.streams()[s], tracks.table())[row];
      if (!is_missing(y)) total += model.streams()[s]->log_density(y, model.values(s, state));
    }
    return total;
  };
}

/// The multinomial logit of a model's coefficients, for terms that the caller works out.
inline double log_transition(const Model& model, const Vector& terms, int from, int to,
                             int group = 0) {
  const auto predictor = [&](int state) {
    if (!model.transition().is_markov() && state == from) return -infinity;
    const Vector logits = model.logits(model.transition().memoryless() ? 0 : from, state, group);
    double total = 0;
    for (Index k = 0; k < terms.size(); ++k) total += terms[k] == 0 ? 0 : terms[k] * logits[k];
    return total;
  };
  double total = -infinity;
  for (int state = 0; state < model.states(); ++state) total = add_logs(total, predictor(state));
  return predictor(to) - total;
}

inline Hmm homogeneous(const Model& model, const Tracks& tracks, int group = 0) {
  return {model.states(),
          [&](Index, int state) { return std::log(model.parameters().initial[state]); },
          [&, group](Index, int from, int to) {
            return log_transition(model, Vector::Ones(1), from, to, group);
          },
          emission_of(model, tracks)};
}

/// The textbook forward recursion in log space, over one track.
inline double log_likelihood(const Hmm& hmm, std::span<const std::int32_t> rows) {
  std::vector<double> forward(hmm.states);
  for (const auto row : rows) {
    const std::vector<double> before = forward;
    for (int to = 0; to < hmm.states; ++to) {
      forward[to] = row == rows[0] ? hmm.initial(row, to) : -infinity;
      for (int from = 0; from < hmm.states && row != rows[0]; ++from) {
        forward[to] = add_logs(forward[to], before[from] + hmm.transition(row, from, to));
      }
      forward[to] += hmm.emission(row, to);
    }
  }
  return std::accumulate(forward.begin(), forward.end(), -infinity, add_logs);
}

inline double log_likelihood(const Hmm& hmm, const Tracks& tracks) {
  double total = 0;
  for (const auto& track : tracks.tracks()) total += log_likelihood(hmm, tracks.rows(track));
  return total;
}

inline double log_joint(const Hmm& hmm, std::span<const std::int32_t> rows,
                        const std::vector<int>& path) {
  double total = 0;
  for (std::size_t t = 0; t < rows.size(); ++t) {
    total += t == 0 ? hmm.initial(rows[t], path[t]) : hmm.transition(rows[t], path[t - 1], path[t]);
    total += hmm.emission(rows[t], path[t]);
  }
  return total;
}

/// Everything about a short track, from each of its paths in turn.
struct Enumeration {
  double log_likelihood = -infinity;
  double best = -infinity;  ///< the highest joint log density of a path
  Matrix smoothed;

  Enumeration(const Hmm& hmm, std::span<const std::int32_t> rows)
      : smoothed(Matrix::Constant(std::ssize(rows), hmm.states, -infinity)) {
    std::vector<int> path(rows.size());
    for (bool more = true; more;) {
      const double joint = log_joint(hmm, rows, path);
      log_likelihood = add_logs(log_likelihood, joint);
      best = std::max(best, joint);
      for (Index t = 0; t < smoothed.rows(); ++t)
        smoothed(t, path[t]) = add_logs(smoothed(t, path[t]), joint);
      more = false;
      for (auto state = path.begin(); state != path.end() && !more; ++state) {
        *state = (*state + 1) % hmm.states;
        more = *state != 0;
      }
    }
    for (double& entry : smoothed.reshaped()) entry = std::exp(entry - log_likelihood);
  }
};

}  // namespace oracle
