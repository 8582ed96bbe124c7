#pragma once

#include <pugmark/data/error.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Text that refers to options without spelling them. The same advice is `--date-order dmy` in the
// command, and an argument in another language.

namespace pugmark::io {

/// An option with the value that a message quotes or advises.
struct OptionValue {
  std::string_view name;
  std::string value;
};

/// An option's identity: the name of the member that holds it.
struct Option {
  std::string_view name;

  [[nodiscard]] OptionValue operator()(std::string_view value) const {
    return {name, std::string{value}};
  }
  bool operator==(const Option&) const = default;
};

namespace option {
inline constexpr Option encoding{"encoding"};
inline constexpr Option missing_values{"missing_values"};
inline constexpr Option time{"time"};
inline constexpr Option date_order{"date_order"};
inline constexpr Option time_format{"time_format"};
inline constexpr Option time_zone{"time_zone"};
inline constexpr Option time_unit{"time_unit"};
}  // namespace option

/// How a front end writes an option. `value` is empty where a message only names the option.
using Spelling = std::function<std::string(Option option, std::string_view value)>;

/// Such as `date_order` or `date_order = dmy`.
inline std::string plain_spelling(Option option, std::string_view value) {
  return concatenate("`", option.name, value.empty() ? "" : " = ", value, "`");
}

/// Text, numbers and options, one after another.
class Message {
 public:
  template <class... Parts>
  explicit Message(const Parts&... parts) {
    (append(parts), ...);
  }

  [[nodiscard]] std::string text(const Spelling& spelling = plain_spelling) const {
    std::string text;
    for (const auto& [name, value] : parts_) text += name.empty() ? value : spelling({name}, value);
    return text;
  }

  /// The first option that it mentions; its name is empty if there is none.
  [[nodiscard]] Option option() const {
    for (const OptionValue& part : parts_) {
      if (!part.name.empty()) return {part.name};
    }
    return {};
  }

 private:
  [[gnu::noinline]] void append(std::string_view text) { append(Option{}(text)); }
  [[gnu::noinline]] void append(double number) { append(pugmark::to_text(number)); }
  [[gnu::noinline]] void append(Option option) { append(option("")); }
  [[gnu::noinline]] void append(const OptionValue& part) { parts_.push_back(part); }
  [[gnu::noinline]] void append(const Message& more) {
    parts_.insert(parts_.end(), more.parts_.begin(), more.parts_.end());
  }

  std::vector<OptionValue> parts_;  // plain text is a value without a name
};

/// Bad input whose cause or remedy is an option. what() has the plain spelling.
class OptionError : public InputError {
 public:
  template <class... Parts>
  explicit OptionError(const Parts&... parts) : OptionError(Message{parts...}) {}
  [[gnu::cold, gnu::noinline]] explicit OptionError(const Message& whole)
      : InputError(whole.text()), message(whole) {}

  Message message;
};

}  // namespace pugmark::io
