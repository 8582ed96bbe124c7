#include "choices.hpp"

#include <pugmark/io/formula.hpp>

namespace cli {

namespace {

using io::detail::call_of;
using io::detail::number_in;
using io::detail::split_outside;

std::string family_name(std::string_view text) {
  std::string name{io::trimmed(text)};
  std::ranges::transform(name, name.begin(),
                         [](char c) { return c == '-' ? '_' : io::lower_case(c); });
  return name;
}

pugmark::detail::StreamChoice stream_choice(const std::string& column, std::string_view family) {
  pugmark::detail::StreamChoice choice{{column}, family_name(family)};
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
    pugmark::detail::stream_by_name(choice);  // refuses a wrong one before the file is read
  return choice;
}

Numbers numbers_of(const std::string& option, std::string_view list) {
  Numbers values;
  for (const auto text : split_outside(list, ','))
    values.push_back(
        text == "pi" ? pi
                     : (text == "free" || text == "NA" ? missing : number_in(option, text, false)));
  return values;
}

/// A state's number, as an index.
int state_of(const std::string& option, std::string_view text, const Model& model) {
  const double number = number_in(option, text, true);
  if (number < 1 || number > model.states())
    throw InputError(option, ": a model with ", model.states(), " states has no state ", number);
  return static_cast<int>(number) - 1;
}

/// Splits COLUMN:PARAMETER where the model has that column, as either may hold a colon.
std::pair<std::string_view, std::string_view> parameter_of(std::string_view text,
                                                           const Model& model) {
  for (const pugmark::detail::Layout::Row& row : model.layout().rows()) {
    if (text.starts_with(row.column + ":"))
      return {text.substr(0, row.column.size()), text.substr(row.column.size() + 1)};
  }
  const std::size_t colon = text.find(':');
  return {text.substr(0, colon), colon == std::string_view::npos ? "" : text.substr(colon + 1)};
}

}  // namespace

std::vector<std::vector<pugmark::detail::StreamChoice>> stream_choices(const Words& given) {
  std::vector<std::vector<pugmark::detail::StreamChoice>> choices;
  for (const std::string& text : given.empty() ? Words{"step:gamma", "angle:von_mises"} : given) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos || colon + 1 == text.size())
      throw InputError("--stream ", text, ": write COLUMN:FAMILY, such as step:gamma");
    auto& families = choices.emplace_back();
    for (const auto family : split_outside(std::string_view{text}.substr(colon + 1), ','))
      families.push_back(stream_choice(text.substr(0, colon), family));
  }
  return choices;
}

std::vector<int> counts_of(const std::string& option, const std::string& text) {
  const auto refusal = [&] {
    return InputError(option, " ", text, ": give a whole number from 1 to ", max_states,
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

Initial initial_of(const std::string& text) {
  if (text == "estimated") return Initial{};
  if (text == "stationary") return Initial{StationaryInitial{}};
  return Initial{
      FixedInitial{numbers_of("--initial takes estimated, stationary or probabilities", text)}};
}

std::vector<Streams> dwells_of(const std::string& text) {
  std::vector<Streams> dwells;
  for (const auto word : split_outside(text, ',')) {
    const std::string name = family_name(word);
    if (name != "geometric" && name != "poisson" && name != "negative_binomial")
      throw InputError("--dwell ", text, ": choose geometric, poisson or negative_binomial");
    dwells.push_back(name == "geometric"
                         ? Streams{}
                         : Streams{pugmark::detail::stream_by_name({{"dwell"}, name})});
  }
  return dwells;
}

EffectChoice effect_of(const std::string& text) {
  const std::size_t tilde = text.find('~');
  const std::size_t colon = text.rfind(':', tilde);
  if (tilde == std::string::npos || colon == std::string::npos)
    throw InputError("--effect ", text,
                     ": write COLUMN:PARAMETER ~ TERMS, such as 'step:mean ~ habitat'");
  const auto part = [&](std::size_t first, std::size_t end) {
    return std::string{io::trimmed(std::string_view{text}.substr(first, end - first))};
  };
  return {part(0, colon), part(colon + 1, tilde), part(tilde + 1, text.size())};
}

void constrain(Model& model, const Modelling& modelling) {
  for (const std::string_view text : modelling.fixed) {
    const std::size_t equals = text.rfind('=');
    const auto [column, parameter] = parameter_of(text.substr(0, equals), model);
    if (equals == std::string_view::npos || parameter.empty())
      throw InputError("--fix ", text, ": write COLUMN:PARAMETER=VALUE, such as angle:mean=0");
    model.fix(column, parameter, numbers_of("--fix", text.substr(equals + 1)));
  }
  for (const std::string_view text : modelling.shared) {
    const auto [column, rest] = parameter_of(text, model);
    if (rest.empty())
      throw InputError("--share ", text, ": write COLUMN:PARAMETER, or with states, step:sd=1,2");
    const std::size_t equals =
        model.layout().find(column, rest) < 0 ? rest.rfind('=') : std::string_view::npos;
    std::vector<int> among;
    if (equals != std::string_view::npos) {
      for (const auto state : split_outside(rest.substr(equals + 1), ','))
        among.push_back(state_of("--share", state, model));
    }
    model.share(column, rest.substr(0, equals), among);
  }
  for (const std::string_view text : modelling.forbidden) {
    const std::size_t end = text.find_first_of(":->");
    const std::size_t second = text.find_first_not_of(":->", end);
    if (second == std::string_view::npos)
      throw InputError("--forbid ", text, ": write FROM:TO, such as 1:3");
    model.forbid(state_of("--forbid", text.substr(0, end), model),
                 state_of("--forbid", text.substr(second), model));
  }
}

}  // namespace cli
