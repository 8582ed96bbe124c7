#pragma once

#include <pugmark/detail/terms/covariates.hpp>
#include <pugmark/detail/terms/cycle.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// The covariates under which a curve or a summary describes a model.

namespace pugmark::detail {

/// One value of each covariate: its mean, or for the time of a cycle or the index of a factor's
/// level, its median; for a random intercept, the population.
inline Numbers typical_covariates(const Transition& transition, const Tracks& tracks) {
  Numbers typical;
  for (const std::string& name : transition.covariates()) {
    Numbers values = read_covariate(transition, tracks, name);
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    const bool time = transition.is_periodic_in(std::ssize(typical));
    const auto factor = transition.levels().find(name);
    if (factor != transition.levels().end() && factor->second.back().empty())
      *middle = static_cast<double>(factor->second.size() - 1);
    typical.push_back(time || factor != transition.levels().end() ? *middle
                                                                  : to_vector(values).mean());
  }
  return typical;
}

/// A typical day, or whatever the cycle is. No one hour stands for the others, so covariates that
/// come round go through their values, and only the rest are held. A covariate comes round if a
/// term is periodic in it, or if it repeats in the tracks, as factor(hour) or day and night do.
class TypicalCycle {
 public:
  /// Some consecutive rows of a cycle.
  struct Stage {
    Numbers covariates;
    Index rows;
    double weight;  ///< its share of the tracks
  };

  TypicalCycle(const Transition& transition, const Tracks& tracks, double time_step)
      : held(typical_covariates(transition, tracks)), goes_round(held.size()) {
    const Matrix all = read_covariates(transition, tracks);
    const Range track =
        std::ranges::max(tracks.tracks(), {}, [](const auto& one) { return one.span.size; }).span;
    Matrix cycle = transition.cycle() ? clock_cycle(transition, all, track, time_step)
                                      : held_for(common_period(all, track));
    std::vector<Index> seasonal;
    for (Index k = 0; k < all.rows(); ++k) {
      if (transition.cycle() && transition.cycle()->covariate == k) continue;
      goes_round[k] = repeats_after(all, track, k, cycle.cols());
      for (Index t = 0; goes_round[k] && t < cycle.cols(); ++t)
        cycle(k, t) = all(k, track.first + t);
      if (!goes_round[k] && transition.is_periodic_in(k)) seasonal.push_back(k);
    }
    weights.assign(cycle.cols(), 1);
    if (transition.cycle()) weigh(*transition.cycle(), all, cycle);
    scale(std::span{weights}, 1 / sum(std::span{weights}));
    cycles.assign(seasonal.empty() ? 1 : 12, cycle);
    for (const Index k : seasonal) spread_over_seasons(all, k);
  }

  Numbers held;                  ///< as typical_covariates() gives them
  std::vector<bool> goes_round;  ///< for each covariate
  /// The covariates (down) of each row (across). With a slower cycle too, one for each of its
  /// seasons.
  std::vector<Matrix> cycles;
  Numbers weights;  ///< of those rows

  /// One of the cycles in few enough stages to be quick, with `covariate`, if any, kept at `value`.
  [[nodiscard]] std::vector<Stage> stages(const Matrix& cycle, Index covariate = -1,
                                          double value = 0) const {
    const Index count = std::min<Index>(cycle.cols(), 96);
    std::vector<Stage> all;
    for (Index k = 0; k < count; ++k) {
      const Index first = k * cycle.cols() / count;
      const Index rows = (k + 1) * cycle.cols() / count - first;
      const ConstSlice middle = column_of(cycle, first + rows / 2);
      Numbers covariates(middle.begin(), middle.end());
      if (covariate >= 0) covariates[covariate] = value;
      all.push_back({std::move(covariates), rows,
                     sum({&weights[first], rows}) / static_cast<double>(cycles.size())});
    }
    if (std::ranges::count(all, all.front().covariates, &Stage::covariates) == count)
      return {{all.front().covariates, 1, 1 / static_cast<double>(cycles.size())}};
    return all;
  }

 private:
  [[nodiscard]] Matrix held_for(Index rows) const { return to_vector(held).replicate(1, rows); }

  /// Of a term's own period. Its rows are at the times of the track's first, so that other
  /// covariates can be taken from those.
  Matrix clock_cycle(const Transition& transition, const Matrix& all, Range track,
                     double time_step) {
    const auto [k, period] = transition.cycle().value_or(Transition::Cycle{});
    Vector last = to_vector(held);
    const Index rows = cycle_ending_at(transition, last, time_step).cols();
    if (rows > 1 && rows <= track.size) last[k] = all(k, track.first + rows - 1);
    last[k] -= period * std::floor(last[k] / period);
    goes_round[k] = rows > 1;
    return cycle_ending_at(transition, last, time_step);
  }

  /// The share of a track's rows at which covariate k differs from what it was `lag` rows earlier.
  static double changes(const Matrix& all, Range track, Index k, Index lag) {
    constexpr int samples = 199;
    int count = 0;
    for (Index sample = 0; sample < samples; ++sample) {
      const Index t =
          track.first + (sample * (track.size - lag) / samples + sample % 7) % (track.size - lag);
      count += std::abs(all(k, t + lag) - all(k, t)) > 1e-3 * std::abs(all(k, t)) + 1e-9 ? 1 : 0;
    }
    return count / static_cast<double>(samples);
  }

  static bool repeats_after(const Matrix& all, Range track, Index k, Index lag) {
    if (lag < 2 || 2 * lag > track.size) return false;
    const double after = changes(all, track, k, lag);
    return after <= 0.05 && std::max(changes(all, track, k, lag / 2),
                                     changes(all, track, k, (lag + 3) / 4)) > 0.1 + 4 * after;
  }

  /// The longest of the covariates' own periods, in rows; 1 if none repeats.
  static Index common_period(const Matrix& all, Range track) {
    constexpr Index longest = 1440;
    Index period = 1;
    for (Index k = 0; k < all.rows(); ++k) {
      Index own = 1;
      double least = 1;
      for (Index lag = 2; lag <= std::min(longest, track.size / 2) && least > 0; ++lag) {
        if (!repeats_after(all, track, k, lag) || changes(all, track, k, lag) > least - 0.02)
          continue;
        least = changes(all, track, k, own = lag);
      }
      period = std::max(period, own);
    }
    return period;
  }

  /// By how many of the tracks' rows fall in each part of the cycle. Parts without any are cut, as
  /// the model knows nothing of them.
  void weigh(Transition::Cycle clock, const Matrix& all, Matrix& cycle) {
    const Index parts = std::min<Index>(cycle.cols(), 24);
    const auto part_of = [&](double time) {
      const double turns = time / clock.period + 1e-9;
      return std::min(static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(parts)),
                      parts - 1);
    };
    Numbers rows(parts);
    Numbers steps(parts);
    for (const double time : all.row(clock.covariate)) rows[part_of(time)] += 1;
    for (const double time : cycle.row(clock.covariate)) steps[part_of(time)] += 1;
    weights.clear();
    for (Index t = 0; t < cycle.cols(); ++t) {
      const Index part = part_of(cycle(clock.covariate, t));
      if (rows[part] == 0) continue;
      assign(column_of(cycle, std::ssize(weights)), to_vector(column_of(cycle, t)));
      weights.push_back(rows[part] / steps[part]);
    }
    cycle.conservativeResize(Eigen::NoChange, std::ssize(weights));
  }

  void spread_over_seasons(const Matrix& all, Index k) {
    Numbers times(all.row(k).begin(), all.row(k).end());
    sort_numbers(times);
    for (std::size_t season = 0; season < cycles.size(); ++season)
      cycles[season].row(k).setConstant(
          times[(2 * season + 1) * times.size() / (2 * cycles.size())]);
    goes_round[k] = true;
  }
};

}  // namespace pugmark::detail
