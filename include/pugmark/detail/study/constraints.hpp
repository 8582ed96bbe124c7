#pragma once

#include <pugmark/detail/study/choices.hpp>
#include <pugmark/study/specification.hpp>

#include <string_view>
#include <utility>
#include <vector>

// Applying a Specification's `fix`, `share` and `forbid` to a model.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// A state's number, as an index.
inline int state_of(io::Option constraint, std::string_view text, const Model& model) {
  const double number = number_of(io::Message{constraint}, text, true);
  if (number < 1 || number > model.states())
    throw io::OptionError(constraint, ": a model with ", model.states(), " states has no state ",
                          number);
  return static_cast<int>(number) - 1;
}

/// Splits COLUMN:PARAMETER where the model has that column, as either may hold a colon.
inline std::pair<std::string_view, std::string_view> parameter_of(std::string_view text,
                                                                  const Model& model) {
  for (const pugmark::detail::Layout::Row& row : model.layout().rows()) {
    if (text.starts_with(row.column + ":"))
      return {text.substr(0, row.column.size()), text.substr(row.column.size() + 1)};
  }
  const std::size_t colon = text.find(':');
  return {text.substr(0, colon), colon == std::string_view::npos ? "" : text.substr(colon + 1)};
}

inline void constrain(Model& model, const Specification& specification) {
  for (const std::string_view text : specification.fix) {
    const std::size_t equals = text.rfind('=');
    const auto [column, parameter] = parameter_of(text.substr(0, equals), model);
    if (equals == std::string_view::npos || parameter.empty())
      throw io::OptionError(option::fix(text),
                            ": write COLUMN:PARAMETER=VALUE, such as angle:mean=0");
    model.fix(column, parameter, numbers_of(io::Message{option::fix}, text.substr(equals + 1)));
  }
  for (const std::string_view text : specification.share) {
    const auto [column, rest] = parameter_of(text, model);
    if (rest.empty())
      throw io::OptionError(option::share(text),
                            ": write COLUMN:PARAMETER, or with states, step:sd=1,2");
    const std::size_t equals =
        model.layout().find(column, rest) < 0 ? rest.rfind('=') : std::string_view::npos;
    std::vector<int> among;
    if (equals != std::string_view::npos) {
      for (const auto state : split_outside(rest.substr(equals + 1), ','))
        among.push_back(state_of(option::share, state, model));
    }
    model.share(column, rest.substr(0, equals), among);
  }
  for (const std::string_view text : specification.forbid) {
    const std::size_t end = text.find_first_of(":->");
    const std::size_t second = text.find_first_not_of(":->", end);
    if (second == std::string_view::npos)
      throw io::OptionError(option::forbid(text), ": write FROM:TO, such as 1:3");
    model.forbid(state_of(option::forbid, text.substr(0, end), model),
                 state_of(option::forbid, text.substr(second), model));
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
