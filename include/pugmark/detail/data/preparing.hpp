#pragma once

#include <pugmark/detail/data/regular.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// The steps of prepare(): checking its options, choosing an interval, and collecting its columns.

namespace pugmark::detail {

inline PrepareOptions with_interval(PrepareOptions options, double interval) {
  options.interval = interval;
  if (is_missing(options.max_gap)) options.max_gap = 24 * interval;
  return options;
}

/// The shortest round interval above `interval` at which nearly all steps would be even.
inline double workable_interval(const std::vector<Fixes>& individuals,
                                const PrepareOptions& options, double interval) {
  for (const double minutes :
       {1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 480, 720, 1440, 2880, 5760, 10080}) {
    if (60 * minutes <= interval) continue;
    Regulariser trial{with_interval(options, 60 * minutes)};
    if (trial.padding(individuals) > max_padding) continue;
    Index slots = 0;
    for (const Fixes& fixes : individuals) {
      for (const Slots& run : trial(fixes)) slots += std::ssize(run) - 1;
    }
    if (trial.even >= 10 && 100 * trial.even >= 80 * trial.adjacent && 2 * trial.even >= slots)
      return 60 * minutes;
  }
  return missing;
}

inline Schedule schedule_of(const std::vector<Fixes>& individuals) {
  Numbers waits;
  for (const Fixes& fixes : individuals) {
    for (std::size_t k = 1; k < fixes.size(); ++k)
      waits.push_back(fixes[k].time - fixes[k - 1].time);
  }
  return infer_schedule(std::move(waits));
}

inline void check_options(const PrepareOptions& options, bool timed) {
  if (options.interval < 1e-3 || options.interval == infinity || options.max_gap <= 0 ||
      !(options.max_speed > 0)) {
    throw InputError(
        "the interval must be a millisecond or more, and the longest gap and speed limit positive");
  }
  if (!(options.tolerance >= 0 && options.tolerance <= 0.5)) {
    throw InputError("the tolerance is ", options.tolerance,
                     "; give a share of the interval from 0 to 0.5");
  }
  const bool needs_time = !is_missing(options.interval) || options.from > -infinity ||
                          options.until < infinity || options.max_speed < infinity ||
                          options.interpolate;
  if (needs_time && !timed)
    throw InputError(
        "an interval, dates, a speed limit or interpolation need times; name the time column");
}

/// Collects runs of slots as the columns of a table.
class PreparedColumns {
 public:
  void add(std::int32_t individual, const Slots& run, const Regulariser& grid, bool interpolated,
           Account& account) {
    ++tracks_;
    for (std::size_t k = 0; k < run.size(); ++k) {
      const auto& [time, fix] = run[k];
      const bool has_next = k + 1 < run.size() && !fix.failed() && !run[k + 1].fix.failed();
      const bool uneven = has_next && !grid.gives_step(run[k], run[k + 1]);
      individuals_.push_back(individual);
      source.push_back(fix.row);
      track_.push_back(tracks_);
      time_.push_back(time);
      x_.push_back(fix.x);
      y_.push_back(fix.y);
      inserted_.push_back(run[k].inserted() ? 1 : 0);
      spans_.push_back(uneven || !has_next ? missing
                                           : (interpolated ? run[k + 1].time - time
                                                           : run[k + 1].fix.time - fix.time));
      account.uneven_steps += uneven ? 1 : 0;
      ++(run[k].inserted() ? account.inserted : account.kept);
      account.kept_failed += !run[k].inserted() && fix.failed() ? 1 : 0;
      if (const double move = std::abs(fix.time - time); move >= 1e-3) {
        ++account.moved;
        account.largest_move = std::max(account.largest_move, move);
      }
    }
  }

  Tracks tracks(const Labels& ids, const PrepareOptions& options, bool timed, Account& account) {
    Numbers hour(time_.size(), missing);
    if (timed) std::ranges::transform(time_, hour.begin(), hour_of_day);
    Table table;
    table.set({"id", Labels::encode(std::ssize(source), [&](Index row) -> auto& {
                 return ids.levels[individuals_[row]];
               })});
    for (auto [name, values] : {std::pair{"track", &track_},
                                {"time", &time_},
                                {"x", &x_},
                                {"y", &y_},
                                {"hour", &hour},
                                {"inserted", &inserted_}}) {
      table.set({name, std::move(*values)});
    }
    Tracks result{std::move(table), {.id = "id", .track = "track"}};
    derive_steps(result, options.geographic ? geodesic_leg : planar_leg,
                 [&](Index row, double length) {
                   const bool fast = length > options.max_speed * spans_[row];
                   account.fast_steps += fast ? 1 : 0;
                   return !fast && !is_missing(spans_[row]);
                 });
    return result;
  }

  RowList source;

 private:
  double tracks_ = 0;
  RowList individuals_;
  Numbers track_;
  Numbers time_;
  Numbers x_;
  Numbers y_;
  Numbers inserted_;
  Numbers spans_;  // the real duration of each row's step; missing if it has none
};

}  // namespace pugmark::detail
