#pragma once

#include <pugmark/detail/io/numeric_times.hpp>
#include <pugmark/detail/io/time_format.hpp>
#include <pugmark/detail/io/to_utc.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

// A sheet's times, from the columns of a date and those of a clock, in one format throughout.

namespace pugmark::io::detail {

/// Whether a cell is what a spreadsheet leaves of a time that it shows as mm:ss.0.
inline bool is_damaged_time(std::string_view cell) {
  return cell.size() == 7 && cell[2] == ':' && cell[5] == '.' && is_digit(cell[6]);
}

/// Whether a cell is a date such as 20210304, and not a count.
inline bool is_compact_date(const std::string& cell) {
  const auto moment =
      cell.starts_with("19") || cell.starts_with("20") ? Moment::parse(cell) : std::nullopt;
  return moment && !is_missing(moment->time(DateOrder::ymd));
}

class TimeReader {
 public:
  TimeReader(const Sheet& sheet, std::vector<Index> columns, TimeOptions options)
      : sheet_(&sheet), columns_(std::move(columns)), options_(std::move(options)) {
    if (columns_.empty() || columns_.size() > 6) {
      throw InputError(
          "a time takes one column, a date and a clock time, or up to six from year to second");
    }
    for (const Index column : columns_) sheet.require_throughout(column);
  }

  Times read(std::optional<DateOrder> order) {
    if (columns_.size() == 1 && sheet_->is_timestamps(columns_[0]))
      return {.seconds = numbers(*sheet_, columns_[0]), .clock = "UTC"};
    zones_.assign(sheet_->rows(), no_zone);
    Times times = options_.format.empty() ? from_parts(order) : from_format();
    count_unreadable(times);
    if (times.calendar && times.clock.empty())
      convert_to_utc(*sheet_, columns_.back(), zones_, options_.zone, times);
    return times;
  }

 private:
  [[nodiscard]] bool absent(Index row) const {
    return std::ranges::any_of(columns_, [&](Index column) {
      const std::string cell = sheet_->text(row, column);
      return spells_missing(cell) || (column == columns_[0] && plain_number(cell) == 0);
    });
  }

  [[nodiscard]] std::string text(Index row, std::size_t columns, char between) const {
    std::string joined = sheet_->text(row, columns_[0]);
    for (std::size_t k = 1; k < columns; ++k) joined += between + sheet_->text(row, columns_[k]);
    return joined;
  }

  Times from_format() {
    TimeFormat format{options_.format};
    Times times{Numbers(sheet_->rows()), format.has_date()};
    for (Index row = 0; row < sheet_->rows(); ++row)
      times.seconds[row] = format(text(row, columns_.size(), ' '), zones_[row]);
    return times;
  }

  /// How many of the columns give the date: one, a year and its day, or a year, month and day.
  [[nodiscard]] std::size_t date_columns() const {
    const auto within = [&](std::size_t k, double low, double high) {
      return mostly(*sheet_, columns_[k], [=](const std::string& cell) {
        const double value = plain_number(cell).value_or(missing);
        return value >= low && value <= high;
      });
    };
    const TimeName first{sheet_->names()[columns_[0]]};
    if (columns_.size() == 1 || first.is_part(2) || first.is_day_of_year() ||
        !(within(0, 1900, 2100) || within(0, 0, 99)))
      return 1;
    const bool of_year = columns_.size() == 2 || within(1, 13, 367) ||
                         TimeName{sheet_->names()[columns_[1]]}.is_day_of_year();
    return of_year ? 2 : 3;
  }

  Times from_parts(std::optional<DateOrder> order) {
    const std::size_t dated = date_columns();
    const std::span clock = std::span{columns_}.subspan(dated);
    if (clock.size() > 3)
      throw InputError("a clock time takes at most three columns, after the date's");
    const auto values = first_values(*sheet_, columns_[0]);
    Times times;
    if (dated == 2) {
      times.seconds = days_of_year(*sheet_, columns_[0], columns_[1]);
    } else if (dated == 1 && mostly(values, spells_number) && !mostly(values, is_compact_date)) {
      times = counted_times(*sheet_, columns_[0], options_.unit, !clock.empty());
      if (!clock.empty() && times.unitless) std::ranges::fill(times.seconds, missing);
    } else if (columns_.size() == 1 &&
               mostly(values, [](auto& cell) { return clock_time(cell); })) {
      times = {Numbers(sheet_->rows()), false};
      add_clock(columns_, times.seconds);
    } else {
      times = from_text(dated, dated == 3 ? DateOrder::ymd : order);
    }
    if (!clock.empty()) add_clock(clock, times.seconds);
    return times;
  }

  void add_clock(std::span<const Index> columns, Numbers& times) {
    if (columns.size() > 1 || holds_numbers(*sheet_, columns[0])) {
      const Numbers clock = columns.size() > 1 ? clock_of_parts(*sheet_, columns)
                                               : numeric_clock(*sheet_, columns[0]);
      std::ranges::transform(times, clock, times.begin(), std::plus{});
      return;
    }
    each_row(*sheet_, [&](Index row, std::string& room) {
      const std::string_view cell = sheet_->text(row, columns[0], room);
      const auto moment = is_damaged_time(cell) ? std::nullopt : Moment::parse_clock(cell);
      times[row] += moment ? moment->clock() : missing;
      if (moment && moment->zone() != no_zone) zones_[row] = moment->zone();
      return true;
    });
  }

  /// The times in the first columns, or only their midnights if other columns have the clock.
  Times from_text(std::size_t dated, std::optional<DateOrder> order) {
    const auto read = [&](DateOrder as) {
      Numbers times(sheet_->rows());
      each_row(*sheet_, [&](Index row, std::string& room) {
        const auto moment = dated == 1 ? Moment::parse(sheet_->text(row, columns_[0], room))
                                       : Moment::parse(text(row, dated, '-'));
        times[row] = !moment ? missing
                             : (dated == columns_.size() ? moment->time(as) : moment->midnight(as));
        if (moment && dated == columns_.size()) zones_[row] = moment->zone();
        return true;
      });
      return times;
    };
    const bool full_years = mostly(*sheet_, columns_[0], [](const std::string& cell) {
      const auto moment = Moment::parse(cell);
      return moment && moment->opens_with_full_year();
    });
    if (full_years || dated == 3) return {read(DateOrder::ymd)};
    if (order) return {.seconds = read(*order), .order = order};
    std::array readings{read(DateOrder::ymd), read(DateOrder::dmy), read(DateOrder::mdy)};
    const int chosen = choose(readings);
    return {.seconds = std::move(readings[chosen]), .order = static_cast<DateOrder>(chosen)};
  }

  static double span(const Numbers& times) {
    const auto [first, last] = ends_of(times);
    return last - first;
  }

  /// The order that reads the most. Two-digit years seldom come first, so that reading is set
  /// aside where it would scatter the dates over many more years.
  [[nodiscard]] int choose(const std::array<Numbers, 3>& readings) const {
    const std::optional<DateOrder> likely = options_.likely;
    std::array<Index, 3> failures{};
    for (int k = 0; k < 3; ++k) failures[k] = std::ranges::count_if(readings[k], is_missing);
    const Index fewest = std::ranges::min(failures);
    if (likely && 100 * (failures[static_cast<int>(*likely)] - fewest) <= sheet_->rows())
      return static_cast<int>(*likely);
    const int best = failures[1] == fewest ? 1 : (failures[2] == fewest ? 2 : 0);
    for (const int rival : {2, 0}) {
      if (rival == best || failures[rival] > fewest ||
          (rival == 0 && span(readings[0]) > 3 * span(readings[best])))
        continue;
      const auto same = [](double a, double b) { return a == b || is_missing(a + b); };
      const Index row =
          std::ranges::mismatch(readings[best], readings[rival], same).in1 - readings[best].begin();
      if (row == sheet_->rows()) continue;
      const auto advice = [&](int k) {
        return Message{option::date_order(date_order_names[k]), " for ",
                       timestamp_text(readings[k][row]).substr(0, 10)};
      };
      throw OptionError(sheet_->quote(row, columns_[0]),
                        " reads two ways, as do all its dates; give ", advice(best), ", or ",
                        advice(rival));
    }
    return best;
  }

  void count_unreadable(Times& times) const {
    Index unreadable = 0;
    Index first = 0;
    for (Index row = sheet_->rows() - 1; row >= 0; --row) {
      if (!is_missing(times.seconds[row]) || absent(row)) continue;
      ++unreadable;
      first = row;
    }
    if (unreadable == 0) return;
    const std::string where = concatenate(sheet_->place(first), ", '",
                                          text(first, columns_.size(), ' ').substr(0, 80), "'");
    // More than the odd slip suggests a second format, whose readable cells would be misread.
    if (100 * unreadable <= sheet_->rows()) {
      times.note = concatenate("Took as missing ", counted(unreadable, "unreadable time"),
                               ", from ", where, ".");
      return;
    }
    const std::string& name = sheet_->names()[columns_[0]];
    if (options_.format.empty() && is_damaged_time(sheet_->text(first, columns_.back())))
      throw OptionError(
          sheet_->source(), ", ", where,
          ": only minutes and seconds are left of this time, as when a "
          "spreadsheet has saved the file; export it again, or if they are all of it, give ",
          option::time_format("%M:%S"));
    throw OptionError(
        sheet_->source(), ", ", where, " in column '", name, "' is not a time ",
        options_.format.empty() ? Message{"in a known spelling, or is unlike the others"}
                                : Message{"in ", option::time_format(options_.format)},
        " (", unreadable, " of ", sheet_->rows(),
        " rows are not); write them as 2021-03-04 05:06:07, give their ", option::time_format,
        ", such as '%d.%m.%Y %H:%M', or name other columns with ", option::time, ". With ",
        option::time("none"), " the rows are taken as regular and in order");
  }

  const Sheet* sheet_;
  std::vector<Index> columns_;
  TimeOptions options_;
  std::vector<ZoneMark> zones_;  // by row
};

}  // namespace pugmark::io::detail
