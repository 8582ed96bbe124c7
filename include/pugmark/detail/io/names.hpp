#pragma once

#include <pugmark/io/cells.hpp>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// What a column's name suggests. A name only ever proposes a role; the data decides.

namespace pugmark::io::detail {

using WordList = std::initializer_list<std::string_view>;

class ColumnName {
 public:
  explicit ColumnName(std::string_view name) {
    name = name.substr(0, name.find(','));  // a dBase type, such as ",N,12,7"
    const std::size_t bracket = name.find_first_of("[(");
    const auto is_upper = [](char c) { return c != lower_case(c); };
    char before = ' ';
    for (std::size_t k = 0; k < name.size(); before = name[k++]) {
      const char c = name[k];
      if (!is_in_word(c)) continue;
      if (!is_in_word(before) || (is_upper(c) && !is_upper(before)) ||
          is_digit(c) != is_digit(before))
        words.emplace_back();
      words.back() += lower_case(c);
      if (k < bracket) key += lower_case(c);
    }
  }

  /// In lower case; `LoggerID (new)` has logger, id and new.
  std::vector<std::string> words;
  /// Those before any bracket, run together: loggerid.
  std::string key;

  [[nodiscard]] bool is(WordList keys) const { return std::ranges::count(keys, key) > 0; }

  [[nodiscard]] bool has_word(WordList wanted) const {
    return std::ranges::find_first_of(words, wanted) != words.end();
  }

  [[nodiscard]] bool contains(WordList parts) const {
    return std::ranges::any_of(parts, [&](auto part) { return key.find(part) != key.npos; });
  }

  /// Whether some text is these parts and no others, in any order.
  static bool is_made_of(std::string_view text, WordList parts) {
    std::vector<bool> reached(text.size() + 1);
    reached[0] = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
      for (const std::string_view part : parts) {
        if (reached[at] && text.substr(at).starts_with(part)) reached[at + part.size()] = true;
      }
    }
    return reached.back();
  }

 private:
  static bool is_in_word(char c) {
    return is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'z') ||
           static_cast<unsigned char>(c) > 127;
  }
};

/// Whether a column's name suggests steps, distances or speeds.
inline bool is_named_as_length(std::string_view name) {
  const ColumnName own{name};
  return own.key == "sl" || own.contains({"step", "dist", "displacement", "speed", "velocity"});
}

}  // namespace pugmark::io::detail
