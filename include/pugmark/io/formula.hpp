#pragma once

#include <pugmark/io/cells.hpp>
#include <pugmark/model/model.hpp>
#include <pugmark/terms/block.hpp>
#include <pugmark/terms/factor.hpp>
#include <pugmark/terms/interaction.hpp>
#include <pugmark/terms/logistic.hpp>
#include <pugmark/terms/quadratic.hpp>
#include <pugmark/terms/random_intercept.hpp>
#include <pugmark/terms/sinusoidal.hpp>
#include <pugmark/terms/spline.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Transitions from text, as Transition::formula() writes them: sinusoidal(hour) + habitat:depth.

namespace pugmark::io {

/// What a formula needs to know about the columns.
struct Vocabulary {
  /// Whether some text is a column's whole name, whatever signs it holds.
  std::function<bool(std::string_view)> is_column = [](std::string_view) { return false; };
  /// A column's levels if it holds labels, or if it is `forced` to be a factor; else none.
  std::function<Names(const std::string& column, bool forced)> levels =
      [](const std::string&, bool) { return Names{}; };
  /// A column's least and greatest values, for a spline that does not give them.
  std::function<std::array<double, 2>(const std::string& column)> range = [](const std::string&) {
    return std::array{missing, missing};
  };
};

namespace detail {

using pugmark::detail::Formula;

using Pieces = std::vector<std::string_view>;

/// Splits at a sign, except within brackets or backticks.
inline Pieces split_outside(std::string_view text, char sign) {
  Pieces pieces;
  int depth = 0;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t k = 0; k <= text.size(); ++k) {
    const char c = k < text.size() ? text[k] : sign;
    quoted = quoted != (c == '`');
    depth += quoted
                 ? 0
                 : static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (c != sign || quoted || depth != 0) continue;
    pieces.push_back(trimmed(text.substr(start, k - start)));
    start = k + 1;
  }
  if (start <= text.size() || std::ranges::any_of(pieces, &std::string_view::empty)) {
    throw InputError("cannot read the formula '", text,
                     "': a bracket or backtick is not closed, or a term is empty");
  }
  return pieces;
}

inline std::string unquoted(std::string_view name) {
  if (name.size() < 2 || name.front() != '`' || name.back() != '`') return std::string{name};
  std::string text;
  for (std::size_t k = 1; k + 1 < name.size(); k += name[k] == '`' ? 2 : 1) text += name[k];
  return text;
}

/// The text between the brackets of `function(...)`, if that is what this is.
inline std::optional<std::string_view> call_of(std::string_view function, std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')') ||
      !same_letters(trimmed(text.substr(0, open)), function))
    return std::nullopt;
  return trimmed(text.substr(open + 1, text.size() - open - 2));
}

inline double number_in(std::string_view call, std::string_view text, bool whole) {
  const auto value = plain_number(trimmed(text));
  if (!value || (whole && (*value != std::floor(*value) || std::abs(*value) > 1e6))) {
    throw InputError(call, ": '", text, "' is not a ", whole ? "whole number" : "number");
  }
  return *value;
}

/// The arguments after the column, given in order or as name=value.
inline Numbers settings(std::string_view call, const Pieces& arguments, const Names& names,
                        Numbers values) {
  for (std::size_t k = 1; k < arguments.size(); ++k) {
    const Pieces sides = split_outside(arguments[k], '=');
    const auto place =
        sides.size() == 1
            ? k - 1
            : static_cast<std::size_t>(std::ranges::find(names, sides[0]) - names.begin());
    if (place >= names.size() || sides.size() > 2) {
      throw InputError(call, ": cannot use '", arguments[k], "'; after the column it takes ",
                       names.empty() ? "nothing" : quoted_list(names));
    }
    values[place] =
        number_in(call, sides.back(), names[place] == "harmonics" || names[place] == "k");
  }
  return values;
}

inline Block block_of(std::string_view call, const Pieces& arguments) {
  Block block{unquoted(arguments[0]), {}};
  for (const std::string_view set : std::span{arguments}.subspan(1)) {
    for (bool first = true; const std::string_view range : split_outside(set, '|')) {
      const Pieces ends = split_outside(range, '-');
      if (ends.size() > 2)
        throw InputError(call, ": '", range, "' is not an hour or a range such as 21-6");
      const Hours hours{static_cast<int>(number_in(call, ends.front(), true)),
                        static_cast<int>(number_in(call, ends.back(), true))};
      if (std::exchange(first, false)) {
        block.blocks.push_back(hours);
      } else {
        block.blocks.back() = block.blocks.back() | hours;
      }
    }
  }
  return block;
}

inline Formula function_term(std::string_view function, std::string_view call,
                             const Pieces& arguments, const Vocabulary& vocabulary) {
  const std::string column = unquoted(arguments[0]);
  if (function == "block") return Formula{block_of(call, arguments)};
  if (function == "quadratic")
    return Formula{Quadratic{column, settings(call, arguments, {"period"}, {24})[0]}};
  if (function == "sinusoidal") {
    const Numbers given = settings(call, arguments, {"period", "harmonics"}, {24, 1});
    return Formula{Sinusoidal{column, given[0], static_cast<int>(given[1])}};
  }
  const double size = SplineOptions{}.size;
  if (function == "cyclic") {
    const Numbers given =
        settings(call, arguments, {"period", "k", "penalty"}, {24, size, missing});
    return Formula{CyclicSpline{column, given[0], {static_cast<int>(given[1]), given[2]}}};
  }
  if (function == "spline") {
    const auto range = vocabulary.range(column);
    const Numbers given = settings(call, arguments, {"k", "from", "to", "penalty"},
                                   {size, range[0], range[1], missing});
    return Formula{Spline{column, given[1], given[2], {static_cast<int>(given[0]), given[3]}}};
  }
  if (function == "random")
    return Formula{RandomIntercept{column, vocabulary.levels(column, true),
                                   settings(call, arguments, {"penalty"}, {missing})[0]}};
  settings(call, arguments, {}, {});
  if (function == "toward")
    throw InputError(call, ": a pull is a term of its own, in the effect on a mean angle");
  return function == "hourly" ? Formula{Hourly{column}}
                              : Formula{Factor{column, vocabulary.levels(column, true)}};
}

/// One side of a term.
inline Formula simple_term(std::string_view text, const Vocabulary& vocabulary) {
  for (const std::string_view function : {"sinusoidal", "quadratic", "hourly", "block", "factor",
                                          "spline", "cyclic", "random", "toward"}) {
    const auto inside = call_of(function, text);
    if (!inside || vocabulary.is_column(text)) continue;
    return function_term(
        function, text,
        vocabulary.is_column(*inside) ? Pieces{*inside} : split_outside(*inside, ','), vocabulary);
  }
  const std::string column = unquoted(text);
  Names levels = vocabulary.levels(column, false);
  return levels.empty() ? Formula{Logistic{column}} : Formula{Factor{column, std::move(levels)}};
}

/// Without `pulls` to add their columns to, toward() is refused.
inline Formula sum_of_terms(std::string_view text, const Vocabulary& vocabulary,
                            Names* pulls = nullptr) {
  const auto split = [&](std::string_view whole, char sign) {
    return vocabulary.is_column(whole) ? Pieces{whole} : split_outside(whole, sign);
  };
  std::vector<std::vector<Formula>> terms;
  Names alone;
  for (const std::string_view term : split(text, '+')) {
    if (term == "1" || same_letters(term, "homogeneous")) continue;
    if (const auto inside = call_of("toward", term); inside && pulls != nullptr) {
      pulls->push_back(unquoted(*inside));
      continue;
    }
    auto& sides = terms.emplace_back();
    for (const std::string_view side : split(term, ':'))
      sides.push_back(simple_term(side, vocabulary));
    if (sides.size() == 1) alone.push_back(sides[0].formula());
    if (sides.size() > 2) throw InputError("cannot use '", term, "': an interaction has two sides");
  }
  const auto stands_alone = [&](const Formula& side) {
    return std::ranges::count(alone, side.formula()) > 0;
  };
  Formula sum;
  for (const auto& sides : terms) {
    if (sides.size() == 1) {
      sum.add(sides[0]);
    } else {
      sum.add(Interaction{sides[0], sides[1], {stands_alone(sides[0]), stands_alone(sides[1])}});
    }
  }
  return sum;
}

}  // namespace detail

inline Transition parse_transition(std::string_view text, const Vocabulary& vocabulary = {}) {
  text = trimmed(text);
  if (text.starts_with('~')) text = trimmed(text.substr(1));  // as R users write formulas
  if (same_letters(text, "mixture")) return Transition{Memoryless{}};
  if (const auto inside = detail::call_of("mixture", text))
    return Transition{Memoryless{detail::sum_of_terms(*inside, vocabulary)}};
  return Transition{detail::sum_of_terms(text, vocabulary)};
}

/// An emission parameter's terms and pulls.
inline pugmark::detail::Effect parse_effect(std::string_view text,
                                            const Vocabulary& vocabulary = {}) {
  pugmark::detail::Effect effect;
  effect.terms = detail::sum_of_terms(trimmed(text), vocabulary, &effect.pulls);
  return effect;
}

inline void add_effect(Model& model, std::string_view column, std::string_view parameter,
                       const pugmark::detail::Effect& parsed) {
  model.add_effect(column, parameter, parsed.terms);
  for (const std::string& pull : parsed.pulls) model.add_effect(column, parameter, Toward{pull});
}

}  // namespace pugmark::io
