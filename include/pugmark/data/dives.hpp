#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/data/schedule.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark {

struct DiveOptions {
  double threshold = 5;      ///< a dive is a run of samples more than this below the surface
  double surface = missing;  ///< what the sensor reads at the surface; per individual unless given
  /// Shorter dives count as time at the surface. Unless given it is three samples, the fewest that
  /// show a descent and an ascent.
  double min_duration = missing;
  double max_gap = 3600;              ///< a longer time without a depth starts a new track
  std::vector<std::string> events{};  ///< columns to sum over each dive
};

struct Dives {
  /// With the columns id, track, dive, time, hour, duration (in seconds), max_depth, surface (the
  /// seconds until the next dive), the events, end, and the settings threshold, surface_offset and
  /// min_duration.
  Table table;
  std::vector<std::string> notes;
};

namespace detail {

class DiveFinder {
 public:
  DiveFinder(const Table& record, const DiveOptions& options)
      : options_(options),
        time_(&record.numbers("time")),
        depth_(record.numbers("depth")),
        columns_(11 + options.events.size()) {
    for (const std::string& name : options.events) events_.push_back(&record.numbers(name));
  }

  /// One individual's rows.
  void add(const std::string& id, RowList rows) {
    const Numbers& time = *time_;
    const auto given = std::ssize(rows);
    std::erase_if(rows, [&](auto row) { return is_missing(time[row] + depth_[row]); });
    std::ranges::sort(rows, {}, [&](auto row) { return std::pair{time[row], row}; });
    rows.erase(std::ranges::unique(rows, {}, [&](auto row) { return time[row]; }).begin(),
               rows.end());
    unused_ += given - std::ssize(rows);
    if (rows.size() < 3) return;
    Numbers waits;
    for (std::size_t k = 1; k < rows.size(); ++k)
      waits.push_back(time[rows[k]] - time[rows[k - 1]]);
    const double interval = Timing{waits}.commonest;
    const double shortest = is_missing(options_.min_duration) ? std::round(3e6 * interval) / 1e6
                                                              : options_.min_duration;
    const double surface = level_surface(id, rows, interval);
    const auto submerged = [&](auto row) { return depth_[row] - surface > options_.threshold; };
    bool broken = true;
    for (auto first = rows.begin(); first != rows.end();) {
      const auto start = std::find_if(first, rows.end(), submerged);
      const auto end = std::find_if_not(start, rows.end(), submerged);
      const auto longest_wait = [&](auto from, auto to) {
        return from == to ? 0
                          : *std::max_element(waits.begin() + (from - rows.begin()),
                                              waits.begin() + (to - rows.begin()));
      };
      if (start == rows.end()) break;
      broken = broken || longest_wait(first, start) > options_.max_gap;
      first = end;
      // A dive with a hole in it has no known depth or duration.
      if (start == rows.begin() || end == rows.end() ||
          longest_wait(start - 1, end) > 3.5 * interval) {
        ++incomplete_;
        broken = true;
      } else if (time[*end] - time[*start] <
                 shortest - (is_missing(options_.min_duration) ? interval / 2 : 1e-6)) {
        ++too_short_;
      } else {
        add_dive(id, {start, end}, time[*end], surface, shortest, std::exchange(broken, false));
      }
    }
  }

  Dives finish() {
    if (ids_.empty()) {
      throw InputError(
          "there is no complete dive deeper than ", options_.threshold,
          too_short_ > 0
              ? " that is long enough; shorten the least duration"
              : "; lower the threshold, or check the depth column and the surface offset");
    }
    notes_.push_back(concatenate("Found ", counted(std::ssize(ids_), "dive"), " deeper than ",
                                 options_.threshold, ", in ",
                                 counted(static_cast<Index>(tracks_), "track"), "."));
    if (unused_ > 0)
      notes_.push_back(concatenate("Skipped ", counted(unused_, "row"),
                                   " without an id, time or depth, or with a repeated time."));
    if (incomplete_ > 0)
      notes_.push_back(concatenate("Dropped ", counted(incomplete_, "dive"),
                                   " cut by a gap or an end of the record."));
    if (too_short_ > 0)
      notes_.push_back(concatenate("Dropped ", counted(too_short_, "dive"), " shorter than ",
                                   is_missing(options_.min_duration)
                                       ? "three samples"
                                       : duration_text(options_.min_duration),
                                   "."));
    Table table{{"id", ids_}};
    std::vector<std::string> names{"track",    "dive",      "time",   "hour",
                                   "duration", "max_depth", "surface"};
    for (const std::string& name : options_.events) names.push_back(name);
    for (const char* name : {"end", "threshold", "surface_offset", "min_duration"}) {
      std::ranges::replace(names, std::string{name}, concatenate(name, "_count"));
      names.emplace_back(name);
    }
    for (std::size_t k = 0; k < names.size(); ++k)
      table.set({table.has(names[k]) ? names[k] + "_count" : names[k], std::move(columns_[k])});
    return {std::move(table), std::move(notes_)};
  }

  void skip(Index rows) { unused_ += rows; }

 private:
  /// Makes depths positive downward. The surface is the middle of the shallowest readings.
  double level_surface(const std::string& id, const RowList& rows, double interval) {
    Numbers sorted;
    for (const auto row : rows) sorted.push_back(depth_[row]);
    std::ranges::sort(sorted);
    const bool negative =
        -sorted[sorted.size() / 500] > sorted[sorted.size() - 1 - sorted.size() / 500];
    if (negative) {
      for (const auto row : rows) depth_[row] = -depth_[row];
      for (double& depth : sorted) depth = -depth;
      std::ranges::reverse(sorted);
    }
    const auto shallow =
        std::ranges::upper_bound(
            sorted, sorted[sorted.size() / 50] + std::min(2.0, options_.threshold / 2)) -
        sorted.begin();
    const double surface = is_missing(options_.surface) ? sorted[(shallow - 1) / 2]
                                                        : (negative ? -1 : 1) * options_.surface;
    notes_.push_back(concatenate("'", id, "': a sample every ", duration_text(interval),
                                 negative ? ", with depths as negative numbers" : "",
                                 "; the surface reads ", negative ? 0 - surface : surface, "."));
    return surface;
  }

  void add_dive(const std::string& id, std::span<const std::int32_t> rows, double end,
                double surface, double shortest, bool new_track) {
    const double start = (*time_)[rows.front()];
    if (!new_track) columns_[6].back() = start - columns_[2].back() - columns_[4].back();
    const double number = !ids_.empty() && ids_.back() == id ? columns_[1].back() + 1 : 1;
    const double deepest =
        depth_[std::ranges::max(rows, {}, [&](auto row) { return depth_[row]; })];
    tracks_ += new_track ? 1 : 0;
    Numbers values{tracks_,     number,
                   start,       hour_of_day(start),
                   end - start, std::round(1e6 * (deepest - surface)) / 1e6,
                   missing};
    for (const Numbers* events : events_) {
      double& total = values.emplace_back();
      for (const auto row : rows) total += is_missing((*events)[row]) ? 0 : (*events)[row];
    }
    values.insert(values.end(), {end, options_.threshold, surface, shortest});
    ids_.push_back(id);
    for (std::size_t k = 0; k < values.size(); ++k) columns_[k].push_back(values[k]);
  }

  DiveOptions options_;
  const Numbers* time_;
  Numbers depth_;
  std::vector<const Numbers*> events_;
  std::vector<std::string> ids_;
  std::vector<Numbers> columns_;
  std::vector<std::string> notes_;
  double tracks_ = 0;
  Index unused_ = 0;
  Index incomplete_ = 0;
  Index too_short_ = 0;
};

}  // namespace detail

/// Turns a record with the columns `time`, `depth` and perhaps `id` into a row per dive.
inline Dives find_dives(const Table& record, const DiveOptions& options = {}) {
  if (!(options.threshold > 0))
    throw InputError("the threshold is ", options.threshold, "; give a positive depth");
  const Labels ids = record.has("id") ? record.labels("id") : Labels{{"1"}, RowList(record.rows())};
  std::vector<RowList> rows(ids.levels.size());
  for (std::int32_t row = 0; row < record.rows(); ++row) {
    if (ids.codes[row] != Labels::missing_code) rows[ids.codes[row]].push_back(row);
  }
  detail::DiveFinder finder{record, options};
  finder.skip(std::ranges::count(ids.codes, Labels::missing_code));
  for (std::size_t k = 0; k < rows.size(); ++k) finder.add(ids.levels[k], std::move(rows[k]));
  return finder.finish();
}

}  // namespace pugmark
