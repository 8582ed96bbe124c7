#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/terms/formula.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark::detail {

struct MissingCovariate : InputError {
  using InputError::InputError;
};

/// A column of labels as indices into `known`, in the table's order. `role` is for messages.
inline Numbers read_levels(const Table& table, const std::string& name, const Names& known,
                           std::string_view role) {
  const Labels labels = table.labels(name);
  std::vector<Index> places;
  const NameIndex index{known};
  for (const std::string& level : labels.levels) {
    const Index place = index.find(level);
    places.push_back(place < 0 ? other_level(known) : place);
  }
  Numbers values;
  values.reserve(labels.codes.size());
  for (const auto code : labels.codes) {
    if (code != Labels::missing_code && places[code] < 0) {
      throw InputError(role, " '", name, "', ", table.place(std::ssize(values)),
                       ": the model has no level '", labels.levels[code], "'; it has ",
                       quoted_list(known));
    }
    values.push_back(code == Labels::missing_code ? missing : static_cast<double>(places[code]));
  }
  return values;
}

/// An input, checked, in the table's order.
inline Numbers read_input(const Input& input, const Table& table) {
  const std::string& name = input.column;
  Numbers values =
      input.is_number() ? table.numbers(name) : read_levels(table, name, input.levels, "covariate");
  const auto bad =
      std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
  if (bad == values.end()) return values;
  throw MissingCovariate("covariate '", name, "', ", table.place(bad - values.begin()),
                         ": the value is ", is_missing(*bad) ? "missing" : to_text(*bad),
                         "; fill it in, or split the track there");
}

/// A formula's covariate, as curves take it: numbers, or else the indices of its levels.
inline Numbers read_covariate(const Formula& formula, const Tracks& tracks,
                              const std::string& name) {
  return read_input(formula.inputs().at(main_input(formula.inputs(), name)), tracks.table());
}

/// The reverse of read_input.
inline Column input_column(const Input& input, Numbers values) {
  const std::string& name = input.column;
  if (input.is_number()) return {name, std::move(values)};
  Labels labels{input.levels, {}};
  for (const double value : values) {
    if (!(value >= 0 && value < static_cast<double>(labels.levels.size())))
      throw InputError("covariate '", name, "': ", value,
                       " is not the index of one of its levels, ", quoted_list(labels.levels));
    labels.codes.push_back(static_cast<std::int32_t>(value));
  }
  return {name, std::move(labels)};
}

/// A formula's inputs (down) in each row (across), track by track.
inline Matrix read_inputs(const Formula& formula, const Tracks& tracks) {
  Matrix inputs(std::ssize(formula.inputs()), tracks.rows());
  for (Index k = 0; k < inputs.rows(); ++k) {
    const Numbers values = read_input(formula.inputs()[k], tracks.table());
    for (Index t = 0; const auto row : tracks.order()) inputs(k, t++) = values[row];
  }
  return inputs;
}

}  // namespace pugmark::detail
