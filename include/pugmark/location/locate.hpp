#pragma once

#include <pugmark/detail/location/locator.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

inline constexpr int max_draws = 1000;

namespace location_detail {

inline void check_options(const Table& fixes, const LocateOptions& options) {
  if (!fixes.has("time")) throw InputError("locating a track needs times; name the time column");
  if (fixes.rows() == 0) throw InputError("there is no data: the table has no rows");
  detail::check_options(options.fixes, true);
  if (options.draws < 0 || options.draws > max_draws)
    throw InputError("cannot draw ", options.draws, " tracks; ask for up to ", max_draws);
  if (options.states < 1 || options.states > max_walk_states)
    throw InputError("a walk cannot have ", options.states, " states; give it 1 to ",
                     max_walk_states);
  if (options.error <= 0 || options.error == infinity)
    throw InputError("the location error is ", options.error,
                     "; give a positive standard deviation");
}

/// An unknown error is at most about the shorter distances between consecutive fixes.
inline double guess_error(const std::vector<detail::Trail>& trails, bool geographic) {
  Numbers distances;
  for (const auto& [individual, fixes] : trails) {
    detail::Spot before{missing, missing, false};
    for (const detail::Fix& fix : fixes) {
      if (fix.failed()) continue;
      const detail::Spot spot{fix.x, fix.y, geographic};
      if (const double distance = spot.to(std::exchange(before, spot)); distance > 0)
        distances.push_back(distance);
    }
  }
  if (distances.empty()) throw InputError("there is no movement: every fix is at the same place");
  return detail::order_statistic(distances, 0.25) / 4;
}

/// A template only so that a build can compile it once.
template <class = void>
LocatedTracks locate_table(Table fixes, const LocateOptions& options) {
  check_options(fixes, options);
  const PrepareOptions& given = options.fixes;
  detail::clear_sentinels(fixes, given.geographic);
  Account account;
  detail::Trails trails{fixes, given, account};
  std::vector<Record> records;
  for (const detail::Trail& trail : trails.list)
    records.push_back({{trail.fixes.begin(), trail.fixes.end()}, &trail});
  detail::clean(trails, fixes, given, true, account);
  Index failed = 0;
  for (const detail::Trail& trail : trails.list)
    failed += std::ranges::count_if(trail.fixes, &detail::Fix::failed);

  const double natural = natural_interval(trails.list);
  const ErrorReader errors{fixes, options.error, guess_error(trails.list, given.geographic)};
  for (double interval = is_missing(given.interval) ? natural : given.interval;;) {
    LocatedTracks located =
        Locator{records, errors, {interval, natural}, options}.finish(trails.ids, account);
    if (!is_missing(given.interval) || !(located.error_share > 0.5) ||
        located.tracks.rows() < 500) {
      located.account.kept += failed;
      if (failed > 0)
        located.account.details.push_back(
            concatenate("Kept ", counted(failed, "row"), " without a position."));
      return located;
    }
    interval = round_interval(2 * interval);
  }
}

#ifdef PUGMARK_COMPILED
extern template LocatedTracks locate_table(Table, const LocateOptions&);
#endif

}  // namespace location_detail

/// The tracks behind irregular, noisy fixes, and draws from their posterior. The table is as for
/// prepare(), with `time`. A fix's error comes from the first of these that its row has, in metres
/// or the unit of x:
/// - an Argos ellipse: `semi_major`, `semi_minor` and `orientation`;
/// - `sd_x` and `sd_y`, and any `correlation`;
/// - an Argos `class`;
/// - the error in the options, times any `dop`;
/// - an `accuracy`, or a `dop`.
/// The rest get an error for each `sensor`, which is near 30 m if that is "GPS".
///
/// Unless it is given, the interval has about one fix in each row, or if the steps would then be
/// mostly error, is longer. Throws Stopped if it is stopped.
inline LocatedTracks locate(Table fixes, const LocateOptions& options = {}) {
  return location_detail::locate_table(std::move(fixes), options);
}

}  // namespace pugmark::inline PUGMARK_ISA
