#pragma once

#include <pugmark/data/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ostream>
#include <string>
#include <vector>

namespace pugmark::io {

/// A number with this many decimals.
inline std::string fixed(double value, int decimals) {
  if (std::isnan(value)) return "NA";
  std::array<char, 400> digits{};
  if (std::abs(value) < 0.5 * std::pow(10, -decimals)) value = 0;  // not -0.0
  return {
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr};
}

/// A number with about this many significant digits.
inline std::string rounded(double value, int digits = 4) {
  const double size = std::abs(value);
  if (size >= 1e-4 && size < 1e9)
    return fixed(value, std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size)))));
  if (size == 0 || !std::isfinite(size)) return to_text(value);
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 1).ptr};
}

/// Rows of text in aligned columns: words to the left, numbers to the right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> header) : rows_{std::move(header)} {}

  /// Starts a row.
  template <class... Cells>
  TextTable& row(const Cells&... cells) {
    rows_.push_back({concatenate(cells)...});
    return *this;
  }
  /// Adds to the last row, which at first is the header.
  template <class... Cells>
  TextTable& add(const Cells&... cells) {
    (rows_.back().push_back(concatenate(cells)), ...);
    return *this;
  }

  friend std::ostream& operator<<(std::ostream& out, const TextTable& table) {
    std::vector<std::string> lines(table.rows_.size());
    for (std::size_t column = 0; column < table.rows_.front().size(); ++column)
      table.append(column, lines);
    for (const std::string& line : lines)
      out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    return out;
  }

 private:
  static std::size_t width(std::string_view text) {  // in UTF-8 characters
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
  }

  void append(std::size_t column, std::vector<std::string>& lines) const {
    const auto cell = [&](std::size_t row) {
      return column < rows_[row].size() ? rows_[row][column] : std::string{};
    };
    std::size_t widest = 0;
    bool numeric = true;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string text = cell(row);
      widest = std::max(widest, width(text));
      numeric = numeric && (row == 0 || text.empty() || text == "NA" ||
                            text.find_first_of("-0123456789") == 0);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const std::string padding(widest - width(cell(row)), ' ');
      lines[row] += concatenate(numeric ? padding : "", cell(row), numeric ? "" : padding, "  ");
    }
  }

  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pugmark::io
