#pragma once

#include <pugmark/detail/data/series.hpp>
#include <pugmark/detail/study/filters.hpp>
#include <pugmark/detail/study/individuals.hpp>
#include <pugmark/detail/study/times.hpp>
#include <pugmark/study/data.hpp>

#include <string>
#include <vector>

// The columns that say whose each row is, and when.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// A sheet's ids, tracks and times, as preparing fixes, ordering streams and finding dives take
/// them. It enters the columns that it finds in the recipe.
class Keys {
 public:
  struct Request {
    Table table;      ///< the sheet's rows, with any of `x`, `y` and `drop`
    Indices taken{};  ///< the columns that have other roles
    bool geographic = false;
    bool streams = false;  ///< whether the rows make sense without times, in the order of the file
  };

  Keys(const Filter& kept, Request request, Recipe& recipe, const DataRecord& saved,
       Notebook& notebook)
      : table(std::move(request.table)),
        found_id(recipe.id.empty()),
        sheet_(&kept.sheet),
        notebook_(&notebook) {
    const io::Sheet& sheet = kept.sheet;
    if (!found_id) id = columns_named(sheet, {recipe.id});
    Indices taken = request.taken;
    RowTimes times = find_times(sheet, recipe, saved.recipe, taken, notebook);
    checkpoint(notebook.control(), Task::preparing);
    taken.insert(taken.end(), times.columns.begin(), times.columns.end());
    // Hours or days that come round again would make each round look like an individual.
    const bool trusted = !times.columns.empty() && !times.tentative;
    if (trusted) table.set({"time", std::move(times.seconds)});
    Individuals individuals{sheet, table, request.geographic, taken};
    if (found_id) {
      individuals.find(has_columns(sheet, saved.recipe.id) ? columns_named(sheet, {saved.recipe.id})
                                                           : Indices{});
    } else {
      individuals.take(id);
    }
    id = individuals.id;
    track = recipe.track.empty() ? individuals.find_tracks() : columns_named(sheet, {recipe.track});
    individuals.require_separate(track, !found_id, recipe.interval.has_value());
    if (trusted) times.seconds = std::get<Numbers>(table.extract("time").values);
    table.set({"id", std::move(individuals.labels)});
    if (!track.empty()) table.set({"track", labels_of(sheet, track)});

    if (!times.columns.empty() && (times.tentative || (request.streams && !times.calendar)) &&
        !orders_rows(times))
      set_aside(times, request.streams);
    time = times.columns;
    tell(times, request.streams);
    if (found_id) recipe.id = list_of(sheet, id);
    if (recipe.track.empty()) recipe.track = list_of(sheet, track);
    if (time.empty()) {
      count_rows(kept, request.streams);
      return;
    }
    if (!times.tentative) recipe.time = names_of(sheet, time);
    recipe.date_order = times.order;
    if (!times.in_zone) recipe.time_zone.clear();
    adopt(std::move(times), recipe);
  }

  Table table;  ///< with `id`, and any of `track` and `time` or `frame`
  Indices id;
  Indices track;
  Indices time;
  bool found_id;
  bool calendar = false;  ///< whether the times are dates, and not plain numbers
  std::string clock;      ///< as in DataRecord

 private:
  [[nodiscard]] const RowList& codes(const char* name) const {
    return std::get<Labels>(table.column(name).values).codes;
  }
  [[nodiscard]] RowList groups() const {
    return track.empty() ? codes("id") : pugmark::detail::paired_codes(codes("id"), codes("track"));
  }

  /// Whether doubtful times rise through the rows, or would once sorted, without a repeat.
  [[nodiscard]] bool orders_rows(const RowTimes& times) const {
    if (rises(times.seconds, groups())) return true;
    if (times.tentative && !times.calendar) return false;
    Table sorted{table.column("id"), {"time", times.seconds}};
    if (!track.empty()) sorted.set(table.column("track"));
    Account unused;
    const pugmark::detail::Trails trails{sorted, {}, unused};
    const pugmark::detail::Cadence cadence{pugmark::detail::waits_of(trails.list)};
    return cadence.repeated_share < 0.1 && (times.calendar || !is_missing(cadence.interval));
  }

  void set_aside(RowTimes& times, bool streams) {
    const std::string names = quoted_list(names_of(*sheet_, times.columns));
    if (!streams && times.columns.size() == 1 &&
        io::detail::holds_clock_times(*sheet_, times.columns[0]))
      throw io::OptionError(
          sheet_->source(), ": column ", names,
          " has clock times that come round again, and no date goes with them; name both with ",
          option::time("DATE,TIME"), ", or if no row is missing, give ", option::time(none));
    // In a table of streams, a number such as the hour is a covariate.
    if (!streams || !times.tentative || !io::detail::holds_numbers(*sheet_, times.columns[0]))
      notebook_->fact(Note::Kind::columns, names,
                      " is not taken as the time, as its values repeat or go back.");
    times = {};
  }

  void tell(const RowTimes& times, bool streams) {
    const auto listed = [&](const Indices& columns, const char* otherwise) {
      return columns.empty() ? otherwise : quoted_list(names_of(*sheet_, columns));
    };
    calendar = !time.empty() && times.calendar;
    if (calendar) clock = times.clock.empty() ? "as written" : times.clock;
    notebook_->fact(Note::Kind::columns, "Id: ", listed(id, "none, so one individual"),
                    track.empty() ? "" : ". Tracks: " + listed(track, ""), ". Time: ",
                    listed(time, streams ? "none, so the rows are taken in order"
                                         : "none, so the rows are taken as regular and in order"),
                    calendar ? ". Clock: " + clock : "", ".");
    if (!times.note.empty()) notebook_->fact(Note::Kind::rows, times.note);
  }

  void adopt(RowTimes times, const Recipe& recipe) {
    if (const Index lost =
            times.later.empty() ? 0 : settle_repeated_hour(times.seconds, times.later, codes("id"));
        lost > 0)
      notebook_->fact(Note::Kind::rows, "Took as missing ", counted(lost, "time"),
                      " that could be in either of the hours that the zone repeats.");
    const bool frames = times.frames && !recipe.interval && !recipe.max_gap && !recipe.max_speed &&
                        !recipe.interpolate.value_or(false) && (recipe.from + recipe.to).empty();
    if (times.unitless)
      notebook_->fact(
          Note::Kind::columns,
          frames ? "The times count frames; "
                 : "The times are plain numbers, taken as seconds with no hour of day; ",
          option::time_unit, frames ? " gives the length of one." : " gives another unit.");
    table.set({frames ? "frame" : "time", std::move(times.seconds)});
  }

  /// Without times, a row that a condition left out is a gap; and so is an empty row, unless rows
  /// have ids.
  void count_rows(const Filter& kept, bool streams) {
    const io::Sheet& whole = kept.whole;
    const auto empties = [&](Index row) { return id.empty() ? whole.empty_rows_above(row) : 0; };
    if (whole.rows() == sheet_->rows() && empties(0) == empties(whole.rows() - 1)) return;
    const RowList all =
        pugmark::detail::paired_codes(labels_of(whole, id).codes, labels_of(whole, track).codes);
    Numbers counts(std::ranges::max(all) + 1);
    Numbers last(counts.size(), missing);
    Numbers frames;
    Index adjacent = 0;
    Index apart = 0;
    for (Index row = 0; std::ssize(frames) < sheet_->rows(); ++row) {
      const double frame = ++counts[all[row]] + static_cast<double>(empties(row) - empties(0));
      if (row != kept.origins[frames.size()]) continue;
      frames.push_back(frame);
      const double wait = frame - std::exchange(last[all[row]], frame);
      adjacent += wait == 1 ? 1 : 0;
      apart += wait > 1 ? 1 : 0;
    }
    // Dives that alternate with rows of another kind follow each other.
    if (apart > 0 && (!streams || adjacent >= apart)) table.set({"frame", std::move(frames)});
  }

  const io::Sheet* sheet_;
  Notebook* notebook_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
