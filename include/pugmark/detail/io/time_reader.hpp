#pragma once

#include <pugmark/detail/io/column_kinds.hpp>
#include <pugmark/io/message.hpp>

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
  std::optional<DateOrder> order{};  ///< how the dates were read, unless they open with the year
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

  Times read(std::optional<DateOrder> order, std::optional<DateOrder> likely) {
    if (columns_.size() == 1 && sheet_->is_timestamps(columns_[0]))
      return {numbers(*sheet_, columns_[0])};
    Times times = columns_.size() <= 2 && is_numeric() ? from_numbers() : from_text(order, likely);
    Index unreadable = 0;
    Index first = 0;
    for (Index row = sheet_->rows() - 1; row >= 0; --row) {
      if (!is_missing(times.seconds[row]) || absent(row)) continue;
      ++unreadable;
      first = row;
    }
    if (unreadable == 0) return times;
    const std::string where =
        concatenate(sheet_->place(first), ", '", text(first).substr(0, 80), "'");
    // More than the odd slip suggests a second format, whose readable cells would be misread.
    if (100 * unreadable > sheet_->rows()) {
      throw OptionError(
          sheet_->source(), ", ", where, " is not a time written like the others in column '",
          sheet_->names()[columns_[0]], "' (", unreadable, " of ", sheet_->rows(),
          " rows are not); write them as 2021-03-04 05:06:07, or name the columns with ",
          option::time);
    }
    times.note = concatenate("Took as missing ", counted(unreadable, "unreadable time"), ", from ",
                             where, ".");
    return times;
  }

 private:
  [[nodiscard]] bool absent(Index row) const {
    return std::ranges::any_of(columns_, [&](Index column) {
      return sheet_->is_typed(column) ? is_missing(sheet_->value(row, column))
                                      : spells_missing(sheet_->cell(row, column));
    });
  }

  std::string_view text(Index row) {
    if (columns_.size() == 1 && !sheet_->is_typed(columns_[0]))
      return sheet_->cell(row, columns_[0]);
    joined_.clear();
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      const std::string whole = sheet_->text(row, columns_[k]);
      std::string_view cell = whole;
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
    if (!holds_numbers(*sheet_, columns_[0])) return false;
    Index row = 0;
    while (row + 1 < sheet_->rows() && absent(row)) ++row;
    const std::string cell = sheet_->text(row, columns_[0]);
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
        const std::string clock = sheet_->text(row, columns_[1]);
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

  Times from_text(std::optional<DateOrder> order, std::optional<DateOrder> likely) {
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
    const int chosen = order && !full_years ? static_cast<int>(*order) : choose(readings, likely);
    Times times{std::move(readings[chosen])};
    if (!full_years && columns_.size() <= 2) times.order = static_cast<DateOrder>(chosen);
    return times;
  }

  static double span(const Numbers& times) {
    const auto [first, last] = ends_of(times);
    return last - first;
  }

  /// The order that reads the most. Two-digit years seldom come first, so that reading is set
  /// aside where it would scatter the dates over many more years.
  int choose(const std::array<Numbers, 3>& readings, std::optional<DateOrder> likely) {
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

  const Sheet* sheet_;
  std::vector<Index> columns_;
  std::string joined_;
};

}  // namespace detail

}  // namespace pugmark::io
