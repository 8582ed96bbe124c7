#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/terms/formula.hpp>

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
  for (const std::string& level : labels.levels) {
    const auto own = std::ranges::find(known, level);
    places.push_back((own == known.end() ? std::ranges::find(known, "") : own) - known.begin());
  }
  Numbers values;
  values.reserve(labels.codes.size());
  for (const auto code : labels.codes) {
    if (code != Labels::missing_code && places[code] == std::ssize(known)) {
      throw InputError(role, " '", name, "', ", table.place(std::ssize(values)),
                       ": the model has no level '", labels.levels[code], "'; it has ",
                       quoted_list(known));
    }
    values.push_back(code == Labels::missing_code ? missing : static_cast<double>(places[code]));
  }
  return values;
}

/// A covariate, checked, in the table's order. A factor's values are the indices of its levels.
inline Numbers read_covariate(const Transition& transition, const Tracks& tracks,
                              const std::string& name) {
  const Table& table = tracks.table();
  const auto factor = transition.levels().find(name);
  Numbers values = factor == transition.levels().end()
                       ? table.numbers(name)
                       : read_levels(table, name, factor->second, "covariate");
  const auto bad =
      std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
  if (bad == values.end()) return values;
  throw MissingCovariate("covariate '", name, "', ", table.place(bad - values.begin()),
                         ": the value is ", is_missing(*bad) ? "missing" : to_text(*bad),
                         "; fill it in, or split the track there");
}

/// The reverse of read_covariate.
inline Column covariate_column(const Transition& transition, const std::string& name,
                               Numbers values) {
  const auto factor = transition.levels().find(name);
  if (factor == transition.levels().end()) return {name, std::move(values)};
  Labels labels{factor->second, {}};
  for (const double value : values) {
    if (!(value >= 0 && value < static_cast<double>(labels.levels.size())))
      throw InputError("covariate '", name, "': ", value,
                       " is not the index of one of its levels, ", quoted_list(labels.levels));
    labels.codes.push_back(static_cast<std::int32_t>(value));
  }
  return {name, std::move(labels)};
}

/// A policy's covariates, one column to a row of the tracks, track by track.
inline Matrix read_covariates(const Transition& transition, const Tracks& tracks) {
  Matrix covariates(std::ssize(transition.covariates()), tracks.rows());
  for (Index k = 0; k < covariates.rows(); ++k) {
    const Numbers values = read_covariate(transition, tracks, transition.covariates()[k]);
    for (Index t = 0; const auto row : tracks.order()) covariates(k, t++) = values[row];
  }
  return covariates;
}

}  // namespace pugmark::detail
