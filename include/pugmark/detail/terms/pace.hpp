#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/terms/input.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// How a column of times advances: by `tick` every `rows_per_tick` rows, starting again at `origin`
/// after a `lap`. Whole hours in half-hourly rows are {1, 2, 0, 24}; a day number is {1, 48}.
struct Pace {
  double tick = 0;
  double rows_per_tick = 1;
  double origin = 0;
  double lap = infinity;

  /// The time `rows` rows after the row at which it became `time`.
  [[nodiscard]] double after(double time, Index rows) const {
    const double ticks = std::floor(static_cast<double>(rows) / rows_per_tick + 1e-9);
    const double later = std::round(1e9 * (time + ticks * tick)) / 1e9;
    return lap < infinity ? later - lap * std::floor((later - origin) / lap) : later;
  }
};

/// How a column changes from row to row, over all the tracks.
class Changes {
 public:
  Changes(const Numbers& values, const Tracks& tracks) : ends_(ends_of(values)) {
    for (const auto& track : tracks.tracks()) {
      const auto rows = tracks.rows(track);
      Index count = 0;
      double stay = 1;
      for (std::size_t t = 1; t < rows.size(); ++t, ++stay) {
        const double change = values[rows[t]] - values[rows[t - 1]];
        if (!(std::abs(change) > 0)) continue;
        (change > 0 ? rises_ : falls_).push_back(change);
        (count++ > 0 ? stays_ : cut_stays_).push_back(std::exchange(stay, 0));
      }
      cut_stays_.push_back(stay);
      most_in_a_track_ = std::max(most_in_a_track_, count);
    }
  }

  /// The column's pace, if nine in ten of its changes keep to one. `input` says what its terms
  /// know.
  [[nodiscard]] std::optional<Pace> pace(const Input& input) const {
    if (most_in_a_track_ < 3) return std::nullopt;  // two are a treatment that came and went
    Pace pace = with_lap(input, median(rises_.empty() ? falls_ : rises_));
    if (!input.is_periodic() && !holds_hours(input) && could_be_chance(pace)) return std::nullopt;
    Numbers errors;
    for (const Numbers* changes : {&rises_, &falls_}) {
      for (const double change : *changes)
        errors.push_back(std::remainder(change - pace.tick, pace.lap));
    }
    pace.tick += mean_if_regular(errors, 0, 0.05 * std::abs(pace.tick));

    const double usual = median(stays_);
    const double slack = std::max(1.0, 0.05 * usual);
    Numbers stays = stays_;
    for (const double cut : cut_stays_) {
      if (cut > usual + slack) stays.push_back(cut);
    }
    // Five-hourly rows stay on a day for four or five rows: under one row from their mean.
    const double mean = mean_if_regular(stays, usual, slack);
    if (is_missing(pace.tick) || is_missing(mean) ||
        is_missing(mean_if_regular(stays, mean, slack - 1e-9)))
      return std::nullopt;
    pace.rows_per_tick = mean < 1.1 ? 1 : mean;
    return pace;
  }

  /// A pace of one tick per row, with the lap that the column has shown or that its terms imply.
  [[nodiscard]] Pace with_lap(const Input& input, double tick) const {
    const auto [low, high] = ends_;
    const bool hours = holds_hours(input);
    const double period = hours && !input.is_periodic() ? 24 : input.period;
    Pace pace{.tick = tick};
    if (!rises_.empty() && !falls_.empty()) {
      const double lap = median(rises_) - median(falls_);
      const double whole = period * std::round(lap / period);
      if (high - low < 1.02 * lap) pace.lap = std::abs(whole - lap) < 0.05 * lap ? whole : lap;
    }
    // A trend that has not started again is taken to go on.
    if (pace.lap == infinity && (hours || input.one_cycle || !input.trend) && low >= 0)
      pace.lap = high <= period ? period : (hours ? 24 : infinity);
    pace.origin = low >= 0 && high < pace.lap ? 0 : low;
    return pace;
  }

 private:
  [[nodiscard]] bool holds_hours(const Input& input) const {
    return input.column == "hour" && ends_[0] >= 0 && ends_[1] <= 24;
  }

  /// Any covariate can keep a pace for a few rows, and one with a few values seems to go round
  /// them.
  [[nodiscard]] bool could_be_chance(const Pace& pace) const {
    const double rows = std::accumulate(stays_.begin(), stays_.end(), 0.0);
    return pace.lap == infinity
               ? rows < 4
               : rows < 12 || ends_[1] - ends_[0] < 3 * std::min(pace.tick, pace.lap - pace.tick);
  }

  static double median(Numbers values) {
    std::nth_element(values.begin(), values.begin() + std::ssize(values) / 2, values.end());
    return values[values.size() / 2];
  }

  /// The mean of the values within `slack` of `centre`, if nine in ten are; else missing.
  static double mean_if_regular(const Numbers& values, double centre, double slack) {
    double total = 0;
    double count = 0;
    for (const double value : values) {
      if (!(std::abs(value - centre) <= slack)) continue;
      total += value;
      ++count;
    }
    return count >= 0.9 * static_cast<double>(values.size()) ? total / count : missing;
  }

  std::array<double, 2> ends_;
  Numbers rises_;
  Numbers falls_;
  Numbers stays_;      // the rows from one change to the next
  Numbers cut_stays_;  // and those that a track's start or end cuts short
  Index most_in_a_track_ = 0;
};

}  // namespace pugmark::detail
