#pragma once

#include <pugmark/detail/emission/by_name.hpp>
#include <pugmark/io/formula.hpp>
#include <pugmark/study/options.hpp>

#include <algorithm>
#include <string>
#include <vector>

// The small grammars of a Specification's streams, counts, dwell times and effects.

namespace pugmark::inline PUGMARK_ISA::study::detail {

using io::detail::call_of;
using io::detail::number_in;
using io::detail::split_outside;
using pugmark::detail::StreamChoice;

inline std::string family_name(std::string_view text) {
  std::string name{io::trimmed(text)};
  std::ranges::transform(name, name.begin(),
                         [](char c) { return c == '-' ? '_' : io::detail::lower_case(c); });
  return name;
}

inline StreamChoice stream_choice(const std::string& column, std::string_view family) {
  StreamChoice choice{{column}, family_name(family)};
  if (const auto inside = call_of("rounded", family)) {
    const auto arguments = split_outside(*inside, ',');
    choice.family = family_name(arguments[0]);
    choice.unit = io::detail::settings(family, arguments, {"unit"}, {1})[0];
    if (choice.unit == 0) throw InputError(family, ": give a positive unit");
  } else if (const auto trials = call_of("binomial", family)) {
    choice.family = "binomial";
    choice.trials = io::plain_number(*trials).value_or(missing);
    if (is_missing(choice.trials)) choice.trials_column = io::detail::unquoted(*trials);
  } else if (choice.family == "multivariate_normal") {
    choice.columns.clear();
    for (const auto name : split_outside(column, ','))
      choice.columns.push_back(io::detail::unquoted(name));
  }
  if (choice.family != "categorical")
    pugmark::detail::stream_by_name(choice);  // refuses a wrong one before the rows are prepared
  return choice;
}

/// `subject` opens the message if the text is no number.
inline double number_of(const io::Message& subject, std::string_view text, bool whole) try {
  return number_in("", text, whole);
} catch (const InputError& error) {
  throw io::OptionError(subject, error.what());
}

/// A list of numbers, in which `free` is missing.
inline Numbers numbers_of(const io::Message& subject, std::string_view list) {
  Numbers values;
  for (const auto text : split_outside(list, ','))
    values.push_back(
        text == "pi"
            ? pi
            : (text == "free" || text == "NA" ? missing : number_of(subject, text, false)));
  return values;
}

/// For each stream, the families that it lists.
inline std::vector<std::vector<StreamChoice>> stream_choices(const Names& given) {
  std::vector<std::vector<StreamChoice>> choices;
  for (const std::string& text : given.empty() ? Names{"step:gamma", "angle:von_mises"} : given) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos || colon + 1 == text.size())
      throw io::OptionError(option::streams(text), ": write COLUMN:FAMILY, such as step:gamma");
    auto& families = choices.emplace_back();
    for (const auto family : split_outside(std::string_view{text}.substr(colon + 1), ','))
      families.push_back(stream_choice(text.substr(0, colon), family));
  }
  return choices;
}

/// Such as 3, 2:5 or 2,4.
inline std::vector<int> counts_of(io::Option counts_option, const std::string& text) {
  const auto refusal = [&] {
    return io::OptionError(counts_option(text), ": give a whole number from 1 to ", max_states,
                           ", a range such as 2:5, or a list such as 2,4");
  };
  if (text.find_first_not_of("0123456789:, ") != std::string::npos ||
      text.find_first_of("0123456789") != 0 || !io::is_digit(text.back()))
    throw refusal();
  std::vector<int> counts;
  for (const auto range : split_outside(text, ',')) {
    const auto ends = split_outside(range, ':');
    const double first = io::plain_number(ends.front()).value_or(0);
    const double last = io::plain_number(ends.back()).value_or(0);
    if (ends.size() > 2 || first < 1 || last < first || last > max_states) throw refusal();
    for (auto count = static_cast<int>(first); count <= last; ++count) counts.push_back(count);
  }
  return counts;
}

inline Initial initial_of(const std::string& text) {
  if (text == "estimated") return Initial{};
  if (text == "stationary") return Initial{StationaryInitial{}};
  return Initial{FixedInitial{numbers_of(
      io::Message{option::initial, " takes estimated, stationary or probabilities"}, text)}};
}

/// For each family that the text lists; empty for the geometric.
inline std::vector<Streams> dwells_of(const std::string& text) {
  std::vector<Streams> dwells;
  for (const auto word : split_outside(text, ',')) {
    const std::string name = family_name(word);
    if (name != "geometric" && name != "poisson" && name != "negative_binomial")
      throw io::OptionError(option::dwell(text),
                            ": choose geometric, poisson or negative_binomial");
    dwells.push_back(name == "geometric"
                         ? Streams{}
                         : Streams{pugmark::detail::stream_by_name({{"dwell"}, name})});
  }
  return dwells;
}

struct EffectChoice {
  std::string column;
  std::string parameter;
  std::string formula;
};

inline EffectChoice effect_of(const std::string& text) {
  const std::size_t tilde = text.find('~');
  const std::size_t colon = text.rfind(':', tilde);
  if (tilde == std::string::npos || colon == std::string::npos)
    throw io::OptionError(option::effects(text),
                          ": write COLUMN:PARAMETER ~ TERMS, such as 'step:mean ~ habitat'");
  const auto part = [&](std::size_t first, std::size_t end) {
    return std::string{io::trimmed(std::string_view{text}.substr(first, end - first))};
  };
  return {part(0, colon), part(colon + 1, tilde), part(tilde + 1, text.size())};
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
