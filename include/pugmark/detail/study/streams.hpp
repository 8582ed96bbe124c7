#pragma once

#include <pugmark/detail/study/choices.hpp>
#include <pugmark/detail/study/covariates.hpp>
#include <pugmark/detail/study/zeros.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

// Loading streams. In a fit the zeros decide the model; afterwards the model decides the zeros.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Loads a stream's columns, and returns it under each of its families.
inline Streams load_families(Rows& rows, std::vector<StreamChoice> families, Notebook& notebook) {
  const auto support = [](const StreamChoice& choice) {
    return pugmark::detail::stream_by_name(choice)->about.support;
  };
  const std::string column = families.front().columns.front();
  const Zeros mode = rows.record.recipe.zeros.value_or(Zeros::ordered);
  const bool labels = families.front().family == "categorical";
  for (StreamChoice& choice : families) {
    if ((choice.family == "categorical") != labels)
      throw InputError("stream '", column, "' cannot be both labels and numbers");
    if (labels) choice.levels = levels_of(rows, column);
  }
  Index zeros = 0;
  for (const std::string& name : families.front().columns)
    zeros = load_observations(rows, name, labels);
  if (zeros > 0 && is_length(rows, column, support(families.front())))
    zeros -=
        check_for_stalls(rows, column, mode != Zeros::mass, MotionlessRun::long_steps, notebook);
  const auto lacks_mass = [&](const StreamChoice& choice) {
    return support(choice) == Support::positive;
  };
  if (zeros > 0 && std::ranges::any_of(families, lacks_mass)) {
    if (mode == Zeros::missing) {
      make_zeros_missing(rows, column, notebook);
      zeros = 0;
    } else {
      notebook.fact(
          Note::Kind::zeros, "Added a zero mass for the ", counted(zeros, "zero"), " of '", column,
          "'", mode == Zeros::mass ? "" : ", no larger in a state than in one with a smaller mean",
          "; ", option::zeros("missing"), " would leave them out.");
    }
  }
  Streams streams;
  for (StreamChoice& choice : families) {
    choice.zero_mass = zeros > 0 && lacks_mass(choice);
    streams.push_back(pugmark::detail::stream_by_name(choice));
  }
  return streams;
}

/// Loads the streams of a fit, and returns every combination of their families.
inline std::vector<Streams> load_emissions(Rows& rows,
                                           const std::vector<std::vector<StreamChoice>>& streams,
                                           Notebook& notebook) {
  std::vector<Streams> emissions(1);
  for (const auto& choices : streams) {
    const Streams families = load_families(rows, choices, notebook);
    for (const Streams& so_far : std::exchange(emissions, {})) {
      for (const auto& family : families) emissions.emplace_back(so_far).push_back(family);
    }
  }
  return emissions;
}

/// Loads the streams of a fitted model. `drop_zeros` leaves them out even where it has a mass for
/// them.
inline void load_streams(Rows& rows, const Model& model, bool drop_zeros, Notebook& notebook) {
  const auto mode = rows.record.recipe.zeros;
  for (const auto& margin : model.layout().margins()) {
    const auto& about = margin.stream->about;
    Index zeros = load_observations(rows, about.column, !about.levels.empty(), about.levels);
    const bool has_mass = about.support != Support::positive;
    // Where the fit had no zeros at all, even a short run of them is not the animal's doing.
    const Index least_steps = has_mass || mode == Zeros::missing ? MotionlessRun::long_steps : 2;
    if (zeros > 0 && is_length(rows, about.column, about.support))
      zeros -= check_for_stalls(rows, about.column, mode != Zeros::mass || !has_mass, least_steps,
                                notebook);
    // A model without a zero mass can say nothing of a zero.
    if (zeros > 0 && is_positive(about.support) && (drop_zeros || !has_mass))
      make_zeros_missing(rows, about.column, notebook);
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
