#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/detail/study/columns.hpp>
#include <pugmark/detail/study/fixes.hpp>
#include <pugmark/study/data.hpp>

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Data in the making: a sheet's rows as tracks, onto which the columns that a model reads are
/// loaded.
struct Rows {
  io::Sheet sheet;    ///< the rows that the conditions keep
  DataRecord record;  ///< with the user's recipe, completed from a model's and from the sheet
  Indices id;         ///< the sheet's columns of individuals
  Indices time;       ///< and of times
  Indices position;   ///< and of the fixes that were prepared
  Tracks tracks;
  Table derived;             ///< the columns that were worked out, such as `step` and `hour`
  RowList source;            ///< each row's row of the sheet; a padded row has the one before it
  std::vector<bool> padded;  ///< the rows that the sheet lacks
  std::vector<bool> inserted{};  ///< those, and the ones that it marks as inserted
  RowList track_rows{};          ///< this and the rest are as in Data
  std::vector<bool> stalled{};
  Setting setting{};
  Draws draws{};

  /// The rows of the sheet that fall in each row's step, if that can be several.
  [[nodiscard]] std::span<const std::array<std::int32_t, 2>> members() const {
    if (!draws.located) return {};
    return draws.located->members;
  }

  /// Whether a name stands for a column that was worked out, and not for one of the sheet's.
  [[nodiscard]] bool is_derived(std::string_view name) const {
    return derived.has(name) && std::ranges::count(record.own, name) == 0;
  }
  [[nodiscard]] bool has_column(std::string_view name) const {
    return is_derived(name) || sheet.find(name);
  }

  /// The sheet's column of a derived one's name, unless that is what it was derived from.
  [[nodiscard]] std::optional<Index> namesake(std::string_view name) const {
    const auto own = derived.has(name) ? sheet.find(name) : std::nullopt;
    const auto among = [&](const Indices& columns) {
      return std::ranges::count(columns, *own) > 0;
    };
    return !own || among(id) || among(position) || (among(time) && name != "hour") ? std::nullopt
                                                                                   : own;
  }

  /// Whether a column is the text of the rows' times, and so as a number their hour of the day.
  [[nodiscard]] bool is_clock(Index column) const {
    return !time.empty() && column == time.back() && derived.has("hour") && !record.clock.empty() &&
           (time.size() == 1 || !io::detail::holds_numbers(sheet, column));
  }

  /// A column on the rows of the tracks, missing in those that the sheet lacks.
  [[nodiscard]] Column read(const std::string& name, bool as_labels) const {
    if (is_derived(name)) {
      if (as_labels) return {name, derived.labels(name)};
      return {name, derived.numbers(name == "time" ? "hour" : name)};
    }
    const Index column = sheet.index(name);
    if (!as_labels && is_clock(column)) return {name, derived.numbers("hour")};
    Table whole;
    whole.set(as_labels ? Column{name, sheet.labels(column)}
                        : Column{name, io::detail::numbers_or_hours(sheet, column)});
    RowList first_values = source;
    for (const auto& [member, row] : members() | std::views::reverse) {
      if (whole.columns()[0].has_value(member)) first_values[row] = member;
    }
    Column taken = whole.take(first_values).extract(name);
    taken.erase([&](Index row) { return padded[row]; });
    return taken;
  }
  [[nodiscard]] Numbers numbers(const std::string& name) const {
    return std::get<Numbers>(read(name, false).values);
  }

  [[nodiscard]] Data finish(Notes notes) && {
    record.source = sheet.source();
    record.rows = tracks.rows();
    Imputations all = draws.located ? imputations() : Imputations{};
    return {all.count > 0 ? all.draw(0) : std::move(tracks),
            std::move(track_rows),
            std::move(stalled),
            std::move(setting),
            std::move(record),
            std::move(notes),
            std::move(all)};
  }

 private:
  /// The tracks as they are loaded, with what depends on the positions replaced in each.
  [[nodiscard]] Imputations imputations() const {
    Words names{"step", "angle"};
    for (const char* name : {"x", "y", "goal"}) {
      if (tracks.table().has(name) && is_derived(name)) names.emplace_back(name);
    }
    return {draws.located->draws(), [names, columns = draws.columns,
                                     all = std::make_shared<const Tracks>(tracks)](int number) {
              const Tracks drawn = columns(number, names.size() > 2);
              Tracks own = *all;
              for (const std::string& name : names) own.set(drawn.table().column(name));
              return own;
            }};
  }
};

/// Whether a column of numbers is an hour of the day on some clock, which a row that is inserted
/// must advance and not repeat. `source` and `padded` are as in Rows.
inline bool follows_clock(const io::Sheet& sheet, Index column, const RowList& source,
                          const std::vector<bool>& padded, double interval) {
  const double hours = interval / 3600;
  if (!(hours < 24)) return false;
  const auto value = [&](std::size_t row) {
    return io::plain_number(sheet.text(source[row], column)).value_or(missing);
  };
  Index pairs = 0;
  Index advancing = 0;
  for (std::size_t row = 1; row < source.size() && pairs < 200; ++row) {
    if (padded[row] || padded[row - 1]) continue;
    ++pairs;
    const double now = value(row);
    advancing += now >= 0 && now <= 24 &&
                         std::abs(std::remainder(now - value(row - 1) - hours, 24)) < hours / 4
                     ? 1
                     : 0;
  }
  return advancing >= 3 && 10 * advancing >= 6 * pairs;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
