#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/io/spellings.hpp>
#include <pugmark/io/date_order.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// One written date and time, taken apart. Which part is the day is for its column to decide.

namespace pugmark::io::detail {

/// The zone that a time states: none, a known offset, or the letters of an abbreviation.
using ZoneMark = std::array<char, 4>;
inline constexpr ZoneMark no_zone{};
inline constexpr ZoneMark known_offset{'U', 'T', 'C'};

inline std::string letters_of(ZoneMark mark) {
  return {mark.begin(), std::ranges::find(mark, '\0')};
}

class Moment {
 public:
  /// Gives nothing unless all of the text is understood.
  static std::optional<Moment> parse(std::string_view text) { return Moment{}.with(text); }

  /// The same for a clock time, with or without a date.
  static std::optional<Moment> parse_clock(std::string_view text) {
    Moment dated;
    dated.count_ = 3;
    auto moment = dated.with(text);
    if (!moment) moment = parse(text);
    return moment && moment->clock_ ? moment : std::nullopt;
  }

  /// In seconds since 1970; missing if the parts make no date in this order.
  [[nodiscard]] double time(DateOrder order) const { return midnight(order) + clock(); }

  /// In seconds from that midnight, less any offset.
  [[nodiscard]] double clock() const { return seconds_ - offset_; }

  [[nodiscard]] double midnight(DateOrder order) const {
    const int y = order == DateOrder::ymd ? 0 : 2;
    const int m = order == DateOrder::mdy ? 0 : 1;
    const int d = 3 - y - m;
    if ((named_ >= 0 && named_ != m) || (widths_[y] != 2 && widths_[y] != 4) || widths_[m] > 2 ||
        widths_[d] > 2)
      return missing;
    const int century = widths_[y] == 4 ? 0 : (parts_[y] < 69 ? 2000 : 1900);  // as POSIX has it
    const auto date = std::chrono::year{century + parts_[y]} / parts_[m] / parts_[d];
    // The first and last years are what programs write for no date.
    if (!date.ok() || century + parts_[y] == 0 || parts_[y] == 9999) return missing;
    return seconds_per_day *
           static_cast<double>(std::chrono::sys_days{date}.time_since_epoch().count() +
                               later_days_);
  }

  [[nodiscard]] bool has_clock() const { return clock_; }
  [[nodiscard]] bool is_midnight() const { return seconds_ == 0; }
  [[nodiscard]] ZoneMark zone() const { return zone_; }
  [[nodiscard]] bool opens_with_full_year() const { return widths_[0] == 4; }

 private:
  std::optional<Moment> with(std::string_view text) {
    while (!text.empty()) {
      if (!take(text)) return std::nullopt;
    }
    if (count_ != 3 || (needs_clock_ && !clock_) ||
        (half_day_ != 0 && (seconds_ < 3600 || seconds_ >= 13 * 3600)))
      return std::nullopt;
    if (half_day_ != 0) seconds_ = std::fmod(seconds_, 43200) + (half_day_ == 2 ? 43200 : 0);
    return *this;
  }

  static bool is_letter(char c) { return lower_case(c) >= 'a' && lower_case(c) <= 'z'; }

  template <class Predicate>
  static std::string_view take_while(std::string_view& text, Predicate belongs) {
    const std::string_view run =
        text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
    text.remove_prefix(run.size());
    return run;
  }

  static int whole(std::string_view digits) {
    int value = 0;
    for (const char digit : digits.substr(0, 9)) value = 10 * value + (digit - '0');
    return value;
  }

  bool take(std::string_view& text) {
    if (is_digit(text.front())) return take_number(text);
    if (clock_ && take_half_day(text)) return true;
    if (is_letter(text.front())) return take_word(take_while(text, is_letter));
    if (clock_ && (text.front() == '+' || (text.front() == '-' && count_ == 3)))
      return take_offset(text);
    // The last three mark the year, month and day in Chinese and Japanese.
    for (const std::string_view mark : {"-", " ", "/", ".", ",", "_", "(", ")", "\u00a0", "\u202f",
                                        "\u5e74", "\u6708", "\u65e5"}) {
      if (!text.starts_with(mark)) continue;
      text.remove_prefix(mark.size());
      return true;
    }
    return false;
  }

  bool take_half_day(std::string_view& text) {
    for (const std::string_view mark : {"am", "pm", "a.m", "p.m", "a. m", "p. m"}) {
      if (!same_letters(text.substr(0, mark.size()), mark)) continue;
      half_day_ = mark[0] == 'a' ? 1 : 2;
      text.remove_prefix(mark.size());
      return true;
    }
    return false;
  }

  bool add_part(int value, std::size_t width) {
    if (count_ == 3) return false;
    parts_[count_] = value;
    widths_[count_++] = static_cast<int>(width);
    return true;
  }

  bool set_clock(int hours, int minutes, int seconds, std::string_view& text) {
    seconds_ = 3600.0 * hours + 60 * minutes + seconds;
    if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && is_digit(text[1])) {
      text.remove_prefix(1);
      const std::string_view fraction = take_while(text, is_digit).substr(0, 9);
      seconds_ += whole(fraction) == 0 ? 0 : whole(fraction) / std::pow(10, fraction.size());
    }
    return !std::exchange(clock_, true) && minutes < 60 && seconds <= 60 &&
           seconds_ <= seconds_per_day + 1;
  }

  static bool opens_half_day(std::string_view text) {
    return !text.empty() && (lower_case(text[0]) == 'a' || lower_case(text[0]) == 'p');
  }

  /// The rest of a clock time whose parts stand between marks, as in 10:30, 10.30.00 or 10h30.
  bool take_clock(int hours, std::string_view& text) {
    const char mark = text.empty() ? ' ' : text.front();
    std::array<int, 2> rest{};
    std::size_t count = 0;
    for (; count < 2 && text.size() > 1 && text[0] == mark && mark != ' ' && is_digit(text[1]);
         ++count) {
      text.remove_prefix(1);
      const std::string_view more = take_while(text, is_digit);
      rest[count] = more.size() > 2 ? 99 : whole(more);
    }
    // 5.06 could be decimal hours, and a lone number anything.
    const bool whole_hour =
        count == 0 && (text.empty() ? opens_with_full_year() : opens_half_day(trimmed(text)));
    const bool sound = mark == ':' || mark == 'h' ? count > 0 : (count == 2 || whole_hour);
    return sound && set_clock(hours, rest[0], rest[1], text);
  }

  bool take_number(std::string_view& text) {
    const std::string_view digits = take_while(text, is_digit);
    if (count_ == 1 && opens_with_full_year() && digits.size() == 3) {  // 2021-134 10:00
      later_days_ = whole(digits) - 1;
      needs_clock_ = true;
      return later_days_ >= 0 && later_days_ < 366 && add_part(1, 2) && add_part(1, 2);
    }
    // 2021:05:14 10:00 and 14MAY2021:10:00 have colons that are no clock's.
    if (text.starts_with(':') && count_ < 3 &&
        (digits.size() == 4 || (count_ == 1 && opens_with_full_year()))) {
      text.remove_prefix(1);
      return add_part(whole(digits), digits.size());
    }
    if (digits.size() <= 2 && (count_ == 3 || text.starts_with(':')))
      return take_clock(whole(digits), text);
    std::string_view compact = digits;  // 20210304, 050607, or both
    const auto next = [&](std::size_t width) {
      return whole(
          std::exchange(compact, compact.substr(std::min(width, compact.size()))).substr(0, width));
    };
    if (count_ == 0 && (digits.size() == 8 || digits.size() == 12 || digits.size() == 14)) {
      for (const std::size_t width : {4, 2, 2}) add_part(next(width), width);
      if (compact.empty()) return true;
    } else if (count_ < 3 || (digits.size() != 6 && digits.size() != 4)) {
      return digits.size() <= 4 && add_part(whole(digits), digits.size());
    }
    const int hours = next(2);
    const int minutes = next(2);
    return set_clock(hours, minutes, next(2), text);
  }

  bool take_offset(std::string_view& text) {
    const int sign = text.front() == '-' ? -1 : 1;
    text.remove_prefix(1);
    std::string_view hours = take_while(text, is_digit);
    std::string_view minutes = hours.size() == 4 ? hours.substr(2) : "";
    if (hours.size() == 4) hours = hours.substr(0, 2);
    if (minutes.empty() && text.starts_with(':')) {
      text.remove_prefix(1);
      minutes = take_while(text, is_digit);
    }
    zone_ = known_offset;
    offset_ = sign * (3600 * (whole(hours) % 100) + 60 * (whole(minutes) % 100));
    return !hours.empty() && whole(hours) <= 14 && whole(minutes) < 60;
  }

  bool take_word(std::string_view word) {
    const auto opens = [&](std::string_view full) {
      return word.size() >= 3 && same_letters(word, full.substr(0, word.size()));
    };
    constexpr std::array months{"january",   "february", "march",    "april",
                                "may",       "june",     "july",     "august",
                                "september", "october",  "november", "december"};
    if (const auto* month = std::ranges::find_if(months, opens); month != months.end()) {
      return std::exchange(named_, count_) < 0 &&
             add_part(static_cast<int>(month - months.begin()) + 1, 2);
    }

    constexpr std::array days{"monday", "tuesday",  "wednesday", "thursday",
                              "friday", "saturday", "sunday"};
    if (is_one_of<3>(word, {"z", "utc", "gmt"})) {
      zone_ = known_offset;
      return true;
    }
    if (is_one_of<6>(word, {"t", "at", "st", "nd", "rd", "th"}) || std::ranges::any_of(days, opens))
      return true;
    const bool abbreviation = clock_ && word.size() >= 3 && word.size() <= zone_.size() &&
                              std::ranges::none_of(word, [](char c) { return c >= 'a'; });
    if (abbreviation && zone_ == no_zone) std::ranges::copy(word, zone_.begin());
    return abbreviation;
  }

  std::array<int, 3> parts_{};
  std::array<int, 3> widths_{};
  int count_ = 0;
  int named_ = -1;    // the part that was a month's name
  int half_day_ = 0;  // 1 for AM, 2 for PM
  int offset_ = 0;
  int later_days_ = 0;  // than the first of January, where a day of the year was given
  ZoneMark zone_ = no_zone;
  bool clock_ = false;
  bool needs_clock_ = false;
  double seconds_ = 0;
};

}  // namespace pugmark::io::detail
