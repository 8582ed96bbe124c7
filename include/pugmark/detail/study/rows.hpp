#pragma once

#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/study/data.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Data in the making: a sheet's rows as tracks, onto which the columns that a model reads are
/// loaded.
struct Rows {
  io::Sheet sheet;                     ///< the rows that the conditions keep
  Recipe recipe;                       ///< the user's, completed from a model's and from the sheet
  std::string id;                      ///< the sheet's column of individuals, if it has one
  std::optional<PreparedFixes> fixes;  ///< unless the tracks are the sheet's own rows
  Tracks tracks;
  Numbers inserted{};    ///< 1 in the rows of the tracks that no fix gave
  RowList track_rows{};  ///< this and the rest are as in Data
  std::vector<bool> stalled{};
  Setting setting{};

  [[nodiscard]] bool is_inserted(Index row) const { return inserted[row] == 1; }

  /// Whether preparation made a column, which then hides any of that name in the sheet.
  [[nodiscard]] bool is_derived(std::string_view name) const {
    return fixes && fixes->tracks.table().has(name);
  }
  [[nodiscard]] bool has_column(std::string_view name) const {
    return is_derived(name) || sheet.find(name);
  }

  /// A column on the rows of the tracks, missing in those that preparation inserted. As numbers, a
  /// time is its hour of the day.
  [[nodiscard]] Column read(const std::string& name, bool as_labels) const {
    if (fixes && is_derived(name)) {
      const Table& table = fixes->tracks.table();
      if (as_labels) return {name, table.labels(name)};
      return {name, table.numbers(name == "time" ? "hour" : name)};
    }
    const Index column = sheet.index(name == "id" && !sheet.find(name) && !id.empty() ? id : name);
    if (fixes && !as_labels && !fixes->time.empty() && fixes->time.size() <= 2 &&
        column == fixes->time.back())
      return {name, fixes->tracks.table().numbers("hour")};
    Column own = as_labels ? Column{name, sheet.labels(column)}
                           : Column{name, io::detail::numbers_or_hours(sheet, column)};
    if (!fixes) return own;
    Table whole;
    whole.set(std::move(own));
    Column taken = whole.take(fixes->source).column(name);
    taken.erase([&](Index row) { return is_inserted(row); });
    return taken;
  }
  [[nodiscard]] Numbers numbers(const std::string& name) const {
    return std::get<Numbers>(read(name, false).values);
  }

  [[nodiscard]] Data finish(Notes notes) && {
    DataRecord record{.recipe = std::move(recipe),
                      .source = sheet.source(),
                      .rows = tracks.rows(),
                      .prepared = fixes.has_value(),
                      .reprepared = fixes && sheet.find("inserted"),
                      .notes = fixes ? fixes->lines : Words{}};
    return {std::move(tracks),  std::move(track_rows), std::move(stalled),
            std::move(setting), std::move(record),     std::move(notes)};
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
