#pragma once

#include <pugmark/data/motionless.hpp>
#include <pugmark/detail/data/interval.hpp>
#include <pugmark/detail/data/sentinels.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// The steps of prepare(): checking its options, cleaning the fixes, and collecting its columns.

namespace pugmark::detail {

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

/// Drops repeated times and outliers, and returns what is then known of each individual.
inline std::vector<FixCoverage> clean(Trails& trails, const Table& table,
                                      const PrepareOptions& options, bool timed, Account& account) {
  std::vector<Finding> findings;
  std::vector<FixCoverage> coverage;
  trails.each_individual([&](std::span<Trail> own) {
    for (Trail& trail : own) {
      drop_repeated_times(trail, account);
      if (options.max_speed < infinity) drop_too_fast(trail, options, account);
    }
    OutlierFinder{own, options, findings};
    FixCoverage& one = coverage.emplace_back(FixCoverage{own.front().individual, 0, "", 0});
    for (Trail& trail : own) {
      account.outliers += trail.drop_marked();
      one.fixes += std::ssize(trail.fixes) - std::ranges::count_if(trail.fixes, &Fix::failed);
      if (!trail.fixes.empty()) one.span += trail.fixes.back().time - trail.fixes.front().time;
      account.jumps += std::ranges::count_if(trail.fixes, &Fix::after_jump);
    }
    if (timed) one.schedules = schedules_text(timing_of(waits_of(own)));
  });
  describe_findings(std::move(findings), table, trails.ids, options, timed, account);
  return coverage;
}

/// Collects runs of slots as the columns of a table.
class PreparedColumns {
 public:
  explicit PreparedColumns(std::size_t rows) {
    for (Numbers* column : {&track_, &time_, &x_, &y_}) column->reserve(rows);
    source.reserve(rows);
    spans_.reserve(rows);
  }

  /// Puts a trail on the grid, and accounts for each of its fixes.
  void add(const Trail& trail, Regulariser& grid, bool interpolated, Account& account) {
    const Index kept = account.kept;
    const Index kept_failed = account.kept_failed;
    const std::vector<Slots> runs = grid(trail.fixes);
    for (const Slots& run : runs) add(trail.individual, run, grid, interpolated, account);
    const Index failed =
        std::ranges::count_if(trail.fixes, &Fix::failed) - (account.kept_failed - kept_failed);
    account.failed += failed;
    account.off_schedule += std::ssize(trail.fixes) - failed - (account.kept - kept);
    account.long_gaps += std::max<Index>(
        std::ssize(runs) - 1 - std::ranges::count_if(trail.fixes, &Fix::after_jump), 0);
  }

  void add(std::int32_t individual, const Slots& run, const Regulariser& grid, bool interpolated,
           Account& account) {
    ++tracks_;
    individuals_.push_back(individual);
    for (std::size_t k = 0; k < run.size(); ++k) {
      const auto& [time, fix] = run[k];
      const bool has_next = k + 1 < run.size() && !fix.failed() && !run[k + 1].fix.failed();
      const bool uneven = has_next && !grid.gives_step(run[k], run[k + 1]);
      source.push_back(fix.row);
      track_.push_back(tracks_);
      time_.push_back(time);
      x_.push_back(fix.x);
      y_.push_back(fix.y);
      inserted_.push_back(run[k].inserted());
      const double span = uneven || !has_next ? missing
                                              : (interpolated ? run[k + 1].time - time
                                                              : run[k + 1].fix.time - fix.time);
      spans_.push_back(static_cast<float>(span));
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
    Table table;
    table.set({"id", Labels::encode(std::ssize(source), [&](Index row) -> auto& {
                 return ids.levels[individuals_[static_cast<Index>(track_[row]) - 1]];
               })});
    for (auto [name, values] :
         {std::pair{"track", &track_}, {"time", &time_}, {"x", &x_}, {"y", &y_}}) {
      table.set({name, std::move(*values)});
    }
    Tracks result{std::move(table), {.id = "id", .track = "track"}};
    derive_steps(result, options.geographic ? geodesic_leg : planar_leg,
                 [&](Index row, double length) {
                   const bool fast = length > options.max_speed * spans_[row];
                   account.fast_steps += fast ? 1 : 0;
                   return !fast && !std::isnan(spans_[row]);
                 });
    spans_ = std::vector<float>{};
    Numbers hour(source.size(), missing);
    if (timed) std::ranges::transform(result.table().numbers("time"), hour.begin(), hour_of_day);
    result.set({"hour", std::move(hour)});
    result.set({"inserted", Numbers(inserted_.begin(), inserted_.end())});
    return result;
  }

  RowList source;

 private:
  double tracks_ = 0;
  RowList individuals_;  // by track
  Numbers track_;
  Numbers time_;
  Numbers x_;
  Numbers y_;
  std::vector<bool> inserted_;
  std::vector<float> spans_;  // the real duration of each row's step; missing if it has none
};

inline void count_steps(const Tracks& tracks, const Labels& ids,
                        std::vector<FixCoverage>& coverage) {
  const Numbers& steps = tracks.table().numbers("step");
  auto own = coverage.begin();
  for (const auto& track : tracks.tracks()) {
    while (ids.levels[own->individual] != tracks.individuals()[track.individual]) ++own;
    for (const auto row : tracks.rows(track)) own->steps += is_missing(steps[row]) ? 0 : 1;
  }
}

}  // namespace pugmark::detail
