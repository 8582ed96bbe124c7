#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pugmark {

/// A number in the fewest digits that read back as the same number, whatever the locale.
inline std::string to_text(double value) {
  if (std::isnan(value)) return "NA";
  std::array<char, 32> digits{};
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  const auto format = whole ? std::chars_format::fixed : std::chars_format::general;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr};
}

/// Text and numbers, one after another.
template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      text += to_text(static_cast<double>(part));
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

/// 'a', 'b', 'c'
template <class Names>
std::string quoted_list(const Names& names) {
  std::string text;
  for (const auto& name : names) text += concatenate(text.empty() ? "'" : ", '", name, "'");
  return text;
}

/// Data or a model that cannot be used. The message names the place, the value and the remedy.
class InputError : public std::invalid_argument {
 public:
  template <class... Parts>
  explicit InputError(std::string_view first, const Parts&... parts)
      : std::invalid_argument(concatenate(first, parts...)) {}
};

}  // namespace pugmark
