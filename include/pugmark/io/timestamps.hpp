#pragma once

#include <pugmark/io/moment.hpp>
#include <pugmark/io/numbers.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

// A sheet's times, from one, two, or three to six columns, in one format throughout.

namespace pugmark::io {

struct Times {
  Numbers seconds;       ///< since 1970, in UTC where an offset was written
  bool calendar = true;  ///< if not, they were plain numbers, taken as seconds from any start
  std::string note{};    ///< about unreadable cells, which are missing
};

namespace detail {

class TimeReader {
 public:
  TimeReader(const Sheet& sheet, std::vector<Index> columns)
      : sheet_(&sheet), columns_(std::move(columns)) {
    if (columns_.empty() || columns_.size() > 6) {
      throw InputError(
          "a time takes one column, a date and a clock time, or up to six from year to second");
    }
  }

  Times read(std::optional<DateOrder> order) {
    Times times = columns_.size() <= 2 && is_numeric() ? from_numbers() : Times{from_text(order)};
    Index unreadable = 0;
    Index first = 0;
    for (Index row = sheet_->rows() - 1; row >= 0; --row) {
      if (!is_missing(times.seconds[row]) || absent(row)) continue;
      ++unreadable;
      first = row;
    }
    if (unreadable == 0) return times;
    const std::string where =
        concatenate("line ", sheet_->line(first), ", '", text(first).substr(0, 80), "'");
    // More than the odd slip suggests a second format, whose readable cells would be misread.
    if (100 * unreadable > sheet_->rows()) {
      throw InputError(
          sheet_->source(), ", ", where, " is not a time written like the others in column '",
          sheet_->names()[columns_[0]], "' (", unreadable, " of ", sheet_->rows(),
          " rows are not); write them as 2021-03-04 05:06:07, or name the columns with --time");
    }
    times.note = concatenate("Took as missing ", counted(unreadable, "unreadable time"), ", from ",
                             where, ".");
    return times;
  }

 private:
  [[nodiscard]] bool absent(Index row) const {
    return std::ranges::any_of(
        columns_, [&](Index column) { return spells_missing(sheet_->cell(row, column)); });
  }

  std::string_view text(Index row) {
    if (columns_.size() == 1) return sheet_->cell(row, columns_[0]);
    joined_.clear();
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      std::string_view cell = sheet_->cell(row, columns_[k]);
      // Spreadsheets add a midnight to a column of dates.
      for (const std::string_view midnight : {" 00:00:00", " 0:00:00", " 00:00", " 0:00"}) {
        if (k == 0 && cell.ends_with(midnight)) cell.remove_suffix(midnight.size());
      }
      if (k > 0) joined_ += columns_.size() == 2 || k == 3 ? ' ' : (k < 3 ? '-' : ':');
      joined_ += cell;
    }
    if (columns_.size() == 4 && joined_.find(':') == std::string::npos) joined_ += ":00";
    return joined_;
  }

  /// Whether the first column holds numbers other than dates such as 20210304.
  bool is_numeric() {
    if (!mostly_numbers(*sheet_, columns_[0])) return false;
    Index row = 0;
    while (row + 1 < sheet_->rows() && absent(row)) ++row;
    const std::string_view cell = sheet_->cell(row, columns_[0]);
    const auto moment = Moment::parse(cell);
    return !moment || is_missing(moment->time(DateOrder::ymd)) ||
           !(cell.starts_with("19") || cell.starts_with("20"));
  }

  /// Spreadsheet serials for 1970 to 2099, seconds or milliseconds since 1970, or any other count.
  Times from_numbers() {
    Times times{numbers(*sheet_, columns_[0])};
    const auto within = [&](double low, double high) {
      return std::ranges::none_of(times.seconds,
                                  [=](double value) { return value < low || value > high; });
    };
    const bool serial = within(25569, 73050);
    const bool milliseconds = within(1e11, 1e13);
    times.calendar = serial || milliseconds || within(1e8, 1e10);
    for (Index row = 0; double& time : times.seconds) {
      if (columns_.size() == 2) {
        const std::string_view clock = sheet_->cell(row, columns_[1]);
        const double fraction = number(clock, '.').value_or(number(clock, ',').value_or(missing));
        time += serial ? (fraction >= 0 && fraction < 1 ? fraction
                                                        : clock_time(clock).value_or(missing) / 24)
                       : missing;
      }
      time =
          serial ? std::round((time - 25569) * seconds_per_day) : time / (milliseconds ? 1000 : 1);
      ++row;
    }
    return times;
  }

  Numbers from_text(std::optional<DateOrder> order) {
    if (columns_.size() > 2) order = DateOrder::ymd;
    std::array<Numbers, 3> readings;
    readings.fill(Numbers(sheet_->rows(), missing));
    bool full_years = false;
    for (Index row = 0; row < sheet_->rows(); ++row) {
      const auto moment = absent(row) ? std::nullopt : Moment::parse(text(row));
      if (!moment || (columns_.size() == 2 && !moment->has_clock())) continue;
      full_years = full_years || moment->opens_with_full_year();
      for (int k = 0; k < 3; ++k) readings[k][row] = moment->time(static_cast<DateOrder>(k));
    }
    return std::move(readings[order && !full_years ? static_cast<int>(*order) : choose(readings)]);
  }

  static double span(const Numbers& times) {
    double low = infinity;
    double high = -infinity;
    for (const double time : times) {
      low = std::min(low, time);
      high = std::max(high, time);
    }
    return high - low;
  }

  /// The order that reads the most. Two-digit years seldom come first, so that reading is set
  /// aside where it would scatter the dates over many more years.
  int choose(const std::array<Numbers, 3>& readings) {
    std::array<Index, 3> failures{};
    for (int k = 0; k < 3; ++k) failures[k] = std::ranges::count_if(readings[k], is_missing);
    const Index fewest = std::ranges::min(failures);
    const int best = failures[1] == fewest ? 1 : (failures[2] == fewest ? 2 : 0);
    for (const int rival : {2, 0}) {
      if (rival == best || failures[rival] > fewest ||
          (rival == 0 && span(readings[0]) > 3 * span(readings[best])))
        continue;
      const auto same = [](double a, double b) { return a == b || is_missing(a + b); };
      const Index row =
          std::ranges::mismatch(readings[best], readings[rival], same).in1 - readings[best].begin();
      if (row == sheet_->rows()) continue;
      constexpr std::array names{"ymd", "dmy", "mdy"};
      const auto option = [&](int k) {
        return concatenate("--date-order ", names[k], " for ",
                           timestamp_text(readings[k][row]).substr(0, 10));
      };
      throw sheet_->error_at(row, columns_[0],
                             concatenate("reads two ways, as do all its dates; give ", option(best),
                                         ", or ", option(rival)));
    }
    return best;
  }

  const Sheet* sheet_;
  std::vector<Index> columns_;
  std::string joined_;
};

}  // namespace detail

inline Times read_times(const Sheet& sheet, std::vector<Index> columns,
                        std::optional<DateOrder> order = {}) {
  return detail::TimeReader{sheet, std::move(columns)}.read(order);
}

inline bool holds_dates(const Sheet& sheet, Index column) {
  return mostly(sheet, column,
                [](std::string_view cell) { return !plain_number(cell) && Moment::parse(cell); });
}

inline bool holds_clock_times(const Sheet& sheet, Index column) {
  return mostly(sheet, column, [](std::string_view cell) { return clock_time(cell).has_value(); });
}

/// A column as numbers, in which a clock time or a timestamp is its hour of the day.
inline Numbers numbers_or_hours(const Sheet& sheet, Index column) {
  if (!holds_dates(sheet, column)) return numbers(sheet, column);
  Numbers hours(sheet.rows(), missing);
  for (Index row = 0; row < sheet.rows(); ++row) {
    if (spells_missing(sheet.cell(row, column))) continue;
    const auto moment = Moment::parse(sheet.cell(row, column));
    for (const DateOrder order :
         {DateOrder::ymd, DateOrder::dmy, DateOrder::mdy}) {  // any gives the same hour
      if (moment && is_missing(hours[row])) hours[row] = hour_of_day(moment->time(order));
    }
    if (is_missing(hours[row]))
      throw sheet.error_at(row, column, "is not a date and time; correct it, or leave it empty");
  }
  return hours;
}

/// Such as 1h, 90 min, 0.5d or 30s, in seconds.
inline double parse_duration(std::string_view text) {
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::string_view unit = trimmed(text.substr(end));
  const auto value = plain_number(trimmed(text.substr(0, end)));
  for (const auto& [name, seconds] : {std::pair<std::string_view, double>{"seconds", 1},
                                      {"secs", 1},
                                      {"minutes", 60},
                                      {"mins", 60},
                                      {"hours", 3600},
                                      {"hrs", 3600},
                                      {"days", seconds_per_day},
                                      {"weeks", 7 * seconds_per_day}}) {
    if (value && *value > 0 && !unit.empty() && same_letters(unit, name.substr(0, unit.size())))
      return *value * seconds;
  }
  throw InputError(
      "'", text,
      "' is not a duration; give a positive number with its unit, such as 30s, 5min, 1h or 2d");
}

}  // namespace pugmark::io
