#pragma once

#include <pugmark/detail/study/dates.hpp>
#include <pugmark/detail/study/rows.hpp>
#include <pugmark/detail/study/setting.hpp>

#include <algorithm>
#include <string>

// From a sheet whose columns are the streams to tracks: sorted, padded and split by its times.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The column with the time since the row before.
inline constexpr const char* elapsed = "elapsed";

/// Adds `elapsed` and `log_elapsed`, unless they `yield` to columns of the sheet. A track's first
/// row gets the median, which suits an effect on its emissions.
inline void add_waits(const io::Sheet& sheet, const pugmark::detail::Series& series, double unit,
                      bool yield, Table& derived) {
  Numbers waits(series.time.size(), missing);
  Numbers positive;
  for (std::size_t row = 1; row < waits.size(); ++row) {
    if (series.track[row] == series.track[row - 1])
      waits[row] = (series.time[row] - series.time[row - 1]) / unit;
    if (waits[row] > 0) positive.push_back(waits[row]);
  }
  std::ranges::replace_if(waits, is_missing,
                          positive.empty() ? 1 : pugmark::detail::order_statistic(positive, 0.5));
  if (!yield || !sheet.find(elapsed)) derived.set({elapsed, waits});
  for (double& wait : waits) wait = std::log(wait);
  if (!yield || !sheet.find("log_elapsed")) derived.set({"log_elapsed", std::move(waits)});
}

/// How a table's rows follow each other.
struct Spacing {
  double interval = missing;  ///< unless they are events
  double max_gap = infinity;
};

/// Dates without clock times, or minutes without seconds, repeat in rows that are in order all the
/// same.
inline bool is_coarse(const pugmark::detail::Trails& trails, double commonest) {
  const auto in_order = [](const pugmark::detail::Trail& trail) {
    return std::ranges::is_sorted(trail.fixes, {}, &pugmark::detail::Fix::row);
  };
  return std::ranges::all_of(trails.list, in_order) &&
         (is_missing(commonest) || commonest == seconds_per_day || commonest == 60 ||
          commonest == 1);
}

/// Dives and other rows that have durations of their own are events, however even the waits between
/// them.
inline bool holds_events(const io::Sheet& sheet, const Words& streams) {
  return !sheet.find("inserted") && std::ranges::any_of(streams, [](const std::string& name) {
    const io::detail::ColumnName own{name};
    return own.contains({"duration"}) || own.has_word({"dur"});
  });
}

/// `recipe` has what was `given`, and any model's settings.
inline Spacing spacing_of(const io::Sheet& sheet, const Keys& keys,
                          const pugmark::detail::Trails& trails, const Recipe& given,
                          const Recipe& recipe, const Words& streams, bool continuous) {
  if (continuous && keys.time.empty() && !sheet.find(elapsed))
    throw io::OptionError(
        "a chain in continuous time needs the rows' times; name their column with ", option::time);
  if (keys.time.empty()) return {1, keys.table.has("frame") ? 24 : infinity};
  if (sheet.find("track") && sheet.find("dive") && sheet.find("surface"))
    return {missing, recipe.max_gap.value_or(infinity)};  // dives() has split them
  const pugmark::detail::Cadence cadence{pugmark::detail::waits_of(trails.list)};
  const bool events = holds_events(sheet, streams);
  const bool repeats = cadence.repeated_share >= 0.1;
  const std::string columns = quoted_list(names_of(sheet, keys.time));
  if (repeats && (continuous || (!events && !is_coarse(trails, cadence.commonest))))
    throw io::OptionError(
        sheet.source(), ": ", std::round(100 * cadence.repeated_share),
        "% of the rows repeat another's time in ", columns, "; name the individual with ",
        option::id, ", or keep one kind of row with ", option::where,
        continuous
            ? io::Message{}
            : io::Message{", or to take them in the order of the file, give ", option::time(none)});
  if (continuous) return {missing, recipe.max_gap.value_or(infinity)};
  double interval = events || repeats ? missing : cadence.interval;
  if (recipe.interval && !repeats && (given.interval || !events)) {
    const bool other = std::abs(cadence.commonest / *recipe.interval - 1) > 0.05;
    if (other && given.interval)
      throw io::OptionError("the rows of ", sheet.source(), " are ",
                            duration_text(cadence.commonest),
                            " apart, and without positions they cannot be brought to ",
                            option::interval(duration_text(*given.interval)), "; leave that out");
    interval = other ? cadence.commonest : *recipe.interval;
  }
  if (is_missing(interval) && !repeats && !is_missing(cadence.commonest) &&
      std::ranges::count(streams, "step") > 0)
    throw io::OptionError(sheet.source(), ": the times in ", columns,
                          " are irregular, so the steps have unlike durations; derive them again "
                          "from the positions, with ",
                          option::interval(duration_text(cadence.commonest)),
                          ", or to take them as they are, give ", option::time(none));
  return {interval,
          recipe.max_gap.value_or(is_missing(interval) ? cadence.long_gap : 24 * interval)};
}

/// Outputs name the id and the track as the file does, while its tracks stand as they are.
inline Tracks keyed_tracks(const io::Sheet& sheet, const Keys& keys,
                           const pugmark::detail::Series& series, const Labels& ids, bool split) {
  TrackKeys names{keys.id.size() == 1 ? sheet.names()[keys.id[0]] : (keys.id.empty() ? "" : "id")};
  Table table = sheet.empty_table();
  if (keys.track.size() == 1 && !split && std::ranges::min(keys.table.labels("track").codes) >= 0) {
    names.track = sheet.names()[keys.track[0]];
    table.set({names.track, keys.table.labels("track")});
  }
  table = table.take(series.source);
  if (names.track.empty() && (split || !keys.track.empty()))
    names.track = sheet.find("track") ? "track_part" : "track";
  // Even without keys, a table needs a column to have rows.
  if (!table.has(names.track))
    table.set({names.track.empty() ? "line" : names.track, series.track});
  if (!names.id.empty()) table.set({names.id, ids});
  return Tracks{std::move(table), names};
}

inline Rows rows_of_table(const Filter& kept, const Recipe& given, Recipe recipe,
                          const DataRecord& saved, const Words& streams, bool continuous,
                          Notebook& notebook) {
  const io::Sheet& sheet = kept.sheet;
  if (const auto dives = dives_of_log(sheet);
      dives && !kept.has_condition_on(sheet.index(dives->column)))
    throw io::OptionError(sheet.source(), " mixes dives with other kinds of row; keep them with ",
                          option::where(dives->text()));
  Indices taken;
  for (const std::string& name : streams) {
    if (const auto column = sheet.find(name)) taken.push_back(*column);
  }
  Keys keys{kept,
            {.table = sheet.empty_table(), .taken = taken, .streams = true},
            recipe,
            saved,
            notebook};
  inherit_dates(keys, recipe, saved.recipe, notebook);
  const PrepareOptions dates{.from = time_limit(recipe.from, false, keys.calendar),
                             .until = time_limit(recipe.to, true, keys.calendar)};
  const bool timed = keys.table.has("time");
  if (!timed && (given.interval || dates.from > -infinity || dates.until < infinity))
    throw io::OptionError("an interval or dates need times; name their column with ", option::time);
  Account account;
  pugmark::detail::Trails trails{keys.table, dates, account};
  require_most_rows(sheet, keys, account);
  if (trails.list.empty())
    throw InputError("there is no data: no row is within the dates asked for");
  const Spacing spacing = spacing_of(sheet, keys, trails, given, recipe, streams, continuous);
  pugmark::detail::Series series =
      pugmark::detail::series_of(trails, spacing.interval, spacing.max_gap, account);

  Table derived;
  derived.set({"id", Labels::encode(std::ssize(series.source), [&](Index row) -> auto& {
                 return trails.ids.levels[series.individuals[row]];
               })});
  Tracks tracks = keyed_tracks(sheet, keys, series, derived.labels("id"), account.long_gaps > 0);
  if (keys.calendar) derived.set({"hour", hours_of(series.time)});
  const bool in_hours = timed && (keys.calendar || !recipe.time_unit.empty());
  if (!keys.time.empty() && is_missing(spacing.interval))
    add_waits(sheet, series, in_hours ? 3600 : 1, !continuous, derived);
  Rows rows{sheet,
            {.recipe = std::move(recipe), .found_id = keys.found_id, .clock = keys.clock},
            keys.id,
            keys.time,
            {},
            std::move(tracks),
            std::move(derived),
            std::move(series.source),
            series.inserted,
            series.inserted};
  if (const auto marked = sheet.find("inserted"); marked && sheet.find("track")) {
    const Numbers flags = io::numbers(sheet, *marked);
    for (std::size_t row = 0; row < rows.source.size(); ++row)
      rows.inserted[row] = rows.padded[row] || flags[rows.source[row]] == 1;
  }
  rows.setting = setting_of(rows, keys.calendar ? std::move(series.time) : Numbers{},
                            timed ? spacing.interval : missing);
  rows.setting.elapsed_in_hours = in_hours;
  if (account.kept < account.rows_read || account.inserted + account.long_gaps > 0)
    rows.record.notes = account.lines();
  rows.record.notes.push_back(concatenate(
      "Took ", counted(rows.tracks.rows(), "row"),
      keys.time.empty()
          ? " in file order"
          : (rows.setting.interval > 0 ? ", " + duration_text(spacing.interval) + " apart"
                                       : " in order of time"),
      ", as ", counted(std::ssize(rows.tracks.tracks()), "track"), " of ",
      counted(std::ssize(rows.tracks.individuals()), "individual"), "."));
  for (const std::string& line : rows.record.notes) notebook.fact(Note::Kind::rows, line);
  if (is_missing(spacing.interval) && account.long_gaps > 0 && spacing.max_gap < infinity)
    notebook.add({Note::Kind::rows, Note::Severity::hint,
                  io::Message{"The rows are events, and a gap is long from ",
                              option::max_gap(duration_text(std::round(spacing.max_gap))), "."}});
  return rows;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
