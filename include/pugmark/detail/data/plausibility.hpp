#pragma once

#include <pugmark/detail/data/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark::detail {

/// The fixes to blame for a jump into fix k. A spike is one fix, without which the track is whole
/// again. Otherwise it is the shorter of the two stretches that `jumps` leave on either side.
inline Range suspect_fixes(const Fixes& located, const std::vector<Index>& jumps, Index k,
                           bool geographic) {
  const auto apart = [&](Index a, Index b) {
    return a < 0 || b >= std::ssize(located) ? infinity
                                             : distance(located[a], located[b], geographic);
  };
  const double without_end = apart(k - 1, k + 1);
  const double without_start = apart(k - 2, k);
  if (2 * std::min(without_end, without_start) < apart(k - 1, k))
    return {without_end < without_start ? k : k - 1, 1};
  const auto own = std::ranges::find(jumps, k);
  const Index first = own == jumps.begin() ? 0 : *(own - 1);
  const Index end = own + 1 == jumps.end() ? std::ssize(located) : *(own + 1);
  return k - first < end - k ? Range{first, k - first} : Range{k, end - k};
}

/// Warns of an individual that has hardly a step, and of moves more than 20 times as long as 95% of
/// its steps. Across a gap, the limit grows as a random walk's range does.
inline void check_plausibility(const Table& fixes, const Prepared& prepared,
                               std::span<const std::int32_t> rows, bool geographic,
                               std::vector<std::string>& warnings) {
  const Table& table = prepared.tracks.table();
  const Numbers& x = table.numbers("x");
  const Numbers& y = table.numbers("y");
  const Numbers& time = table.numbers("time");
  const Numbers& step = table.numbers("step");
  const std::string_view id = std::get<Labels>(table.column("id").values)[rows.front()];
  Numbers moves;
  Index steps = 0;
  Fixes located;
  for (const auto row : rows) {
    if (step[row] > 0) moves.push_back(step[row]);
    steps += is_missing(step[row]) ? 0 : 1;
    if (!is_missing(x[row])) located.push_back({time[row], x[row], y[row], row});
  }
  if (4 * steps < std::ssize(located) - 4) {
    warnings.push_back(concatenate("'", id, "' has ", counted(std::ssize(located), "fix", "fixes"),
                                   " but only ", counted(steps, "step"),
                                   "; a longer interval may suit it."));
  }
  if (moves.size() < 10) return;
  const auto usual = moves.begin() + (std::ssize(moves) - 3) * 95 / 100;
  std::ranges::nth_element(moves, usual);
  std::vector<Index> jumps;  // by the fix that each leads to
  std::pair<double, Index> longest{};
  for (Index k = 1; k < std::ssize(located); ++k) {
    const Fix& from = located[k - 1];
    const double length =
        is_missing(step[from.row]) ? distance(from, located[k], geographic) : step[from.row];
    const double intervals =
        (located[k].time - from.time) / (is_missing(prepared.interval) ? 1 : prepared.interval);
    if (!(length > 20 * *usual * std::sqrt(intervals))) continue;
    jumps.push_back(k);
    longest = std::max(longest, {length, k});
  }
  if (jumps.empty()) return;
  const auto name = [&](const Fix& fix) {
    return fixes.place(prepared.source[fix.row]) +
           (is_missing(prepared.interval) ? "" : concatenate(" (", timestamp_text(fix.time), ")"));
  };
  const Range suspects = suspect_fixes(located, jumps, longest.second, geographic);
  const std::string_view unit = geographic ? " m" : "";
  warnings.push_back(concatenate(
      "'", id, "' has ", counted(std::ssize(jumps), "implausible move"), ", of up to ",
      std::round(longest.first), unit, ", where 95% of its steps are under ", std::ceil(*usual),
      unit, "; check ", suspects.size == 1 ? "the fix at " : "the fixes from ",
      name(located[suspects.first]),
      suspects.size == 1 ? "" : " to " + name(located[suspects.end() - 1]),
      ". Trim test fixes by date, or set a speed limit."));
}

}  // namespace pugmark::detail
