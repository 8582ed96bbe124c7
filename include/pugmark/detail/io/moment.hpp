#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/io/cells.hpp>
#include <pugmark/io/date_order.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

// One written date and time, taken apart. Which part is the day is for its column to decide.

namespace pugmark::io::detail {

class Moment {
 public:
  /// Gives nothing unless all of the text is understood.
  static std::optional<Moment> parse(std::string_view text) {
    Moment moment;
    while (!text.empty()) {
      if (!moment.take(text)) return std::nullopt;
    }
    if (moment.count_ != 3 ||
        (moment.half_day_ != 0 && (moment.seconds_ < 3600 || moment.seconds_ >= 13 * 3600)))
      return std::nullopt;
    if (moment.half_day_ != 0)
      moment.seconds_ = std::fmod(moment.seconds_, 43200) + (moment.half_day_ == 2 ? 43200 : 0);
    return moment;
  }

  /// In seconds since 1970; missing if the parts make no date in this order.
  [[nodiscard]] double time(DateOrder order) const {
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
               static_cast<double>(std::chrono::sys_days{date}.time_since_epoch().count()) +
           seconds_ - offset_;
  }

  [[nodiscard]] bool has_clock() const { return clock_; }
  [[nodiscard]] bool opens_with_full_year() const { return widths_[0] == 4; }

 private:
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
    if (is_letter(text.front())) return take_word(take_while(text, is_letter));
    if ((text.front() == '+' || text.front() == '-') && clock_ && count_ == 3)
      return take_offset(text);
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
      if (!text.starts_with(space)) continue;
      text.remove_prefix(space.size());
      return true;
    }
    return !take_while(text, [first = text.front()](char c) {
              return c == first && std::string_view{" -/.,_"}.find(c) != std::string_view::npos;
            }).empty();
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
      seconds_ += whole(fraction) / std::pow(10, fraction.size());
    }
    return !std::exchange(clock_, true) && minutes < 60 && seconds <= 60 &&
           seconds_ <= seconds_per_day + 1;
  }

  bool take_number(std::string_view& text) {
    const std::string_view digits = take_while(text, is_digit);
    if (text.starts_with(':')) {
      std::array<int, 2> rest{};
      for (int& part : rest) {
        if (!text.starts_with(':')) break;
        text.remove_prefix(1);
        const std::string_view more = take_while(text, is_digit);
        part = more.empty() || more.size() > 2 ? 99 : whole(more);
      }
      return digits.size() <= 2 && set_clock(whole(digits), rest[0], rest[1], text);
    }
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
    if (same_letters(word, "am") || same_letters(word, "pm")) {
      half_day_ = same_letters(word, "am") ? 1 : 2;
      return clock_;
    }
    constexpr std::array days{"monday", "tuesday",  "wednesday", "thursday",
                              "friday", "saturday", "sunday"};
    constexpr std::array ignored{"t", "z", "utc", "gmt", "at", "st", "nd", "rd", "th"};
    return std::ranges::any_of(days, opens) || std::ranges::any_of(ignored, [&](const char* other) {
             return same_letters(word, other);
           });
  }

  std::array<int, 3> parts_{};
  std::array<int, 3> widths_{};
  int count_ = 0;
  int named_ = -1;    // the part that was a month's name
  int half_day_ = 0;  // 1 for AM, 2 for PM
  int offset_ = 0;
  bool clock_ = false;
  double seconds_ = 0;
};

}  // namespace pugmark::io::detail
