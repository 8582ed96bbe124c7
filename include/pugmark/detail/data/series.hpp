#pragma once

#include <pugmark/detail/data/fixes.hpp>
#include <pugmark/detail/data/regular.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Putting the rows of a table of streams in order of time, with its gaps.

namespace pugmark::detail {

/// What the waits between a table's rows show.
struct Cadence {
  double interval = missing;  ///< unless the rows are events, at times of their own
  double long_gap = infinity;
  double repeated_share = 0;  ///< of the waits, those of no length
  double commonest = missing;

  explicit Cadence(const Numbers& waits) {
    const Timing timing{waits};
    Numbers sorted = sorted_sample(waits);
    if (sorted.empty()) {
      repeated_share = std::ranges::count(waits, 0) > 0 ? 1 : 0;
      return;
    }
    commonest = timing.commonest;
    const auto share = [&](auto holds, auto among) {
      return static_cast<double>(std::ranges::count_if(waits, holds)) /
             static_cast<double>(std::ranges::count_if(waits, among));
    };
    repeated_share =
        share([](double wait) { return wait == 0; }, [](double wait) { return wait >= 0; });
    const double fitting = share([&](double wait) { return Timing::fits(wait, commonest, 10); },
                                 [&](double wait) { return wait > 0 && wait < 10.5 * commonest; });
    if (fitting >= 0.85) interval = commonest;
    long_gap = std::max(10 * order_statistic(sorted, 0.5), 3 * order_statistic(sorted, 0.9));
    if (long_gap > 600) long_gap = 60 * std::ceil(long_gap / 60);
  }
};

struct Series {
  RowList source;  ///< each row's row in the table; an inserted row has the one before it
  std::vector<bool> inserted;
  RowList individuals;
  Numbers track;
  Numbers time;
};

/// Puts events back in the order of the file, unless that is reversed or shuffled. Where their time
/// goes back, a record of another animal or tag may have been joined on, and sorting would mix the
/// two.
inline void restore_order(Trail& trail) {
  const auto by_row = [](const Fix& fix) { return fix.row; };
  if (std::ranges::is_sorted(trail.fixes, {}, by_row)) return;
  Fixes given(trail.fixes.begin(), trail.fixes.end());
  std::ranges::sort(given, {}, by_row);
  std::size_t restarts = 0;
  for (std::size_t k = 1; k < given.size(); ++k)
    restarts += given[k].time < given[k - 1].time ? 1 : 0;
  if (10 * restarts < given.size()) std::ranges::copy(given, trail.fixes.begin());
}

/// Starts a track at each trail and after each gap that is longer than `max_gap`. With an
/// interval, it drops repeated times and inserts the rows that shorter gaps lack.
inline Series series_of(Trails& trails, double interval, double max_gap, Account& account) {
  const bool regular = !is_missing(interval);
  if (regular &&
      Regulariser{{.interval = interval, .max_gap = max_gap}}.padding(trails.list) > max_padding)
    throw InputError("an interval of ", duration_text(interval), " would insert more than ",
                     max_padding, " rows; choose a shorter longest gap");
  Series series;
  double tracks = 0;
  for (Trail& trail : trails.list) {
    const auto add = [&](const Fix& fix, double later) {
      series.source.push_back(fix.row);
      series.inserted.push_back(later > 0);
      series.individuals.push_back(trail.individual);
      series.track.push_back(tracks);
      series.time.push_back(fix.time + later);
      ++(later > 0 ? account.inserted : account.kept);
    };
    if (regular) {
      drop_repeated_times(trail, account);
    } else {
      restore_order(trail);
    }
    ++tracks;
    for (const Fix* before = nullptr; const Fix& fix : trail.fixes) {
      const double wait = before == nullptr ? 0 : fix.time - before->time;
      if (wait < 0 || wait > max_gap + (regular ? interval / 4 : 0)) {
        ++tracks;
        ++account.long_gaps;
      } else if (regular) {
        for (double k = 1; k < std::round(wait / interval); ++k) add(*before, k * interval);
      }
      add(fix, 0);
      before = &fix;
    }
  }
  return series;
}

}  // namespace pugmark::detail
