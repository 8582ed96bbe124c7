#pragma once

#include <pugmark/data/motionless.hpp>
#include <pugmark/detail/data/plausibility.hpp>
#include <pugmark/detail/data/preparing.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark {

/// Turns fixes into regular tracks with steps and turns. The table has the columns `x` and `y`, and
/// may have `id`, `time` and `visible` (0 to drop a row). Without times, each individual's rows are
/// taken as regular, in order.
inline Prepared prepare(const Table& fixes, const PrepareOptions& given = {}) {
  using namespace detail;
  const bool timed = fixes.has("time");
  check_options(given, timed);
  const Labels ids = fixes.has("id") ? fixes.labels("id") : Labels{{"1"}, RowList(fixes.rows())};
  Account account;
  account.rows_read = fixes.rows();
  const std::vector<Fixes> individuals = clean_fixes(fixes, ids, given, account);
  const Schedule schedule =
      is_missing(given.interval) ? schedule_of(individuals) : Schedule{given.interval, 1};
  const auto nothing = [&] {
    std::string facts;
    for (const std::string& line : account.lines()) facts += concatenate(" ", line);
    return InputError("there is no data: no individual has two fixes with positions.", facts);
  };
  const auto located = [](const Fixes& own) {
    return std::ssize(own) - std::ranges::count_if(own, &Fix::failed);
  };
  if (std::ranges::none_of(individuals, [&](const Fixes& own) { return located(own) > 1; }))
    throw nothing();

  PrepareOptions options = with_interval(given, schedule.interval);
  if (!timed) options.max_gap = infinity;
  Regulariser grid{options};
  if (grid.padding(individuals) > max_padding) {
    throw InputError("an interval of ", duration_text(options.interval), " would insert more than ",
                     max_padding, " rows; choose a longer interval or a shorter longest gap");
  }
  PreparedColumns columns;
  for (std::int32_t individual = 0; const Fixes& own : individuals) {
    const Account before{.kept = account.kept, .kept_failed = account.kept_failed, .warnings = {}};
    const std::vector<Slots> runs = grid(own);
    for (const Slots& run : runs) columns.add(individual, run, grid, options.interpolate, account);
    const Index kept_failed = account.kept_failed - before.kept_failed;
    account.failed += std::ssize(own) - located(own) - kept_failed;
    account.off_schedule += located(own) - (account.kept - before.kept - kept_failed);
    account.long_gaps += std::max<Index>(std::ssize(runs) - 1, 0);
    ++individual;
  }
  const bool uneven = schedule.regular_share < 0.5 || grid.even == 0 ||
                      10 * grid.even < 7 * grid.adjacent || 20 * grid.even < account.kept;
  if ((uneven && !options.interpolate) || columns.source.empty()) {
    const std::string at = duration_text(schedule.interval);
    throw IrregularTimes(
        schedule.regular_share < 0.5
            ? concatenate("only ", std::round(100 * schedule.regular_share),
                          "% of the waits between fixes fit the commonest, ", at)
            : concatenate("only ", grid.even, " of ", account.kept, " fixes have another ", at,
                          " later"),
        workable_interval(individuals, given,
                          is_missing(given.interval) ? schedule.interval / 16 : schedule.interval));
  }
  Tracks tracks = columns.tracks(ids, options, timed, account);
  Prepared prepared{std::move(tracks), std::move(columns.source),
                    timed ? schedule.interval : missing, std::move(account)};
  const auto& all = prepared.tracks.tracks();
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::find_if(
        first, all.end(), [&](const auto& track) { return track.individual != first->individual; });
    const auto rows = std::span{prepared.tracks.order()}.subspan(
        first->span.first, (end - 1)->span.end() - first->span.first);
    check_plausibility(fixes, prepared, rows, options.geographic, prepared.account.warnings);
    first = end;
  }
  const auto when = [&](Index row) {
    return timed ? timestamp_text(prepared.tracks.table().numbers("time")[row])
                 : fixes.place(prepared.source[row]);
  };
  for (std::string& line :
       describe_motionless(motionless_runs(prepared.tracks), prepared.tracks, when))
    prepared.account.warnings.push_back(std::move(line));
  return prepared;
}

}  // namespace pugmark
