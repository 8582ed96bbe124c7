#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/detail/report/subject.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

// Tracks, series and budgets, but no more of them than a page can draw.

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// One individual's rows, each with the number of its track.
using Rows = std::vector<std::pair<std::int32_t, int>>;

/// The first individuals, and so few of their rows that there are at most `budget` in all and
/// `each` for one. Says in the table's note what that leaves out.
inline std::vector<Rows> sample_rows(const Tracks& tracks, std::size_t individuals,
                                     std::size_t budget, std::size_t each, Draft& table) {
  std::vector<Rows> all(tracks.individuals().size());
  for (int number = 1; const auto& track : tracks.tracks()) {
    for (const auto row : tracks.rows(track)) all[track.individual].emplace_back(row, number);
    ++number;
  }
  if (all.size() > individuals)
    table.note =
        concatenate("The first ", individuals, " of ", all.size(), " individuals are shown. ");
  all.resize(std::min(all.size(), individuals));
  const std::size_t most = std::max<std::size_t>(
      std::min(each, std::cmp_less(tracks.rows(), budget) ? budget : budget / all.size()), 1);
  std::size_t widest = 1;
  for (Rows& rows : all) {
    const std::size_t stride = (rows.size() + most - 1) / most;
    widest = std::max(widest, stride);
    std::size_t k = 0;
    std::erase_if(rows, [&](const auto&) { return k++ % stride != 0; });
  }
  if (widest > 1)
    table.note += concatenate("Thinned for drawing, to as few as 1 row in ", widest,
                              "; the model used them all.");
  return all;
}

/// The 95% interval of a located position on each axis. `x` is its own, or a turn of the globe on.
inline void add_track_error(const Subject& subject, std::size_t individual, Index row, double x,
                            Draft& table) {
  const study::Setting& setting = subject.setting();
  const double y = setting.y[row];
  const double reach = 1.96 / (setting.geographic ? metres_per_degree : 1);
  const double across =
      std::min(reach * setting.sd_x[row] / (setting.geographic ? std::cos(y * pi / 180) : 1),
               setting.geographic ? 180 : infinity);
  const double up = reach * setting.sd_y[row];
  table.add(subject.tracks->individuals()[individual], row + 1, x, y, x - across, x + across,
            y - up, y + up);
}

inline void add_tracks(const Subject& subject, Draft& table, Draft& errors) {
  const auto& [x, y] = std::tie(subject.setting().x, subject.setting().y);
  if (x.empty()) return;
  for (std::size_t individual = 0;
       const Rows& rows : sample_rows(*subject.tracks, 36, 9000, 4000, table)) {
    double before = missing;
    for (const auto& [row, track] : rows) {
      if (is_missing(x[row] + y[row])) continue;
      // Longitudes run on past 180, so that a track is unbroken there.
      before = subject.setting().geographic && !is_missing(before)
                   ? x[row] + 360 * std::round((before - x[row]) / 360)
                   : x[row];
      table.add(
          subject.tracks->individuals()[individual], track, row + 1, before, y[row],
          subject.path[row] == no_state ? Cell{} : Cell::of(subject.states[subject.path[row]]));
      if (!subject.setting().sd_x.empty())
        add_track_error(subject, individual, row, before, errors);
    }
    ++individual;
  }
}

/// A row without a stream holds a state's probability.
inline void add_series(const Subject& subject, Draft& table) {
  const std::size_t streams = subject.values.size();
  const Names& ids = subject.tracks->individuals();
  const Numbers& times = subject.setting().time;
  std::ranges::find(table.columns, "time", &Column::name)->timestamps = !times.empty();
  // The bytes of a row's cells in the page, so that long names cannot make it large.
  const auto longest = [](const Names& names) {
    return std::ranges::max(names, {}, &std::string::size).size();
  };
  std::size_t bytes =
      (streams + subject.states.size()) * (55 + longest(ids) + longest(subject.states));
  for (std::size_t s = 0; s < streams; ++s) bytes += subject.column(s).size();
  for (std::size_t individual = 0;
       const Rows& rows :
       sample_rows(*subject.tracks, 60, 2'400'000 / bytes, 6000 / streams, table)) {
    const std::string& id = ids[individual++];
    for (const auto& [row, track] : rows) {
      const double time = times.empty() ? row + 1 : times[row];
      for (std::size_t s = 0; s < streams; ++s) {
        const double value = subject.values[s][row];
        const bool angle = subject.about(s).support == Support::angle;
        if (!is_missing(value))
          table.add(id, track, time, subject.column(s), subject.states[subject.path[row]],
                    angle ? wrap_angle(value) : value);
      }
      for (int state = 0; state < subject.model->states(); ++state) {
        table.add(id, track, time, nullptr, subject.states[state],
                  std::floor(subject.assessment->probabilities(row, state) * 1e4) / 1e4);
      }
    }
  }
}

/// `most` limits the individuals.
inline void add_time_budgets(const Subject& subject, Index most, Draft& table) {
  const Matrix counts = subject.duration.empty() ? subject.assessment->counts
                                                 : state_counts(subject.assessment->probabilities,
                                                                subject.assessment->observed,
                                                                *subject.tracks, subject.duration);
  for (Index individual = 0; individual < std::min(counts.rows(), most); ++individual) {
    const double total = counts.row(individual).sum();
    for (Index state = 0; total > 0 && counts.cols() > 1 && state < counts.cols(); ++state)
      table.add(subject.tracks->individuals()[individual], subject.states[state],
                counts(individual, state) / total);
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
