#pragma once

#include <pugmark/detail/study/columns.hpp>
#include <pugmark/io/timestamps.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

// The conditions that a recipe puts on rows.

namespace pugmark::inline PUGMARK_ISA::study::detail {

struct Condition {
  std::string column;
  std::string relation;  ///< one of = != < > <= >=
  std::string value;

  explicit Condition(std::string_view text) {
    std::size_t first = text.find_first_of("=<>", 1);
    if (first == std::string_view::npos)
      throw io::OptionError(option::where(text), ": write COLUMN=VALUE, or use !=, <, >, <= or >=");
    const std::size_t end =
        first + (text[first] != '=' && text.substr(first + 1).starts_with('=') ? 2 : 1);
    if (text[first] == '=' && text[first - 1] == '!') --first;
    column = io::trimmed(text.substr(0, first));
    relation = text.substr(first, end - first);
    value = io::trimmed(text.substr(end));
  }

  [[nodiscard]] std::string text() const { return column + relation + value; }
};

/// For each level, and last for missing cells, whether it is one of the values. A value that no
/// level spells exactly also matches in another letter case, or as the same number.
inline std::vector<bool> matching_levels(const Words& levels, const Words& values) {
  std::vector<bool> matches(levels.size() + 1);
  for (const std::string& given : values) {
    const std::string value = io::detail::normal_form(given);
    const bool exact = std::ranges::count(levels, value) > 0;
    const auto number = io::plain_number(value);
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const bool alike =
          io::same_letters(levels[k], value) || (number && number == io::plain_number(levels[k]));
      matches[k] = matches[k] || (exact ? levels[k] == value : alike);
    }
    matches.back() = matches.back() || (!exact && io::detail::is_blank(value));
  }
  return matches;
}

/// The first time that a date or a time stands for, or the first after it. A date alone is its
/// whole day.
inline std::optional<double> time_bound(const std::string& text, bool after) {
  const auto moment = io::detail::Moment::parse(text);
  if (!moment || !moment->opens_with_full_year() || is_missing(moment->time(io::DateOrder::ymd)))
    return std::nullopt;
  return moment->time(io::DateOrder::ymd) +
         (!after ? 0 : (moment->has_clock() ? 1e-4 : seconds_per_day));
}

/// For each row, whether it meets a comparison of numbers, clock times or dates. A missing cell
/// meets none.
inline std::vector<bool> compare(const io::Sheet& sheet, Index column, const std::string& relation,
                                 const std::string& value, const Recipe& recipe) {
  const bool dated = io::detail::holds_dates(sheet, column);
  const bool below = relation[0] == '<';
  const bool inclusive = relation.size() == 2;
  const auto hours = io::detail::clock_time(value);
  const auto limit =
      hours ? hours : (dated ? time_bound(value, below == inclusive) : io::plain_number(value));
  if (!limit)
    throw io::OptionError(
        option::where(sheet.names()[column] + relation + value), ": compare that column with ",
        dated ? "a date such as 2005-03-20, or a time such as '2005-03-20 14:00'" : "a number");
  const bool by_date = dated && !hours;
  const Numbers values = by_date ? io::read_times(sheet, {column}, recipe.date_order).seconds
                                 : io::detail::numbers_or_hours(sheet, column);
  std::vector<bool> meets;
  for (const double own : values)
    meets.push_back((below ? own < *limit : own > *limit) ||
                    (own == *limit && (by_date ? !below : inclusive)));
  return meets;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
