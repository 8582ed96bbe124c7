// The study layer on tables in memory, as a binding calls it. docs/study.md shows the first case.

#include "support/catch.hpp"

#include <pugmark/report/report.hpp>
#include <pugmark/study/study.hpp>

using namespace pugmark;

namespace {

/// Two animals' simulated hourly fixes, with typed times, and each row's true `state`.
Table collar_in_memory() {
  return study::simulate(study::load_fit("examples/demo_model.json"),
                         {.tracks = 2, .rows = 400, .collar = {{11, 48}}})
      .table;
}

}  // namespace

TEST_CASE("a study runs from a table in memory to states, tables and a page", "[study]") {
  const Table fixes = collar_in_memory();
  const std::string shell = "<p>/*REPORT*/</p>";

  const study::Plan plan =
      study::set_up(fixes, {.where = {"id=2"}, .state_names = {"rest", "travel"}},
                    {.transitions = {"sinusoidal(hour)"}});
  const study::Fit fitted = study::fit(plan);
  const std::string file = io::json_text(study::model_json(fitted));

  const study::Fit loaded = study::fit_of(io::parse_model(file, "saved"), "saved");
  const study::Data data = study::replay(loaded, fixes);
  const Table states = study::decode(loaded, data).table;

  study::Assessment assessment{loaded, data};
  const report::Contents contents = report::contents(assessment);
  const std::string html = report::page(contents, shell);

  REQUIRE(states.rows() == 800);
  Index right = 0;
  for (Index row = 0; row < 800; ++row)
    right += states.numbers("state")[row] == fixes.numbers("state")[row] ? 1 : 0;
  CHECK(right > 350);
  CHECK(std::ranges::count_if(states.numbers("state"), is_missing) == 400);
  CHECK(states.labels("state_name")[400] ==
        (states.numbers("state")[400] == 1 ? "rest" : "travel"));
  CHECK(io::json_text(study::model_json(loaded)) == file);
  CHECK(assessment.own_data);
  CHECK(report::summary_tables(assessment).at("individuals").table.numbers("observed_rows") ==
        Numbers{399});
  const Table& series = contents.tables.at("series").table;
  CHECK(series.column("time").timestamps);
  CHECK(series.numbers("time").front() == fixes.numbers("timestamp")[400]);
  CHECK(html.starts_with("<p>{"));
  CHECK_THAT(html, mentions("`where` keeps 400 of 800 rows") && !mentions(" --"));
  CHECK_THROWS_WITH(report::page(contents, "<p></p>"), mentions("/*REPORT*/"));
}

TEST_CASE("typed columns are taken as they are, and labels as a file's cells", "[study]") {
  constexpr double noon = 1615723200;  // 2021-03-14 12:00:00
  const Table places{{"animal", Names{"NA", "NA", "NA", "NA"}},
                     {"easting", {1000, 1003, 1003, 1009}},
                     {"northing", {2000, 2004, 2016, 2024}},
                     {"heat", {1, 2, 3, 4}}};
  const Table typed{Column::of_timestamps("when", {noon, noon + 3600, noon + 7200, noon + 14400})};
  const Table written{{"when", Names{"14/03/2021 12:00", "14/03/2021 13:00", "14/03/2021 14:00",
                                     "14/03/2021 16:00"}}};
  const Table parts{{"year", Numbers(4, 2021)},
                    {"month", Numbers(4, 3)},
                    {"day", Numbers(4, 14)},
                    {"hour", {12, 13, 14, 16}}};
  for (const Table& times : {typed, written, parts}) {
    Table table = places;
    for (const Column& column : times.columns()) table.set(column);
    const study::StepTable steps = study::prepare(table, {.id = "animal"});
    CHECK(steps.table.column("time").timestamps);
    CHECK(steps.table.numbers("time")[3] == noon + 10800);
    CHECK(steps.table.labels("id")[0] == "NA");
    CHECK(steps.table.numbers("step")[0] == 5);
    CHECK(steps.table.numbers("step")[1] == 12);
    CHECK(steps.sources == RowList{0, 1, 2, 2, 3});
    REQUIRE(steps.carried.size() == 1);
    CHECK(steps.carried[0].column == 3);
  }
  const Table record{{"time", {0, 1, 2, 3, 4, 5, 6}}, {"depth", {0, 0, 9, 20, 8, 0, 0}}};
  const Table dives = study::dives(record).table;
  CHECK(dives.numbers("duration") == Numbers{3});
  CHECK(dives.numbers("max_depth") == Numbers{20});
}

TEST_CASE("notes and errors leave the spelling of options to the caller", "[study]") {
  const Table table{{"y", {0, 1.5, 2, 0, 4}}, {"z", {1, missing, 2, 1, 3}}};
  const auto as_argument = [](io::Option option, std::string_view value) {
    return concatenate(option.name, " = \"", value, "\"");
  };
  study::Notes heard;
  const study::Control control{.on_note = [&](const study::Note& note) { heard.push_back(note); }};
  const study::Notes notes = study::set_up(table, {}, {.streams = {"y:gamma"}}, control).data.notes;
  REQUIRE(notes.size() == 3);
  CHECK(heard.size() == 3);
  CHECK(notes[2].kind == study::Note::Kind::zeros);
  CHECK(notes[2].severity == study::Note::Severity::fact);
  CHECK(notes[2].option() == study::option::zeros);
  CHECK_THAT(notes[2].message.text(as_argument),
             mentions("zeros = \"missing\" would leave them out"));
  try {
    study::set_up(table, {}, {.streams = {"y:normal"}, .transitions = {"z"}});
    FAIL("a missing covariate was accepted");
  } catch (const io::OptionError& error) {
    CHECK(error.message.option() == study::option::fill);
    CHECK_THAT(error.what(), mentions("'z', row 2") && mentions("add `fill`"));
  }
}

TEST_CASE("every long call can be stopped", "[study]") {
  const Table fixes = collar_in_memory();
  const study::Plan plan = study::set_up(fixes);
  const study::Fit fitted = study::fit(plan);
  const study::Control stop{.progress = [](const Progress&) { return false; }};
  CHECK_THROWS_AS(study::prepare(fixes, {}, false, stop), Stopped);
  CHECK_THROWS_AS(study::dives(fixes, {}, "state", {}, stop), Stopped);
  CHECK_THROWS_AS(study::set_up(fixes, {}, {}, stop), Stopped);
  CHECK_THROWS_AS(study::replay(fitted, fixes, {}, stop), Stopped);
  CHECK_THROWS_AS(study::decode(fitted, plan.data, {}, stop), Stopped);
  CHECK_THROWS_AS(study::forecast(fitted, plan.data, {}, false, stop), Stopped);
  CHECK_THROWS_AS(study::simulate(fitted, {}, stop), Stopped);
  CHECK_THROWS_AS(study::Assessment(fitted, plan.data, false, stop), Stopped);
  study::Assessment assessment{fitted, plan.data};
  CHECK_THROWS_AS(report::contents(assessment, nullptr, stop), Stopped);

  const study::Fit unfinished = study::fit(plan, {}, stop);
  CHECK(unfinished.status == Status::cancelled);
  CHECK_THROWS_WITH(study::decode(unfinished, plan.data), mentions("add `force`"));

  const study::Control in_second{.progress = [](const study::TaskProgress& now) {
    return now.task != study::Task::fitting || now.candidate < 2 || now.candidates != 3;
  }};
  const Table ranks =
      study::ranking(study::select(study::set_up(fixes, {}, {.states = "2:4"}), {}, {}, in_second));
  CHECK(ranks.labels("status").levels == Names{"converged", "cancelled"});
  CHECK(ranks.numbers("states") == Numbers{2, 3});
}

TEST_CASE("a study's intervals, residuals and tests come as tables", "[study]") {
  const Table fixes = collar_in_memory();
  const study::Plan plan =
      study::set_up(fixes, {.where = {"id=2"}}, {.transitions = {"sinusoidal(hour)"}});
  const study::Fit fitted = study::fit(plan);
  const Uncertainty uncertainty = study::uncertainty(fitted, plan.data);
  const Numbers errors = study::parameter_table(uncertainty.parameters()).numbers("standard_error");
  const Matrix covariance = uncertainty.covariance();
  const Estimate gap = uncertainty.delta(
      [](const Model& model) { return model.get("step", "mean")[0] - model.get("step", "sd")[0]; });
  CHECK_THAT(covariance(0, 0), close_to(square(errors[0]), 1e-9));
  CHECK_THAT(covariance(0, 0) + covariance(2, 2) - 2 * covariance(0, 2),
             close_to(square(gap.standard_error), 1e-5));
  CHECK(is_missing(covariance(0, covariance.cols() - 1)));  // one track's start is on a boundary

  const Table draws = study::bootstrap(fitted, plan.data, {.count = 200}).table;
  CHECK_THAT(study::bootstrap_intervals(fitted, draws).numbers("standard_error")[0],
             close_to(errors[0], 0.2));
  const Numbers residuals = study::residuals(fitted, plan.data).table.numbers("step");
  CHECK(std::ranges::count_if(residuals, is_missing) == 401);
  CHECK_THAT(band_of(residuals).sd, near(1, 0.1));

  const study::Fit plain = study::fit(study::set_up(fixes, {.where = {"id=2"}}));
  CHECK(study::compare(plain, fitted, plan.data).p_value < 1e-3);
  CHECK_THROWS_WITH(study::uncertainty(fitted, study::replay(fitted, fixes, {.where = {"id=1"}})),
                    mentions("not the data"));
}

TEST_CASE("a sheet's table has numbers only where that loses nothing", "[study]") {
  const Table table = study::table_of(
      {"tag;serial;heat;clock\n007;12345678901234567;1,5;07:30\n008;2;NA;08:30\n", "text"});
  CHECK(table.labels("tag").levels == Names{"007", "008"});
  CHECK(table.labels("serial")[0] == "12345678901234567");
  CHECK(table.numbers("heat")[0] == 1.5);
  CHECK(table.labels("clock")[1] == "08:30");
}
