#include "models.hpp"
#include "terminal.hpp"

#include <pugmark/data/geodesy.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/io/csv.hpp>

namespace cli {

namespace {

/// Tracks from midnight on 1 January 2000, with a time of day or of the cycle if the model has one.
Tracks invented_layout(const io::ModelFile& saved, const Options& options) {
  const Transition& transition = saved.model.transition();
  const auto& cycle = transition.cycle();
  if (transition.covariates().size() > (cycle ? 1U : 0U)) {
    throw InputError("the model's transitions need ", quoted_list(transition.covariates()),
                     "; name a file that has them, after the model");
  }
  if (Index{options.rows} * options.tracks > 50'000'000)
    throw InputError("that is more than 50000000 rows in all; ask for fewer");
  const double step = saved.model.time_step > 0 ? saved.model.time_step : 1;
  const io::Json interval = saved.json.value(io::Json::json_pointer{"/data/interval"}, io::Json{});
  const double seconds = interval.is_number() ? interval.get<double>() : 3600 * step;
  Numbers id;
  Numbers time;
  Numbers phase;
  for (Index k = 0; k < Index{options.rows} * options.tracks; ++k) {
    const std::ldiv_t place = std::ldiv(k, options.rows);
    id.push_back(static_cast<double>(place.quot + 1));
    time.push_back(10957 * seconds_per_day + seconds * static_cast<double>(place.rem));
    if (cycle)
      phase.push_back(
          std::fmod(std::round(1e9 * step * static_cast<double>(place.rem)) / 1e9, cycle->period));
  }
  Table table{{"id", std::move(id)}, {"timestamp", std::move(time)}};
  if (cycle) table.set({transition.covariates().front(), std::move(phase)});
  return Tracks{std::move(table), {.id = "id"}};
}

/// The first stream of lengths gives the steps, and the first of angles the turns.
void walk(Tracks& tracks, const Model& model, const Options& options) {
  PositionOptions walking{
      .step = "", .angle = "", .gps_error = options.gps_error, .seed = options.seed};
  for (const auto& stream : model.streams()) {
    const Support support = stream->about.support;
    if (walking.step.empty() &&
        (support == Support::positive || support == Support::positive_or_zero))
      walking.step = stream->about.column;
    if (walking.angle.empty() && support == Support::angle) walking.angle = stream->about.column;
  }
  if (walking.step.empty())
    throw InputError("positions need a stream of step lengths, and this model has none");
  add_positions(tracks, walking);
  if (options.gps_error == 0) return;
  Tracks seen = tracks;
  derive_steps(seen);
  tracks.set({walking.step, seen.table().numbers("step")});
  if (!walking.angle.empty()) tracks.set({walking.angle, seen.table().numbers("angle")});
}

void place_on_globe(Tracks& tracks, double lon, double lat) {
  if (!(std::abs(lon) <= 360 && std::abs(lat) < 90))
    throw InputError("--collar ", lon, ",", lat, ": give a longitude and a latitude, in degrees");
  std::array places{tracks.table().numbers("x"), tracks.table().numbers("y")};
  for (Index row = 0; row < tracks.rows(); ++row) {
    const auto place = offset_from(lon, lat, places[0][row], places[1][row]);
    for (const int k : {0, 1}) places[k][row] = std::round(place[k] * 1e7) / 1e7;  // a centimetre
  }
  tracks.set({"longitude", std::move(places[0])});
  tracks.set({"latitude", std::move(places[1])});
}

}  // namespace

int simulate(const Options& options) {
  const io::ModelFile saved = read_model(options);
  const Model& model = saved.model;
  const bool invented = options.reading.path.empty();
  const Tracks layout =
      invented ? invented_layout(saved, options) : data_for(saved, options, false).tracks();
  Simulation result = pugmark::simulate(model, layout, options.seed);
  const bool positions = options.positions || options.gps_error != 0 || !options.collar.empty();
  if (positions) walk(result.tracks, model, options);

  Names names{layout.keys().id, layout.keys().track};
  if (options.collar.empty()) {
    names.insert(names.end(), model.transition().covariates().begin(),
                 model.transition().covariates().end());
    for (const auto& stream : model.streams()) names.push_back(stream->about.column);
    if (positions) names.insert(names.end(), {"x", "y"});
  } else {
    place_on_globe(result.tracks, options.collar[0], options.collar[1]);
    names.insert(names.end(), {"timestamp", "longitude", "latitude"});
  }
  io::CsvWriter writer;
  for (const std::string& name : names) {
    if (!name.empty() && !writer.has(name))
      writer.add(result.tracks.table().column(name),
                 name == "timestamp" && !options.collar.empty());
  }
  writer.add_numbers("state", [&](Index row) { return result.states[row] + 1; });
  const std::vector<int> individuals = layout.individual_of_rows();
  if (model.groups() > 1)
    writer.add_numbers("group", [&](Index row) { return result.groups[individuals[row]] + 1; });
  note(concatenate("Simulated ", counted(layout.rows(), "row"), " in ",
                   counted(std::ssize(layout.tracks()), "track"), "."));
  writer.write(options.output, layout.rows());
  return 0;
}

}  // namespace cli
