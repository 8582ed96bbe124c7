#pragma once

#include <pugmark/detail/io/time_reader.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

// Finding the columns that could hold the time of a sheet's rows.

namespace pugmark::io::detail {

struct TimeColumns {
  std::vector<Index> columns;
  /// Such as `hour` alone, or a date of capture: it is the time only if it orders the rows.
  bool tentative = false;
  int doubt = 0;       ///< from the names: none for a plain one in UTC
  Index distinct = 0;  ///< values among the first rows
};

class TimeFinder {
 public:
  /// The `taken` columns have other roles.
  TimeFinder(const Sheet& sheet, const std::vector<Index>& taken) : sheet_(&sheet) {
    for (Index column = 0; const std::string& name : sheet.names()) {
      names_.emplace_back(name);
      kinds_.push_back(std::ranges::count(taken, column) > 0 ? Kind::other : kind_of(column));
      ++column;
    }
  }

  /// The best reading, then any that are as good. A column that is named as the time is proposed
  /// even if it cannot be read, so that reading it says why.
  std::vector<TimeColumns> find() {
    for (Index column = 0; column < std::ssize(kinds_); ++column) propose_from(column);
    for (Index year = 0; year < std::ssize(kinds_); ++year) {
      if (kinds_[year] == Kind::number && names_[year].is_part(0)) propose_from_year(year);
    }
    if (found_.empty()) return {};
    const Index most = std::ranges::max(found_, {}, &TimeColumns::distinct).distinct;
    for (TimeColumns& one : found_) one.doubt += 2 * one.distinct < most ? coarse : 0;
    std::ranges::stable_sort(found_, {}, [](const TimeColumns& one) {
      return std::tuple{one.doubt, -one.distinct, one.columns.size()};
    });
    const TimeColumns best = found_.front();
    std::erase_if(found_, [&](const TimeColumns& one) {
      return one.doubt > best.doubt + unnamed || one.distinct < best.distinct;
    });
    refuse_rivals();
    return found_;
  }

 private:
  enum class Kind : std::uint8_t {
    other,
    number,
    date,
    moment,
    clock,
    clock_with_date,
    unreadable
  };

  // Reasons for doubt, each outweighing all before it.
  static constexpr int unnamed = 1;
  static constexpr int not_utc = 2;
  static constexpr int local = 4;
  static constexpr int no_calendar = 8;
  static constexpr int foreign = 16;
  static constexpr int no_clock = 32;
  static constexpr int coarse = 64;

  [[nodiscard]] Kind kind_of(Index column) const {
    const auto values = first_values(*sheet_, column);
    const TimeName& name = names_[column];
    if (values.empty()) return Kind::other;
    if (mostly(values, spells_number) && !(name.is_plain() && mostly(values, is_compact_date)))
      return mostly(values, has_digit) ? Kind::number : Kind::other;
    // 10.30.05 would also be a date.
    const auto dotted = [](const std::string& cell) {
      return cell.size() <= 8 && Moment::parse_clock(cell);
    };
    if (name.contains({"time", "zeit"}) && !name.says_date() && std::ranges::all_of(values, dotted))
      return Kind::clock;
    const auto moments = [&](auto holds) {
      return std::ranges::count_if(values, [&](const std::string& cell) {
        const auto moment = Moment::parse(cell);
        return moment && holds(*moment);
      });
    };
    if (2 * moments([](const Moment&) { return true; }) > std::ssize(values)) {
      // Spreadsheets give a clock time the first day of their calendar.
      const auto dateless = moments([](const Moment& one) {
        return one.midnight(DateOrder::ymd) <= -65 * 365 * seconds_per_day ||
               one.midnight(DateOrder::ymd) == 0;
      });
      if (dateless == std::ssize(values) && !name.says_date()) return Kind::clock_with_date;
      return moments([](const Moment& one) { return !one.is_midnight(); }) > 0 ? Kind::moment
                                                                               : Kind::date;
    }
    if (mostly(values,
               [](auto& cell) { return !is_damaged_time(cell) && Moment::parse_clock(cell); }))
      return Kind::clock;
    const auto like_time = [&](const std::string& cell) {
      if (name.is_plain()) return has_digit(cell);
      const bool has_clock =
          std::ranges::count(cell, ':') == 1 || std::ranges::count(cell, ':') == 2;
      return std::ranges::count_if(cell, is_digit) >= 8 &&
             (name.contains({"time", "date"}) ||
              (has_clock && cell.size() < 40 && !seldom_changes(values)));
    };
    return mostly(values, like_time) ? Kind::unreadable : Kind::other;
  }

  [[nodiscard]] int doubt_of(Index column) const {
    const TimeName& name = names_[column];
    const bool named = name.is_plain() || name.is_part(0) || name.is_part(3);
    return (named ? 0 : unnamed) + (name.is_utc() ? 0 : not_utc) + (name.is_local() ? local : 0) +
           (name.is_foreign() ? foreign : 0);
  }

  void propose(std::vector<Index> columns, int doubt, bool tentative = false) {
    std::set<std::string> seen;
    for (Index row = 0; row < std::min<Index>(sheet_->rows(), 500); ++row) {
      std::string cells;
      for (const Index column : columns) cells += sheet_->text(row, column) + ' ';
      seen.insert(cells);
    }
    doubt += doubt_of(columns.front());
    tentative = tentative || names_[columns.front()].is_foreign();
    found_.push_back({std::move(columns), tentative, doubt, std::ssize(seen)});
  }

  /// As a date that belongs to an individual does.
  static bool seldom_changes(const std::vector<std::string>& values) {
    return std::set(values.begin(), values.end()).size() <= 1 + values.size() / 30;
  }

  /// Whether a column's clock times all carry one date, as R gives them that of the day it read
  /// them.
  [[nodiscard]] bool has_one_date(Index column) const {
    if (kinds_[column] != Kind::moment || names_[column].says_date()) return false;
    const auto values = first_values(*sheet_, column, 500);
    return std::ranges::all_of(
        values, [&](const std::string& cell) { return cell.starts_with(values[0].substr(0, 10)); });
  }

  /// Whether numbers have the size of Unix time, and go on by a whole interval. Serial numbers go
  /// on by 1.
  [[nodiscard]] bool ticks_like_unix_time(Index column) const {
    const auto values = first_values(*sheet_, column);
    Index ticks = 0;
    for (std::size_t k = 1; k < values.size(); ++k) {
      const double now = plain_number(values[k]).value_or(0);
      const double wait = std::abs(now - plain_number(values[k - 1]).value_or(0));
      ticks += now > 6e8 && now < 2.5e9 && wait > 0 && std::fmod(wait, 30) == 0 ? 1 : 0;
    }
    return 2 * ticks > std::ssize(values);
  }

  /// The column nearest to `anchor` for which `suits` holds, and in the same zone if there is one.
  template <class Predicate>
  [[nodiscard]] std::optional<Index> nearest(Index anchor, Predicate suits) const {
    const auto remoteness = [&](Index column) {
      const TimeName& a = names_[anchor];
      const TimeName& b = names_[column];
      return std::tuple{a.is_local() != b.is_local(), a.is_utc() != b.is_utc(),
                        doubt_of(column) % 2, std::abs(2 * (column - anchor) - 1)};
    };
    std::optional<Index> best;
    for (Index column = 0; column < std::ssize(kinds_); ++column) {
      if (column == anchor || (names_[column].is_foreign() && !names_[anchor].is_foreign()) ||
          !suits(column))
        continue;
      if (!best || remoteness(column) < remoteness(*best)) best = column;
    }
    return best;
  }

  [[nodiscard]] std::optional<Index> part_near(Index anchor, int part) const {
    return nearest(anchor, [&](Index k) {
      return names_[k].is_part(part) &&
             (kinds_[k] == Kind::number || (part == 1 && has_values(*sheet_, k)));
    });
  }

  /// A date's columns, with those of its clock if it has one.
  void propose_dated(std::vector<Index> columns, bool tentative = false) {
    const Index last = columns.back();
    const std::size_t dated = columns.size();
    const auto written = nearest(last, [&](Index k) {
      return kinds_[k] == Kind::clock || kinds_[k] == Kind::clock_with_date || has_one_date(k);
    });
    const auto named = nearest(last, [&](Index k) {
      return (kinds_[k] == Kind::number || kinds_[k] == Kind::unreadable) && names_[k].is_plain() &&
             !names_[k].says_date();
    });
    if (written) columns.push_back(*written);
    for (int part = 3; !written && part < 6 && (part == 3 || columns.size() > dated); ++part) {
      const auto column = part_near(columns.back(), part);
      if (!column) break;
      columns.push_back(*column);
    }
    if (named && columns.size() == dated) columns.push_back(*named);
    const bool has_clock = columns.size() > dated;
    propose(std::move(columns), has_clock ? 0 : no_clock, tentative && !has_clock);
  }

  void propose_from_year(Index year) {
    const auto month = part_near(year, 1);
    const auto day = part_near(year, 2);
    const auto of_year = nearest(
        year, [&](Index k) { return kinds_[k] == Kind::number && names_[k].is_day_of_year(); });
    if (month && day) {
      propose_dated({year, *month, *day});
    } else if (of_year || day) {
      propose_dated({year, of_year ? *of_year : *day}, !of_year);
    }
  }

  void propose_from_number(Index column) {
    const TimeName& name = names_[column];
    const auto whole = [](auto& cell) { return std::ranges::all_of(cell, is_digit); };
    const auto large = [](auto& cell) {
      return number(cell, '.').value_or(number(cell, ',').value_or(0)) > 25569;
    };
    if (name.is_plain() && name.says_date() && !name.contains({"time"}) &&
        mostly(*sheet_, column, whole)) {
      propose_dated({column});
    } else if (name.is_plain() || name.is_frame()) {
      const bool dated = !name.is_frame() && mostly(*sheet_, column, large);
      propose({column}, no_calendar + (dated ? 0 : no_clock) + (name.is_frame() ? local : 0));
    } else if (name.is_day_of_year() || name.is_part(2)) {
      propose_dated({column});
      found_.back().doubt += no_clock + foreign;  // without its year, a day is a last resort
      found_.back().tentative = true;
    } else if (name.words.size() == 1 && name.unit()) {
      propose({column}, no_clock + no_calendar + foreign, true);
    } else if (ticks_like_unix_time(column)) {
      propose({column}, no_calendar + foreign);
    }
  }

  void propose_from(Index column) {
    const Kind kind = kinds_[column];
    const bool whole = names_[column].contains({"time"});
    if (kind == Kind::moment) propose({column}, 0);
    if (kind == Kind::date)
      propose_dated({column}, !names_[column].is_plain() &&
                                  seldom_changes(first_values(*sheet_, column, 500)));
    if (kind == Kind::clock || kind == Kind::clock_with_date)
      propose({column}, no_clock + no_calendar, kind == Kind::clock);
    if (kind == Kind::unreadable && whole) propose({column}, no_calendar);
    if (kind == Kind::unreadable && !whole) propose_dated({column});
    if (kind == Kind::number) propose_from_number(column);
  }

  /// Two columns of moments, neither with a telling name, are for the user to choose from.
  void refuse_rivals() const {
    if (found_.size() < 2 || found_[0].doubt != found_[1].doubt || found_[0].doubt % 2 != unnamed)
      return;
    const Index a = found_[0].columns[0];
    const Index b = found_[1].columns[0];
    if (found_[0].tentative || kinds_[a] != Kind::moment || kinds_[b] != Kind::moment) return;
    throw OptionError(sheet_->source(), ": '", sheet_->names()[a], "' and '", sheet_->names()[b],
                      "' could each be the time; give ", option::time(sheet_->names()[a]), ", or ",
                      option::time(sheet_->names()[b]));
  }

  const Sheet* sheet_;
  std::vector<TimeName> names_;
  std::vector<Kind> kinds_;
  std::vector<TimeColumns> found_;
};

}  // namespace pugmark::io::detail
