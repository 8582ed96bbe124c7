#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/data/tracks.hpp>

#include <string>
#include <vector>

// What preparing fixes takes and gives. prepare.hpp does it.

namespace pugmark {

struct PrepareOptions {
  bool geographic = false;    ///< x and y are longitude and latitude; steps are then in metres
  double interval = missing;  ///< in seconds; inferred unless given
  /// How far, as a share of the interval, the time between two fixes may be off and give a step.
  double tolerance = 0.25;
  double max_gap = missing;     ///< a longer gap starts a new track; 24 intervals unless given
  double from = -infinity;      ///< fixes before this time are dropped
  double until = infinity;      ///< and those at this time or later
  double max_speed = infinity;  ///< in metres, or units of x, per second
  bool interpolate = false;     ///< puts positions on the regular times, between the nearest fixes
  bool keep_outliers = false;   ///< only points out impossible spikes and jumps
};

/// What became of every row.
struct Account {
  Index rows_read = 0;
  // Dropped:
  Index hidden = 0;
  std::vector<std::pair<std::string, Index>> marked{};  ///< by the reason in the column `drop`
  Index without_id = 0;
  Index without_time = 0;
  Index out_of_range = 0;
  Index duplicates = 0;
  Index conflicting = 0;  ///< rows with an earlier fix's time, but another position
  Index failed = 0;
  Index too_fast = 0;
  Index outliers = 0;  ///< spikes, and short stretches beyond an impossible jump
  Index off_schedule = 0;
  // Kept:
  Index kept = 0;
  Index kept_failed = 0;  ///< kept rows without a position
  Index moved = 0;        ///< kept rows that were moved to a regular time
  double largest_move = 0;
  Index inserted = 0;
  Index long_gaps = 0;
  Index jumps = 0;
  Index uneven_steps = 0;              ///< made missing, as their fixes were not an interval apart
  Index fast_steps = 0;                ///< made missing by the speed limit
  std::vector<std::string> details{};  ///< each outlier, and each individual's schedule
  std::vector<std::string> warnings;

  /// In words, one fact to a line.
  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> text{
        concatenate("Kept ", kept, " of ", counted(rows_read, "row"), ".")};
    const auto say = [&](Index count, std::string_view verb, std::string_view noun,
                         std::string_view rest) {
      if (count > 0) text.push_back(concatenate(verb, " ", counted(count, noun), rest, "."));
    };
    say(hidden, "Dropped", "row", " marked as not visible");
    for (const auto& [reason, count] : marked) say(count, "Dropped", "row", " " + reason);
    say(without_id, "Dropped", "row", " without an id");
    say(without_time, "Dropped", "row", " without a time");
    say(out_of_range, "Dropped", "row", " outside the dates asked for");
    say(duplicates, "Dropped", "duplicate row", "");
    say(conflicting, "Dropped", "row", " with an earlier row's time but another position");
    say(failed, "Dropped", "row", " with a failed fix");
    say(too_fast, "Dropped", "row", " that only a speed above the limit could reach");
    say(outliers, "Dropped", "row", " that only an impossible move could reach");
    say(off_schedule, "Dropped", "row", " between the regular times");
    say(kept_failed, "Kept", "row", " with a failed fix, as missing");
    say(moved, "Moved", "row",
        concatenate(" to a regular time, by at most ", duration_text(largest_move)));
    say(inserted, "Inserted", "row", " in short gaps");
    say(long_gaps, "Started a new track at", "long gap", "");
    say(jumps, "Started a new track at", "impossible jump", "");
    say(uneven_steps, "Made missing", "step", " whose fixes were not one interval apart");
    say(fast_steps, "Made missing", "step", " above the speed limit");
    text.insert(text.end(), details.begin(), details.end());
    return text;
  }
};

struct Prepared {
  /// With the columns id, track, time, x, y, step, angle, hour and inserted.
  Tracks tracks;
  RowList source;   ///< each row's row among the fixes; an inserted row has the one before it
  double interval;  ///< missing if the fixes had no times
  Account account;
};

/// Times that no regular grid fits.
class IrregularTimes : public InputError {
 public:
  IrregularTimes(const std::string& finding, double workable, double usual, bool on_schedule)
      : InputError("the times are too irregular for a model in discrete time: ", finding),
        interval(workable),
        usual_wait(usual),
        scheduled(on_schedule) {}

  double interval;    ///< another interval that would work, or missing
  double usual_wait;  ///< a round one, at which to interpolate
  bool scheduled;     ///< whether most of the waits fit some schedule
};

}  // namespace pugmark
