#pragma once

#include <pugmark/detail/terms/covariates.hpp>
#include <pugmark/detail/terms/cycle.hpp>
#include <pugmark/detail/terms/repetition.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

// The covariates under which a curve or a summary describes a model.

namespace pugmark::detail {

/// One value of each input: its mean, or for the time of a cycle or the index of a factor's level,
/// its median; for a random intercept, the population.
inline Numbers typical_inputs(const Formula& formula, const Tracks& tracks) {
  Numbers typical;
  for (const Input& input : formula.inputs()) {
    Numbers values = read_input(input, tracks.table());
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    if (input.takes_any_label()) *middle = static_cast<double>(input.levels.size() - 1);
    typical.push_back(input.is_periodic() || !input.is_number() ? *middle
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
    Numbers inputs;
    Index rows;
    double weight;  ///< its share of the tracks
  };

  TypicalCycle(const Formula& formula, const Tracks& tracks, double time_step)
      : held(typical_inputs(formula, tracks)), goes_round(held.size()), inputs_(formula.inputs()) {
    const Matrix all = read_inputs(formula, tracks);
    const Range track =
        std::ranges::max(tracks.tracks(), {}, [](const auto& one) { return one.span.size; }).span;
    Matrix cycle = formula.cycle() ? clock_cycle(formula, all, track, time_step)
                                   : held_for(rows_per_cycle(all, track));
    std::vector<Index> seasonal;
    for (Index k = 0; k < all.rows(); ++k) {
      if (formula.cycle() && formula.cycle()->input == k) continue;
      goes_round[k] = repeat_error(along(all, track, k), cycle.cols()) < 1;
      for (Index t = 0; goes_round[k] && t < cycle.cols(); ++t)
        cycle(k, t) = all(k, track.first + t);
      if (!goes_round[k] && inputs_[k].is_periodic()) seasonal.push_back(k);
    }
    weights.assign(cycle.cols(), 1);
    if (formula.cycle()) weigh(*formula.cycle(), all, cycle);
    scale(std::span{weights}, 1 / sum(std::span{weights}));
    cycles.assign(seasonal.empty() ? 1 : 12, cycle);
    for (const Index k : seasonal) spread_over_seasons(all, k);
  }

  Numbers held;                  ///< as typical_inputs() gives them
  std::vector<bool> goes_round;  ///< for each input
  /// The inputs (down) of each row (across). With a slower cycle too, one for each of its
  /// seasons.
  std::vector<Matrix> cycles;
  Numbers weights;  ///< of those rows

  /// One of the cycles in few enough stages to be quick, with `input`, if any, kept at `value`.
  [[nodiscard]] std::vector<Stage> stages(const Matrix& cycle, Index input = -1,
                                          double value = 0) const {
    const Index count = std::min<Index>(cycle.cols(), 96);
    std::vector<Stage> all;
    for (Index k = 0; k < count; ++k) {
      const Index first = k * cycle.cols() / count;
      const Index rows = (k + 1) * cycle.cols() / count - first;
      const ConstSlice middle = column_of(cycle, first + rows / 2);
      Numbers inputs(middle.begin(), middle.end());
      if (input >= 0) set_input(inputs_, input, value, inputs.data());
      all.push_back({std::move(inputs), rows,
                     sum({&weights[first], rows}) / static_cast<double>(cycles.size())});
    }
    if (std::ranges::count(all, all.front().inputs, &Stage::inputs) == count)
      return {{all.front().inputs, 1, 1 / static_cast<double>(cycles.size())}};
    return all;
  }

 private:
  [[nodiscard]] Matrix held_for(Index rows) const { return to_vector(held).replicate(1, rows); }

  /// The cycle of the formula's own period. Its rows are at the times of the track's first, so that
  /// other covariates can be taken from those.
  Matrix clock_cycle(const Formula& formula, const Matrix& all, Range track, double time_step) {
    const auto [k, column, period] = formula.cycle().value_or(Formula::Cycle{});
    Vector last = to_vector(held);
    const Index rows = cycle_ending_at(formula, last, time_step).cols();
    if (rows > 1 && rows <= track.size) last[k] = all(k, track.first + rows - 1);
    last[k] += start_of_cycle(inputs_[k], held[k]) - period * std::floor(last[k] / period);
    set_input(inputs_, k, last[k], last.data());
    goes_round[k] = rows > 1;
    return cycle_ending_at(formula, last, time_step);
  }

  static Numbers along(const Matrix& all, Range track, Index k) {
    Numbers values(track.size);
    for (Index t = 0; t < track.size; ++t) values[t] = all(k, track.first + t);
    return values;
  }

  /// The rows after which all the inputs that repeat do so together; 1 if none repeats.
  static Index rows_per_cycle(const Matrix& all, Range track) {
    Index period = 1;
    for (Index k = 0; k < all.rows(); ++k) {
      const Index own = rows_per_repeat(along(all, track, k));
      const Index both = std::lcm(period, own);
      period = 2 * both <= track.size ? both : std::max(period, own);
    }
    return period;
  }

  /// Weights each part of the cycle by how many of the tracks' rows fall in it. Parts without any
  /// are cut, as the model knows nothing of them.
  void weigh(const Formula::Cycle& clock, const Matrix& all, Matrix& cycle) {
    const Index parts = std::min<Index>(cycle.cols(), 24);
    const auto part_of = [&](double time) {
      const double turns = time / clock.period + 1e-9;
      return std::min(static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(parts)),
                      parts - 1);
    };
    Numbers rows(parts);
    Numbers steps(parts);
    for (const double time : all.row(clock.input)) rows[part_of(time)] += 1;
    for (const double time : cycle.row(clock.input)) steps[part_of(time)] += 1;
    weights.clear();
    for (Index t = 0; t < cycle.cols(); ++t) {
      const Index part = part_of(cycle(clock.input, t));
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

  Inputs inputs_;
};

}  // namespace pugmark::detail
