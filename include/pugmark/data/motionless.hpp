#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/data/tracks.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace pugmark {

/// A long run of zero steps. Missing steps do not end it.
struct MotionlessRun {
  static constexpr Index long_steps = 12;

  int individual = 0;
  Range span;  ///< its part of Tracks::order(), up to the next move
  Index steps = 0;
  /// Such a run is no habit of these animals, so the tag has dropped off or is repeating a fix.
  bool stalled = false;
};

/// The runs of at least `least_steps` zeros, from the longest. A run is a habit if three others,
/// between two moves each, are at least a quarter as long, as when coarse positions make every rest
/// motionless.
inline std::vector<MotionlessRun> motionless_runs(const Tracks& tracks,
                                                  const std::string& column = "step",
                                                  Index least_steps = MotionlessRun::long_steps) {
  const Numbers& steps = tracks.table().numbers(column);
  std::vector<MotionlessRun> runs;
  Numbers pauses;  // the lengths of all runs between two moves
  MotionlessRun run{-1, {}};
  bool moved = false;
  const auto close = [&](Index end, bool by_a_move) {
    run.span.size = end - run.span.first;
    if (run.steps > 0 && moved && by_a_move) pauses.push_back(static_cast<double>(run.steps));
    run.stalled =
        !(moved && by_a_move);  // until the end, this marks a run that is not among the pauses
    if (run.steps >= least_steps) runs.push_back(run);
    run.steps = 0;
    moved = by_a_move;
  };
  for (const auto& track : tracks.tracks()) {
    if (track.individual != run.individual) close(track.span.first, false);
    run.individual = track.individual;
    for (Index t = track.span.first; t < track.span.end(); ++t) {
      const double step = steps[tracks.order()[t]];
      if (step > 0) close(t, true);
      if (step == 0 && run.steps++ == 0) run.span.first = t;
    }
  }
  close(tracks.rows(), false);
  detail::sort_numbers(pauses);
  for (MotionlessRun& one : runs) {
    const auto alike =
        pauses.end() - std::ranges::lower_bound(pauses, static_cast<double>(one.steps) / 4);
    one.stalled = alike - (one.stalled ? 0 : 1) < 3;
  }
  std::ranges::stable_sort(runs, std::greater{}, &MotionlessRun::steps);
  return runs;
}

namespace detail {

/// A sentence for each of the longest stalled runs, and one for the others. `when(row)` gives the
/// date or the place of a row.
inline std::vector<std::string> describe_motionless(const std::vector<MotionlessRun>& runs,
                                                    const Tracks& tracks,
                                                    const std::function<std::string(Index)>& when) {
  constexpr std::size_t most = 20;
  const auto account = [&](const MotionlessRun& run) {
    return concatenate("'", tracks.individuals()[run.individual], "' does not move at all for ",
                       run.steps, " steps, from ", when(tracks.order()[run.span.first]), " to ",
                       when(tracks.order()[run.span.end() - 1]));
  };
  std::vector<std::string> lines;
  std::vector<MotionlessRun> others;
  for (const MotionlessRun& run : runs) {
    if (run.stalled && lines.size() < most) {
      lines.push_back(account(run) + "; its tag may have dropped off, or be repeating a fix.");
    } else {
      others.push_back(run);
    }
  }
  if (!others.empty())
    lines.push_back(concatenate(account(others.front()), ", in the longest of ",
                                counted(std::ssize(others), lines.empty() ? "run" : "other run"),
                                " of identical fixes."));
  return lines;
}

}  // namespace detail

}  // namespace pugmark
