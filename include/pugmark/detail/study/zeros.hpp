#pragma once

#include <pugmark/data/motionless.hpp>
#include <pugmark/detail/io/names.hpp>
#include <pugmark/detail/study/rows.hpp>
#include <pugmark/study/plan.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Zeros in a positive stream: those of a tag that has stalled, and those that are to be missing.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Settles which streams are lengths. Their names propose that, unless the recipe declares it.
inline void declare_lengths(Recipe& recipe, const Words& streams) {
  for (const std::string& column : is_none(recipe.lengths) ? Words{} : recipe.lengths) {
    if (std::ranges::count(streams, column) == 0)
      throw io::OptionError(option::lengths(column), ": that is no stream; there are ",
                            quoted_list(streams));
  }
  if (!recipe.lengths.empty()) return;
  std::ranges::copy_if(streams, std::back_inserter(recipe.lengths), io::detail::is_named_as_length);
  if (recipe.lengths.empty()) recipe.lengths.emplace_back(none);
}

inline bool is_length(const Rows& rows, const std::string& column, Support support) {
  return is_positive(support) && std::ranges::count(rows.record.recipe.lengths, column) > 0;
}

inline void make_zeros_missing(Rows& rows, const std::string& column, Notebook& notebook) {
  Numbers values = rows.tracks.table().numbers(column);
  notebook.fact(Note::Kind::zeros, "Took as missing the ",
                counted(std::ranges::count(values, 0.0), "zero"), " of '", column, "'.");
  std::ranges::replace(values, 0.0, missing);
  rows.tracks.set({column, std::move(values)});
}

/// Warns of runs of `least_steps` zeros or more in a stream of lengths. If asked, it leaves out
/// those of a tag that has stalled, and returns their number of zeros.
inline Index check_for_stalls(Rows& rows, const std::string& column, bool leave_out,
                              Index least_steps, Notebook& notebook) {
  Tracks& tracks = rows.tracks;
  const std::vector<MotionlessRun> runs = motionless_runs(tracks, column, least_steps);
  if (!rows.is_derived(column)) {  // preparation has reported its own steps
    const Numbers& times = rows.setting.time;
    const auto when = [&](Index row) {
      return times.empty() ? tracks.table().place(row) : timestamp_text(times[row]);
    };
    for (const std::string& line : pugmark::detail::describe_motionless(runs, tracks, when))
      notebook.warn(Note::Kind::zeros, line);
  }
  Index zeros = 0;
  for (const MotionlessRun& run : runs) {
    if (!leave_out || !run.stalled) continue;
    zeros += run.steps;
    for (Index t = run.span.first; t < run.span.end(); ++t) rows.stalled[tracks.order()[t]] = true;
  }
  if (zeros == 0) return 0;
  tracks.erase(column, [&](Index row) { return rows.stalled[row]; });
  notebook.fact(Note::Kind::zeros, "Left out the ", zeros, " zeros of '", column,
                "' in which a tag did not move; ", option::zeros("mass"), " would keep them.");
  return zeros;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
