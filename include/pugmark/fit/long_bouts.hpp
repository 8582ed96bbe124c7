#pragma once

#include <pugmark/fit/settle.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// A search takes dwell times as geometric beyond `search_ages`. Where that matters, the exact
// likelihood is rugged in the mean dwell times, as each way to break up the long bouts has a peak.

namespace pugmark::detail {

/// The model with the mean dwell time of one state, or with `state` past the last of all, scaled.
inline Model with_scaled_dwell(Model model, int state, double factor) {
  const Index row = model.offset(model.streams().size());
  Matrix& values = model.parameters().emission;
  for (int own = 0; own < model.states(); ++own) {
    const bool chosen =
        state == model.states() || model.leader(row, own) == model.leader(row, state);
    if (chosen && !model.is_fixed(row, own)) values(row, own) *= factor;
  }
  return model;
}

/// The best few other peaks along each state's mean dwell time, and along all of them together.
inline std::vector<Model> other_dwell_peaks(const Model& model, const Tracks& tracks) {
  constexpr std::size_t most = 4;
  constexpr int shortest = -18;  // in thirds of a doubling
  constexpr int longest = 6;
  std::vector<Model> peaks;
  Numbers depths;
  for (int state = 0; state <= model.states(); ++state) {
    const auto scaled = [&](int k) { return with_scaled_dwell(model, state, std::exp2(k / 3.0)); };
    Numbers values;
    for (int k = shortest; k <= longest; ++k) {
      const Model moved = scaled(k);
      values.push_back(exact_ages(moved, tracks) > max_ages ? -infinity
                                                            : log_likelihood(moved, tracks));
    }
    for (int k = shortest + 1; k < longest; ++k) {
      const double* own = &values[k - shortest];
      if (k == 0 || !(own[0] > own[-1] && own[0] > own[1])) continue;
      peaks.push_back(scaled(k));
      depths.push_back(-own[0]);
    }
  }
  std::vector<Model> best;
  for (const int k : sort_order(depths)) {
    if (best.size() < most) best.push_back(peaks[k]);
  }
  return best;
}

/// Settles what a search found, and moves on to any better dwell times that it could not see. A
/// template only so that a build can compile it once.
template <class = void>
Fitted<> settle_search(const Fitted<>& searched, const Tracks& tracks, int threads) {
  Fitted<> best = settle(searched, search_ages, tracks, {.threads = threads});
  bool moving = best.model.semi_markov() && best.converged() &&
                std::abs(best.log_likelihood - searched.log_likelihood) > 1 &&
                best.model.layout().dwell()->about.parameters.front().link == Link::log;
  while (std::exchange(moving, false)) {
    for (const Model& start : other_dwell_peaks(best.model, tracks)) {
      Fitted<> other = climb_after(best, start, tracks, threads);
      if (!other.converged() || other.log_likelihood < best.log_likelihood + 0.1) continue;
      other.evidence.other_maxima.assign(1, {best.log_likelihood, best.evidence.reached_best});
      other.evidence.reached_best = 1;
      ++other.evidence.fits;
      best = std::move(other);
      moving = true;
    }
  }
  return best;
}

#ifdef PUGMARK_COMPILED
extern template Fitted<> settle_search(const Fitted<>&, const Tracks&, int);
#endif

}  // namespace pugmark::detail
