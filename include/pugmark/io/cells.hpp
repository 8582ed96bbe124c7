#pragma once

#include <pugmark/data/table.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

// Comparing and reading short pieces of text. Nothing here depends on the locale.

namespace pugmark::io {

namespace detail {

inline char lower_case(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace detail

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether two texts are equal but for the case of ASCII letters.
inline bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, detail::lower_case, detail::lower_case);
}

/// Without the spaces around it, non-breaking ones included.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 3> spaces{" ", "\t", "\u00a0"};
  const auto printable = [](char c) { return c > ' ' && c < 127; };
  if (text.empty() || (printable(text.front()) && printable(text.back()))) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const auto space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

/// A whole cell as a finite number with a decimal point and nothing else.
inline std::optional<double> plain_number(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc{} || end != cell.data() + cell.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

}  // namespace pugmark::io
