#pragma once

#include <pugmark/detail/data/preparing.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark {

/// Turns fixes into regular tracks with steps and turns. The table has the columns `x` and `y`. It
/// may have `id`; `track`, for trips or deployments that no step joins; `time`, or else `frame`,
/// which counts the rows that there should be; `visible`, 0 to drop a row; and `drop`, with a
/// reason to. Without times or frames, each individual's rows are taken as regular, in order.
inline Prepared prepare(Table fixes, PrepareOptions given = {}) {
  using namespace detail;
  const bool timed = fixes.has("time");
  check_options(given, timed);
  if (fixes.rows() == 0) throw InputError("there is no data: the table has no rows");
  if (!timed && !fixes.has("frame")) given.max_gap = infinity;
  clear_sentinels(fixes, given.geographic);
  Account account;
  Trails trails{fixes, given, account};
  while (!fixes.columns().empty())
    static_cast<void>(fixes.extract(fixes.columns()[0].name));  // it now only names rows
  std::vector<FixCoverage> coverage = clean(trails, fixes, given, timed, account);
  if (std::ranges::none_of(coverage, [](const FixCoverage& one) { return one.fixes > 1; })) {
    std::string facts;
    for (const std::string& line : account.lines()) facts += concatenate(" ", line);
    throw InputError("there is no data: no individual has two fixes with positions.", facts);
  }

  const Timing timing = timed ? timing_of(waits_of(trails.list)) : Timing{waits_of(trails.list)};
  const bool inferred = is_missing(given.interval);
  const double interval = inferred ? choose_interval(trails.list, timing, given) : given.interval;
  if (is_missing(interval)) throw InputError("there is no data: no track has two fixes");
  const PrepareOptions options = with_interval(given, interval);
  Regulariser grid{options};
  const double padding = grid.padding(trails.list);
  if (padding > max_padding) {
    throw InputError("an interval of ", duration_text(interval), " would insert more than ",
                     max_padding, " rows; choose a longer interval or a shorter longest gap");
  }
  PreparedColumns columns{
      static_cast<std::size_t>(1.01 * (padding + static_cast<double>(account.rows_read)))};
  for (const Trail& trail : trails.list) columns.add(trail, grid, options.interpolate, account);
  const Yield yield{interval, account.kept, account.kept + account.inserted, grid.adjacent,
                    grid.even};
  const bool uneven = (inferred && timed && (timing.regular_share < 0.5 || yield.is_sparse())) ||
                      !yield.is_even() ||
                      (!timing.bursts && 10 * yield.covered_time() < timing.scheduled_time());
  if ((uneven && !options.interpolate) || columns.source.empty())
    throw irregular_times(trails.list, timing, given, yield);
  trails.clear();

  Tracks tracks = columns.tracks(trails.ids, options, timed, account);
  count_steps(tracks, trails.ids, coverage);
  if (timed)
    describe_coverage(std::move(coverage), trails.ids, interval,
                      options.interpolate ? Timing{} : timing, account);
  const auto when = [&](Index row) {
    return timed ? timestamp_text(tracks.table().numbers("time")[row])
                 : fixes.place(columns.source[row]);
  };
  for (std::string& line : describe_motionless(motionless_runs(tracks), tracks, when))
    account.warnings.push_back(std::move(line));
  return {std::move(tracks), std::move(columns.source), timed ? interval : missing,
          std::move(account)};
}

}  // namespace pugmark
