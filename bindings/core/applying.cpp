// A model on some data: states, forecasts, simulations and the report.

#include "calls.hpp"
#include "inputs.hpp"

#include <pugmark/io/output.hpp>
#include <pugmark/report/page.hpp>
#include <pugmark/study/decode.hpp>
#include <pugmark/study/forecast.hpp>
#include <pugmark/study/simulate.hpp>

namespace core {

namespace {

/// What a figure needs to know of each stream's axis, for a language that does not read JSON.
Table axes_of(const io::Json& description) {
  Table table;
  const std::vector<io::Json> streams = description.at("streams");
  for (const char* name : {"name", "unit"}) {
    study::detail::add_column(table, name, streams,
                              [&](const io::Json& one) { return one.at(name).get<std::string>(); });
  }
  for (const char* name : {"log", "angle", "count"}) {
    study::detail::add_column(table, name, streams,
                              [&](const io::Json& one) { return one.at(name).get<bool>(); });
  }
  table.set({"geographic", Numbers(streams.size(), description.at("geographic") ? 1 : 0)});
  return table;
}

void send_tables(Call& call, const pugmark::report::Contents& contents) {
  Words names;
  Words notes;
  for (const auto& [name, tidy] : contents.tables) {
    if (tidy.table.rows() == 0) continue;
    call.send(name, tidy.table);
    names.push_back(name);
    notes.push_back(tidy.note);
  }
  call.send("contents", {{"table", names}, {"note", notes}});
  call.send("axes", axes_of(contents.description));
}

}  // namespace

void decode(Call& call) {
  const study::Fit fit = fit_in(call);
  const study::DecodeOptions options{call.get<bool>("local"), call.get<bool>("force")};
  const study::Data data = Source{call}.replay(fit);
  call.send("table", study::decode(fit, data, options, call.begin()).table);
}

void forecast(Call& call) {
  const study::Fit fit = fit_in(call);
  ForecastOptions options;
  call.read("steps", options.steps);
  call.read("quantiles", options.quantiles);
  const auto force = call.get<bool>("force");
  const study::Data data = Source{call}.replay(fit);
  call.send("table", study::forecast(fit, data, options, force, call.begin()).table);
}

void simulate(Call& call) {
  const study::Fit fit = fit_in(call);
  study::SimulateOptions options;
  call.read("tracks", options.tracks);
  call.read("rows", options.rows);
  call.read("seed", options.seed);
  call.read("positions", options.positions);
  call.read("gps_error", options.gps_error);
  if (const auto place = call.get<Numbers>("collar"); !place.empty()) {
    if (place.size() != 2)
      throw io::OptionError(study::option::collar, " takes a longitude and a latitude");
    options.collar = {place[0], place[1]};
  }
  const Source source{call};
  const study::Control& control = call.begin();
  if (source.given() && (options.tracks != study::SimulateOptions{}.tracks ||
                         options.rows != study::SimulateOptions{}.rows))
    throw InputError("`tracks` and `rows` make new individuals; leave out either them or the data");
  call.send("table", source.given()
                         ? study::simulate(fit, source.replay(fit, false), options, control).table
                         : study::simulate(fit, options, control).table);
}

void report(Call& call) {
  const study::Fit fit = fit_in(call);
  const auto force = call.get<bool>("force");
  const auto path = call.get<std::string>("path");
  const auto shell = call.get<std::string>("shell");
  const auto caveat = call.get<std::string>("caveat");
  const auto as_json = call.get<bool>("json");
  if (!path.empty()) io::require_format(path, io::Content::page);
  const study::Data data = Source{call}.replay(fit);
  const study::Control& control = call.begin();
  study::Assessment assessment{fit, data, force, control};
  if (!caveat.empty())
    study::detail::add_warning(assessment.attention, study::Note::Kind::states, caveat);
  auto contents = pugmark::report::contents(assessment, nullptr, control);
  if (const pugmark_table* selection = call.table("selection"))
    contents.tables["selection"].table = table_of(*selection);

  if (!path.empty()) {
    io::write_file(path, pugmark::report::page(contents, io::read_bytes(shell), call.spelling()));
  } else if (as_json) {
    call.send_text("json", pugmark::report::page_data(contents, call.spelling()));
  } else {
    send_tables(call, contents);
  }
}

}  // namespace core
