#pragma once

#include <pugmark/numeric/instruction_set.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pugmark {

/// Writes a number in the fewest digits that read back as the same number, whatever the locale.
inline void append_text(std::string& text, double value) {
  std::array<char, 32> digits{'N', 'A'};
  char* end = &digits[2];
  if (std::abs(value) < 1e15 && value == std::floor(value)) {
    end = std::to_chars(digits.begin(), digits.end(), static_cast<long long>(value)).ptr;
  } else if (!std::isnan(value)) {
    end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  }
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

inline std::string to_text(double value) {
  std::string text;
  append_text(text, value);
  return text;
}

namespace detail {

/// Text or a number. Erasing their types keeps every message from compiling code of its own.
struct TextPart {
  std::string_view text{};
  double number = 0;
  bool is_number = false;

  template <class Part>
  static TextPart of(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      return {{}, static_cast<double>(part), true};
    } else {
      return {part};
    }
  }
};

[[gnu::noinline]] inline std::string join(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) {
    text += part.text;
    if (part.is_number) append_text(text, part.number);
  }
  return text;
}

}  // namespace detail

/// Text and numbers, one after another.
template <class... Parts>
std::string concatenate(const Parts&... parts) {
  return detail::join({detail::TextPart::of(parts)...});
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
      : InputError({detail::TextPart{first}, detail::TextPart::of(parts)...}) {}

 private:
  [[gnu::cold, gnu::noinline]] InputError(std::initializer_list<detail::TextPart> parts)
      : std::invalid_argument(detail::join(parts)) {}
};

}  // namespace pugmark
