#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/detail/study/invented_tracks.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/study/results.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::study {

struct SimulateOptions {
  int tracks = 1;   ///< without data: how many new individuals
  int rows = 1000;  ///< and the rows of each
  std::uint64_t seed = 1;
  bool positions = false;  ///< adds x and y
  double gps_error = 0;    ///< the standard deviation of each; steps and turns then show it
  /// Without data: a longitude and latitude around which to give timed fixes, in place of steps.
  std::optional<std::array<double, 2>> collar{};
};

namespace detail {

/// Adds positions. The first stream of lengths gives the steps, and the first of angles the turns.
inline void walk(Tracks& tracks, const Model& model, const SimulateOptions& options) {
  PositionOptions walking{
      .step = "", .angle = "", .gps_error = options.gps_error, .seed = options.seed};
  for (const auto& stream : model.streams()) {
    const Support support = stream->about.support;
    if (walking.step.empty() && is_positive(support)) walking.step = stream->about.column;
    if (walking.angle.empty() && support == Support::angle) walking.angle = stream->about.column;
  }
  if (std::ranges::any_of(model.layout().effects(),
                          [](const auto& effect) { return !effect.pulls.empty(); }))
    throw InputError(
        "positions cannot be simulated with toward(), as the file's pulls are those of the real "
        "path; leave them out");
  if (walking.step.empty())
    throw InputError("positions need a stream of step lengths, and this model has none");
  add_positions(tracks, walking);
  if (options.gps_error == 0) return;
  Tracks seen = tracks;
  derive_steps(seen);
  tracks.set({walking.step, seen.table().numbers("step")});
  if (!walking.angle.empty()) tracks.set({walking.angle, seen.table().numbers("angle")});
}

inline void place_on_globe(Tracks& tracks, double lon, double lat) {
  if (!(std::abs(lon) <= 360 && std::abs(lat) < 90))
    throw io::OptionError(option::collar(concatenate(lon, ",", lat)),
                          ": give a longitude and a latitude, in degrees");
  std::array places{tracks.table().numbers("x"), tracks.table().numbers("y")};
  for (Index row = 0; row < tracks.rows(); ++row) {
    const auto place = offset_from(lon, lat, places[0][row], places[1][row]);
    for (const int k : {0, 1}) places[k][row] = std::round(place[k] * 1e7) / 1e7;  // a centimetre
  }
  tracks.set({"longitude", std::move(places[0])});
  tracks.set({"latitude", std::move(places[1])});
}

inline NotedTable simulate_on(const Model& model, const Tracks& layout,
                              const SimulateOptions& options, Notebook& notebook) {
  checkpoint(notebook.control(), Task::simulating);
  Simulation result = pugmark::simulate(model, layout, options.seed);
  checkpoint(notebook.control(), Task::simulating);
  const bool positions = options.positions || options.gps_error != 0 || options.collar;
  if (positions) walk(result.tracks, model, options);

  Names names{layout.keys().id, layout.keys().track};
  if (options.collar) {
    place_on_globe(result.tracks, (*options.collar)[0], (*options.collar)[1]);
    names.insert(names.end(), {"timestamp", "longitude", "latitude"});
  } else {
    pugmark::detail::locate_names(model.covariates(), names);
    pugmark::detail::locate_names(model.layout().columns(), names);
    if (layout.table().has(model.known_states)) names.push_back(model.known_states);
    if (positions) names.insert(names.end(), {"x", "y"});
  }
  Table all = std::move(result.tracks).into_table();
  Table table;
  for (const std::string& name : names) {
    if (!name.empty() && !table.has(name)) table.set(all.extract(name));
  }
  append(table,
         {"state", tabulate(layout.rows(), [&](Index row) { return result.states[row] + 1; })});
  if (model.groups() > 1) {
    const std::vector<int> individuals = layout.individual_of_rows();
    append(table, {"group", tabulate(layout.rows(), [&](Index row) {
                     return result.groups[individuals[row]] + 1;
                   })});
  }
  notebook.fact(Note::Kind::rows, "Simulated ", counted(layout.rows(), "row"), " in ",
                counted(std::ssize(layout.tracks()), "track"), ".");
  return {std::move(table), notebook.notes()};
}

}  // namespace detail

/// New individuals, from midnight. The model may have no covariates but time and random intercepts.
inline NotedTable simulate(const Fit& fit, const SimulateOptions& options = {},
                           const Control& control = {}) {
  detail::Notebook notebook{control};
  detail::warn_of_model(fit, notebook);
  return detail::simulate_on(fit.model, detail::invented_tracks(fit, options.tracks, options.rows),
                             options, notebook);
}

/// On the rows and covariates of some data.
inline NotedTable simulate(const Fit& fit, const Data& data, const SimulateOptions& options = {},
                           const Control& control = {}) {
  if (options.collar)
    throw io::OptionError(option::collar, " makes its own rows; leave out either it or the data");
  detail::Notebook notebook{control};
  return detail::simulate_on(fit.model, data.tracks, options, notebook);
}

}  // namespace pugmark::inline PUGMARK_ISA::study
