#pragma once

#include <pugmark/data/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark::detail {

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
  std::vector<std::pair<double, std::int32_t>> jumps;
  for (std::size_t k = 1; k < located.size(); ++k) {
    const Fix& from = located[k - 1];
    const double length =
        is_missing(step[from.row]) ? distance(from, located[k], geographic) : step[from.row];
    const double intervals =
        (located[k].time - from.time) / (is_missing(prepared.interval) ? 1 : prepared.interval);
    if (length > 20 * *usual * std::sqrt(intervals)) jumps.emplace_back(length, located[k].row);
  }
  if (jumps.empty()) return;
  const auto [length, row] = std::ranges::max(jumps);
  const std::string_view unit = geographic ? " m" : "";
  warnings.push_back(concatenate(
      "'", id, "' has ", counted(std::ssize(jumps), "implausible move"), ", of up to ",
      std::round(length), unit, " to ", fixes.place(prepared.source[row]),
      is_missing(prepared.interval) ? "" : concatenate(" (", timestamp_text(time[row]), ")"),
      ", where 95% of its steps are under ", std::ceil(*usual), unit,
      "; trim test fixes by date, or set a speed limit."));
}

}  // namespace pugmark::detail
