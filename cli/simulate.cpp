#include "models.hpp"
#include "terminal.hpp"

#include <pugmark/data/geodesy.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/io/csv.hpp>

namespace cli {

namespace {

/// Those that need no data: the time of a cycle, and the labels of random intercepts.
void add_covariates(const pugmark::detail::Formula& terms, Numbers phase, Table& table) {
  if (const auto& cycle = terms.cycle()) {
    for (double& time : phase) time = std::fmod(time, cycle->period);
    // Formulas that share a column need the longest of their cycles.
    const std::string& name = cycle->column;
    if (!table.has(name) || ends_of(phase)[1] > ends_of(table.numbers(name))[1])
      table.set({name, std::move(phase)});
  }
  for (const auto& [name, levels] : terms.levels()) {
    if (levels.back().empty()) table.set({name, table.numbers("id")});
  }
}

/// Tracks from midnight on 1 January 2000, with a time of day or of the cycle if the model has one.
Tracks invented_layout(const io::ModelFile& saved, const Options& options) {
  if (Index{options.rows} * options.tracks > 50'000'000)
    throw InputError("that is more than 50000000 rows in all; ask for fewer");

  const io::Json interval = saved.json.value(io::Json::json_pointer{"/data/interval"}, io::Json{});
  const double recorded = interval.is_number() ? interval.get<double>() : missing;
  const double step =
      saved.model.time_step > 0 ? saved.model.time_step : (recorded > 0 ? recorded / 3600 : 1);
  const double seconds = recorded > 0 ? recorded : 3600 * step;
  // These are new individuals, so none may have the label of one with fitted intercepts.
  double first_id = 1;
  for (const auto& [column, labels] : pugmark::detail::random_levels(saved.model)) {
    for (const std::string& label : labels)
      first_id = std::max(first_id, std::floor(io::plain_number(label).value_or(0)) + 1);
  }
  Numbers id;
  Numbers time;
  Numbers phase;
  for (Index k = 0; k < Index{options.rows} * options.tracks; ++k) {
    const std::ldiv_t place = std::ldiv(k, options.rows);
    id.push_back(static_cast<double>(place.quot) + first_id);
    time.push_back(10957 * seconds_per_day + seconds * static_cast<double>(place.rem));
    phase.push_back(std::round(1e9 * step * static_cast<double>(place.rem)) / 1e9);
  }
  Table table{{"id", std::move(id)}, {"timestamp", std::move(time)}};
  for (const pugmark::detail::Formula* terms : saved.model.formulas())
    add_covariates(*terms, phase, table);
  Names lacking = saved.model.covariates();
  std::erase_if(lacking, [&](const std::string& name) { return table.has(name); });
  if (!lacking.empty())
    throw InputError("the model needs ", quoted_list(lacking),
                     "; name a file that has them, after the model");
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
  if (std::ranges::any_of(model.layout().effects(), [](const pugmark::detail::Effect& effect) {
        return !effect.pulls.empty();
      }))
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
  const io::ModelFile saved = read_model(options, true);
  const Model& model = saved.model;
  const bool invented = options.reading.path.empty();
  const Tracks layout =
      invented ? invented_layout(saved, options) : data_for(saved, options, false).tracks();
  Simulation result = pugmark::simulate(model, layout, options.seed);
  const bool positions = options.positions || options.gps_error != 0 || !options.collar.empty();
  if (positions) walk(result.tracks, model, options);

  Names names{layout.keys().id, layout.keys().track};
  if (options.collar.empty()) {
    pugmark::detail::locate_names(model.covariates(), names);
    pugmark::detail::locate_names(model.layout().columns(), names);
    if (layout.table().has(model.known_states)) names.push_back(model.known_states);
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
