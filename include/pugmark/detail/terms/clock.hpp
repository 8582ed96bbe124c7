#pragma once

#include <pugmark/detail/terms/cycle.hpp>
#include <pugmark/detail/terms/pace.hpp>
#include <pugmark/detail/terms/repetition.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pugmark::detail {

/// Knows which of some formulas' columns are time, and how each goes on after a track's last row.
/// A column is time if it advances at a steady pace, as `day` and `hour` do whatever terms read
/// them; if it comes round, as day and night do; or if a term is periodic in it.
class Clock {
 public:
  /// Rows of a table that continue a track.
  struct Sequel {
    const Tracks::Track* track;
    Range rows;
  };

  /// `time_step` is that of the first formula's cycle, for tracks that are too short to show it.
  Clock(const std::vector<const Formula*>& formulas, const Tracks& tracks, double time_step)
      : tracks_(&tracks),
        longest_(tracks.rows(*std::ranges::max_element(
            tracks.tracks(), {}, [](const auto& track) { return track.span.size; }))) {
    const Inputs inputs = inputs_of_all(formulas);
    const auto& cycle = formulas.front()->cycle();
    for (Index k = 0; k < std::ssize(inputs); ++k) {
      if (main_input(inputs, inputs[k].column) == k)
        add_hand(inputs[k], cycle && cycle->column == inputs[k].column ? time_step : missing);
    }
  }

  /// Sets the time columns in the sequels' rows, which hold copies of their track's last. The table
  /// begins with the tracks' own rows.
  void move_on(Table& table, const std::vector<Sequel>& sequels) const {
    for (const Hand& hand : hands_) {
      Column column = table.column(hand.column);
      for (const auto& [track, rows] : sequels) {
        const Rows own = tracks_->rows(*track);
        if (hand.pace) {
          advance(*hand.pace, own, rows, std::get<Numbers>(column.values));
        } else if (auto* labels = std::get_if<Labels>(&column.values)) {
          repeat(hand.repeat, own, rows, labels->codes);
        } else {
          repeat(hand.repeat, own, rows, std::get<Numbers>(column.values));
        }
      }
      table.set(std::move(column));
    }
  }

 private:
  using Rows = std::span<const std::int32_t>;

  /// One column that is time: it has a pace, or else repeats after some rows.
  struct Hand {
    std::string column;
    std::optional<Pace> pace;
    Index repeat = 1;
  };

  void add_hand(const Input& input, double time_step) {
    const auto* numbers = std::get_if<Numbers>(&tracks_->table().column(input.column).values);
    Hand hand{input.column, {}};
    std::optional<Changes> changes;
    if (numbers != nullptr) hand.pace = changes.emplace(*numbers, *tracks_).pace(input);
    if (!hand.pace)
      hand.repeat = rows_per_repeat(along_longest(tracks_->table().column(input.column)));
    if (std::ssize(longest_) - hand.repeat < 16) hand.repeat = 1;  // it may have been chance
    if (!hand.pace && hand.repeat == 1 && changes && input.is_periodic())
      hand.pace = changes->with_lap(
          input, time_step > 0 ? time_step : infer_time_step(*tracks_, input.column, input.period));
    // A factor has no level for a time that is yet to come.
    if (hand.pace && hand.pace->lap == infinity && !input.is_number() && !input.takes_any_label())
      return;
    if (hand.pace || hand.repeat > 1) hands_.push_back(std::move(hand));
  }

  [[nodiscard]] Numbers along_longest(const Column& column) const {
    const auto* labels = std::get_if<Labels>(&column.values);
    Numbers values;
    for (const auto row : longest_)
      values.push_back(labels != nullptr ? labels->codes[row]
                                         : std::get<Numbers>(column.values)[row]);
    return values;
  }

  static void advance(const Pace& pace, Rows track, Range sequel, Numbers& times) {
    const double last = times[track.back()];
    Index since = 0;  // rows since the last tick
    while (since + 1 <
               std::min<Index>(std::ssize(track), std::lround(std::ceil(pace.rows_per_tick))) &&
           times[track[track.size() - 2 - since]] == last)
      ++since;
    for (Index k = 0; k < sequel.size; ++k)
      times[sequel.first + k] = pace.after(last, since + k + 1);
  }

  /// Goes round the track's last cycle or, if it has no whole one, the longest track's, from the
  /// place that its own rows match best.
  template <class Value>
  void repeat(Index period, Rows track, Range sequel, std::vector<Value>& values) const {
    const bool whole = std::ssize(track) >= period;
    const Rows cycle = (whole ? track : longest_).last(period);
    Index next = 0;
    for (Index shift = 0, most = -1; shift < period && !whole; ++shift) {
      Index matches = 0;
      for (Index t = shift; const auto row : track)
        matches += values[row] == values[cycle[t++ % period]] ? 1 : 0;
      if (matches > most) next = shift + std::ssize(track);
      most = std::max(most, matches);
    }
    for (Index k = 0; k < sequel.size; ++k)
      values[sequel.first + k] = values[cycle[(next + k) % period]];
  }

  const Tracks* tracks_;
  Rows longest_;
  std::vector<Hand> hands_;
};

}  // namespace pugmark::detail
