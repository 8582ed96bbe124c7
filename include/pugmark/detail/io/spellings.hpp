#pragma once

#include <pugmark/io/cells.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

// The ways in which people write missing values, numbers and clock times.

namespace pugmark::io::detail {

template <std::size_t Size>
bool is_one_of(std::string_view cell, const std::array<std::string_view, Size>& words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == cell.size() && same_letters(cell, word);
  });
}

/// Whether a cell is missing even where text is expected. An animal may be called Nan.
inline bool is_blank(std::string_view cell) {
  return cell.size() <= 4 && (cell.empty() || !is_digit(cell.back())) && cell != "Nan" &&
         is_one_of<8>(cell, {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "\\n"});
}

/// Whether a cell is missing where a number or a time is expected.
inline bool spells_missing(std::string_view cell) {
  if (!cell.empty() && (is_digit(cell.back()) || cell.size() > 7)) return false;
  return is_blank(cell) ||
         is_one_of<9>(cell, {"nan", "none", "n.a.", "nat", "missing", "-", "--", ".", "?"});
}

/// Whether a spreadsheet would take this for a formula.
inline bool opens_formula(std::string_view text) {
  return !text.empty() && (text[0] == '=' || text[0] == '+' || text[0] == '-' || text[0] == '@');
}

/// A number with this decimal mark. The other mark, or a space, may separate thousands.
/// TRUE and FALSE are 1 and 0.
inline std::optional<double> number(std::string_view cell, char mark) {
  if (const auto plain = plain_number(cell); plain && (mark == '.' || cell.find('.') == cell.npos))
    return plain;
  if (same_letters(cell, "true") || same_letters(cell, "false"))
    return lower_case(cell[0]) == 't' ? 1 : 0;
  std::string plain;
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (plain.empty() && cell.starts_with(sign)) {
      plain += sign == "+" ? '+' : '-';
      cell.remove_prefix(sign.size());
    }
  }
  const auto digits = [&] {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(cell, is_digit) - cell.begin());
    plain += cell.substr(0, count);
    cell.remove_prefix(count);
    return count;
  };
  const bool leading_zero = cell.starts_with('0');
  const std::size_t leading = digits();
  for (const std::string_view separator : {mark == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'"}) {
    while (cell.starts_with(separator)) {
      cell.remove_prefix(separator.size());
      if (leading_zero || leading == 0 || leading > 3 || digits() != 3) return std::nullopt;
    }
  }
  if (cell.starts_with(mark)) {
    plain += '.';
    cell.remove_prefix(1);
  }
  if (cell.find('.') != cell.npos) return std::nullopt;
  return plain_number(plain.append(cell));
}

/// Whether a cell is a number under either decimal mark.
inline bool spells_number(std::string_view cell) { return number(cell, '.') || number(cell, ','); }

/// A clock time such as 15:00, 15:00:30.5 or 3:00 PM, in hours.
inline std::optional<double> clock_time(std::string_view cell) {
  const std::string_view suffix = cell.substr(cell.size() - std::min<std::size_t>(cell.size(), 2));
  const bool afternoon = same_letters(suffix, "pm");
  const bool twelve_hour = afternoon || same_letters(suffix, "am");
  if (twelve_hour) cell = trimmed(cell.substr(0, cell.size() - 2));
  std::array<double, 3> parts{};
  std::size_t count = 0;
  for (bool more = true; more; ++count) {
    const std::string_view part = cell.substr(0, cell.find(':'));
    more = part.size() < cell.size();
    const bool valid = count < 3 && !part.empty() && is_digit(part[0]) &&
                       (count == 2 || std::ranges::all_of(part, is_digit));
    const auto value = valid ? number(part, part.find(',') == part.npos ? '.' : ',') : std::nullopt;
    if (!value || *value >= (count == 2 ? 61 : 60)) return std::nullopt;
    parts[count] = *value;
    cell.remove_prefix(part.size() + (more ? 1 : 0));
  }
  if (twelve_hour && (parts[0] < 1 || parts[0] > 12)) return std::nullopt;
  if (twelve_hour) parts[0] = std::fmod(parts[0], 12) + (afternoon ? 12 : 0);
  const double hours = (parts[0] * 3600 + parts[1] * 60 + parts[2]) / 3600;
  return (count >= 2 || twelve_hour) && hours <= 24 ? std::optional{hours} : std::nullopt;
}

}  // namespace pugmark::io::detail
