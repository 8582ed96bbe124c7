#pragma once

#include <pugmark/terms/policy.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace pugmark::detail {

/// One way in which terms read a column: as a number, or as the index of a level. In
/// `year + random(year)` the column has two inputs, so each term gets what it asked for.
struct Input {
  std::string column;
  Names levels{};            ///< none for a number; an empty last one stands for any other label
  double period = infinity;  ///< after which all the periodic terms in it repeat together
  bool one_cycle = false;    ///< some term takes only values from 0 to that period
  bool trend = true;         ///< some term is not periodic in it

  [[nodiscard]] bool is_number() const { return levels.empty(); }
  [[nodiscard]] bool takes_any_label() const { return !levels.empty() && levels.back().empty(); }
  [[nodiscard]] bool is_periodic() const { return period < infinity; }
};

using Inputs = std::vector<Input>;

/// The least common multiple: 24 for 12 and 8. Periods that have none within 100 cycles of the
/// longer get the first time at which they meet to within a hundredth of the shorter.
inline double common_period(double a, double b) {
  const double longer = std::max(a, b);
  double cycles = 1;
  while (std::abs(std::remainder(cycles * longer / std::min(a, b), 1)) > 0.01 && cycles < 100)
    ++cycles;
  return cycles * longer;
}

/// Lets `kept` stand for the terms of `added` too.
inline void merge_use(Input& kept, const Input& added) {
  kept.trend = kept.trend || added.trend;
  if (!added.is_periodic()) return;
  // A column that stays within one cycle starts again with it, whatever other terms do.
  if (!kept.is_periodic() || (added.one_cycle && !kept.one_cycle)) {
    kept.period = added.period;
  } else if (added.one_cycle) {
    kept.period = std::min(kept.period, added.period);
  } else if (!kept.one_cycle) {
    kept.period = common_period(kept.period, added.period);
  }
  kept.one_cycle = kept.one_cycle || added.one_cycle;
}

/// The places of some inputs among `all`, to which those that are new are added.
inline std::vector<Index> locate_inputs(const Inputs& some, Inputs& all) {
  std::vector<Index> places;
  for (const Input& input : some) {
    Index place = 0;
    while (place < std::ssize(all) &&
           (all[place].column != input.column || all[place].levels != input.levels))
      ++place;
    if (place == std::ssize(all)) all.push_back(input);
    merge_use(all[place], input);
    places.push_back(place);
  }
  return places;
}

/// The input by which a caller gives a column's value: the number, if any term reads one, and else
/// the first. -1 if the column has no input.
inline Index main_input(const Inputs& inputs, std::string_view column) {
  Index found = -1;
  for (Index k = 0; k < std::ssize(inputs); ++k) {
    if (inputs[k].column == column && (found < 0 || inputs[k].is_number())) found = k;
  }
  return found;
}

/// The index of the level that takes all other labels, which is the last if it has no name; or -1.
inline Index other_level(const Names& levels) {
  return levels.back().empty() ? std::ssize(levels) - 1 : -1;
}

/// The index of a label among levels; -1 if they do not take it.
inline Index level_index(const Names& levels, std::string_view label) {
  const Index own = std::find(levels.begin(), levels.end(), label) - levels.begin();
  return own < std::ssize(levels) ? own : other_level(levels);
}

/// What the input `to` is where its column's main input `from` is `value`; missing if it has no
/// such level. It allocates nothing once `label` has room for a number.
inline double translate(const Input& from, double value, const Input& to, std::string& label) {
  if (to.is_number() || &from == &to) return value;
  label.clear();
  if (from.is_number()) {
    append_text(label, value);
  } else if (!(value >= 0 && value < static_cast<double>(from.levels.size()))) {
    return missing;
  }
  const Index level =
      level_index(to.levels, from.is_number() ? label : from.levels[static_cast<Index>(value)]);
  return level < 0 ? missing : static_cast<double>(level);
}

/// translate(), with an error that names `place()` if there is no such level.
template <class Place>
double translate_or_refuse(const Input& from, double value, const Input& to, std::string& label,
                           Place place) {
  const double own = translate(from, value, to, label);
  if (!is_missing(own) || to.is_number()) return own;
  throw InputError("covariate '", to.column, "', ", place(), ": ", value, " is not ",
                   from.is_number() ? "" : "the index of ", "one of its levels, ",
                   quoted_list(to.levels));
}

/// Sets input k of a row, and with it any factor of the same column that has this value as a level.
/// A random intercept stays as it was.
inline void set_input(const Inputs& inputs, Index k, double value, double* row) {
  std::string label;
  for (Index other = 0; other < std::ssize(inputs); ++other) {
    if (other == k || inputs[other].column != inputs[k].column || inputs[other].takes_any_label())
      continue;
    const double own = translate(inputs[k], value, inputs[other], label);
    if (!is_missing(own)) row[other] = own;
  }
  row[k] = value;
}

/// How a policy reads its covariates. One that is made of other policies says so itself.
template <class Policy>
Inputs inputs_of(const Policy& policy) {
  if constexpr (requires { Inputs{policy.inputs()}; }) {
    return policy.inputs();
  } else {
    Inputs inputs;
    for (const std::string& column : Names{policy.covariates()}) inputs.push_back({column});
    if constexpr (HasLevels<Policy>) {
      Levels levels = policy.levels();
      for (Input& input : inputs) input.levels = levels[input.column];
    }
    if constexpr (HasPeriod<Policy>) {
      if (inputs.empty()) return inputs;
      inputs[0].period = policy.period;
      inputs[0].one_cycle = TakesOneCycle<Policy>;
      inputs[0].trend = !inputs[0].is_periodic();
    }
    return inputs;
  }
}

}  // namespace pugmark::detail
