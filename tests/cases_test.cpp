// The conclusions that the command draws from messy studies, and the models of earlier releases.

#include "support/command.hpp"
#include "support/shared.hpp"

#include <nlohmann/json.hpp>

using namespace pugmark;
using Json = nlohmann::json;

namespace {

/// With the shared folder as `shared`.
struct Studies : Scratch {
  Studies() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::create_directory_symlink(std::filesystem::absolute(shared_path("")),
                                              path("shared"));
  }
};

}  // namespace

TEST_CASE("every released model decodes as it did", "[cases]") {
  const Studies shell;
  const io::Sheet expected = io::read_sheet(shared_path("released_models/expected.csv"));
  REQUIRE(expected.rows() >= 6);
  for (Index row = 0; row < expected.rows(); ++row) {
    CAPTURE(expected.cell(row, 0));
    shell(concatenate("pugmark decode shared/released_models/", expected.cell(row, 0),
                      ".json shared/released_models/collar.csv -o states.csv"));
    CHECK_THAT(detail::to_vector(shell.numbers("states.csv", "probability_1")).sum(),
               near(io::numbers(expected, 1)[row], 1e-6));
  }
}

TEST_CASE("gaps are not published as behaviour", "[cases]") {
  const Studies shell;
  for (const std::string study : {"off_at_night", "schedule_changes", "mixed_schedules"}) {
    CAPTURE(study);
    const auto result =
        shell("pugmark fit shared/cases/studies/" + study + ".csv.gz --tables tables");
    CHECK_THAT(result.out, mentions("% coverage") && mentions(" h "));
    CHECK_THAT(shell.numbers("tables/states.csv", "share")[0], near(0.6, 0.03));
    CHECK_THAT(shell.numbers("tables/states.csv", "mean_bout_hours")[0], near(10, 1));
    for (const double share : shell.numbers("tables/time_budgets.csv", "share")) CHECK(share < 0.7);
  }
  CHECK_THAT(shell.text("tables/individuals.csv"), mentions("\nb,1499,") && mentions("\nc,0,0,"));
  CHECK(shell.numbers("tables/time_budgets.csv", "share").size() == 4);
}

TEST_CASE("a dropped collar has no state, from the fixes or from their steps", "[cases]") {
  const Studies shell;
  shell(
      "gzip -dc shared/cases/studies/dropped_collar.csv.gz > fixes.csv; pugmark prepare fixes.csv "
      "-o steps.csv");
  for (const std::string file : {"fixes.csv", "steps.csv"}) {
    CHECK_THAT(shell("pugmark fit -o model.json " + file).out,
               mentions("from 2021-04-28 07:00:00 to 2021-05-02 11:00:00"));
    shell("pugmark decode model.json -o states.csv " + file);
    const Numbers states = shell.numbers("states.csv", "state");
    CHECK(std::all_of(states.begin() + 1399, states.begin() + 1500, is_missing));
    CHECK(std::ranges::count_if(states, is_missing) == 101);
  }
  CHECK(
      Json::parse(shell("pugmark fit fixes.csv --zeros mass --json").out)["fit"]["observed_rows"] ==
      5996);
}

TEST_CASE("an unseen animal is decoded as well as the herd", "[cases]") {
  const Studies shell;
  shell(
      "pugmark fit shared/cases/studies/herd.csv.gz --stream step:lognormal --effect 'step:meanlog "
      "~ random(id)' -o model.json");
  shell("pugmark decode model.json shared/cases/studies/new_animal.csv.gz -o states.csv");
  CHECK((detail::to_vector(shell.numbers("states.csv", "state")) -
         detail::to_vector(shell.numbers("states.csv", "true")))
            .cwiseAbs()
            .mean() < 0.04);
}

TEST_CASE("the elk's model in kilometres has moveHMM's maximum, and refuses metres", "[cases]") {
  const Studies shell;
  shell(
      "pugmark fit shared/data/elk_steps.csv --transition water --zeros mass -o water.json; "
      "pugmark fit shared/data/elk_steps.csv -o model.json");
  const Json reference = Json::parse(io::read_bytes(shared_path("reference/elk_gamma.json")));
  CHECK(Json::parse(shell.text("water.json"))["log_likelihood"] >
        reference["log_likelihood"].get<double>() - 1e-4);
  for (const std::string command : {"decode", "forecast", "report"})
    CHECK_THAT(shell.refusal("pugmark " + command + " model.json shared/data/elk.csv"),
               mentions("metres where the model has kilometres"));
  shell("pugmark decode model.json shared/data/elk.csv --force");
  CHECK_THAT(
      shell.refusal("sed 1s/dist_water/water/ shared/data/elk.csv | pugmark decode water.json -"),
      mentions("covariate 'water'"));
}

TEST_CASE("the seals' one-way model has one maximum under two numberings", "[cases]") {
  const Studies shell;
  const auto fitted = [&](const std::string& forbidden) {
    return Json::parse(shell("pugmark fit shared/data/elephant_seals.csv --states 4 --effort 0.3 "
                             "--json $(printf -- '--forbid %s ' " +
                             forbidden + ")")
                           .out);
  };
  const Json given = fitted("1:3 1:4 2:1 3:1 3:4 4:1 4:2 4:3");
  CHECK(given["fit"]["reached_best"] > 3);
  CHECK_THAT(given["log_likelihood"].get<double>(),
             near(fitted("3:1 3:4 2:3 1:3 1:4 4:3 4:2 4:1")["log_likelihood"], 0.01));
}

TEST_CASE("each awkward file gives its steps", "[cases]") {
  const Studies shell;
  struct Expected {
    const char* file;
    Index rows;
    Index steps;
    const char* note;
  };
  for (const auto& [file, rows, steps, note] :
       std::vector<Expected>{{"time_zone_name.csv", 12, 4, "1h apart"},
                             {"time_day_of_year.csv", 12, 4, "1h apart"},
                             {"frame_gaps.csv", 12, 4, "frames"},
                             {"time_date_and_hour.csv", 73, 72, "1h apart"},
                             {"readxl_time.csv", 200, 199, "1h apart"},
                             {"local_before_utc.csv", 12, 11, "'UTC_DateTime'. Clock: UTC"},
                             {"seconds_as_serial.csv", 5, 4, "1s apart"},
                             {"serial_one_zero.csv", 200, 197, "1h apart"},
                             {"unix_ns.csv", 12, 11, "1h apart"},
                             {"id_not_recognised.csv", 80, 78, "2 individuals"},
                             {"move_local_identifier.csv", 12, 10, "2 individuals"},
                             {"empty_rows_are_time.csv", 7, 2, "Inserted 3"},
                             {"planar_failed_zero.csv", 80, 65, "7 rows with a failed fix"},
                             {"sentinel_position.csv", 5, 4, "1 row with a failed fix"},
                             {"marked_outliers.csv", 80, 73, "Dropped 3 rows marked"},
                             {"gps_argos_fill.csv", 199, 120, "40 rows of another sensor"},
                             {"gps_acc.csv", 200, 199, "1200 rows of another sensor"},
                             {"hemisphere_column.csv", 4, 3, "4 of 4"},
                             {"long_position_names.csv", 6, 5, "degrees"},
                             {"accelerometer_xy.csv", 6, 5, "degrees"},
                             {"units_row.csv", 6, 5, "1h apart"},
                             {"joined_bom.csv", 12, 10, "2 individuals"},
                             {"r_write_table.tsv", 12, 11, "degrees"},
                             {"sf_wkt.csv", 12, 11, "degrees"},
                             {"no_header.csv --lat 2 --lon 3", 6, 5, "1h apart"},
                             {"three_row_header.csv --x back --y back", 6, 5, "'back_x'"},
                             {"two_schedules.csv", 31, 30, "every 1h (31% of the time) and 90min"},
                             {"interpolate_counts.csv --interval 1h --interpolate", 15, 4,
                              "Kept 6 of 7 rows.\nDropped 1 row between"}}) {
    CAPTURE(file);
    CHECK_THAT(shell(concatenate("pugmark prepare -o steps.csv shared/cases/files/", file)).err,
               mentions(note));
    Numbers lengths = shell.numbers("steps.csv", "step");
    CHECK(std::ssize(lengths) == rows);
    std::erase_if(lengths, is_missing);
    CHECK(std::ssize(lengths) == steps);
    CHECK(std::ranges::all_of(lengths, [](double step) { return step > 0 && step < 4000; }));
  }
  for (const auto& [file, cause] :
       {std::pair{"time_spreadsheet_damaged", "only minutes and seconds"},
        {"stray_quote", "line 12"},
        {"utm_zones", "'utm-zone'"},
        {"no_header", "no header"}})
    CHECK_THAT(shell.refusal(concatenate("pugmark prepare shared/cases/files/", file, ".csv")),
               mentions(cause));
  shell(
      "pugmark dives shared/cases/files/seconds_of_day.csv -o slow.csv; pugmark dives "
      "shared/cases/files/serial_5hz.csv -o fast.csv");
  CHECK(shell.numbers("slow.csv", "duration") == Numbers(4, 60));
  CHECK_THAT(shell.numbers("fast.csv", "duration"), Catch::Approx(Numbers(4, 12)));
  CHECK_THAT(shell("pugmark fit shared/cases/files/streams_ignore_time.csv").err,
             mentions("80 rows, 1h apart, as 2 tracks"));
  CHECK_THAT(shell.run("pugmark fit shared/cases/files/lone_outlier.csv --stream y:normal").err,
             mentions("100 in line 2"));
}

TEST_CASE("bursts, a file's own hour and shuffled steps give the truth", "[cases]") {
  const Studies shell;
  const auto fitted = [&](const std::string& arguments) {
    return Json::parse(shell("pugmark fit --json shared/cases/studies/" + arguments).out);
  };
  const Json means = fitted("bursts.csv.gz")["streams"][0]["parameters"]["mean"];
  CHECK_THAT(means[0].get<double>(), near(60, 4));
  CHECK_THAT(means[1].get<double>(), near(700, 40));
  CHECK(fitted("own_hour.csv.gz --transition 'sinusoidal(hour)'")["transition"]["logits"] ==
        fitted("own_hour.csv.gz --transition 'sinusoidal(local)'")["transition"]["logits"]);
  const double logit = fitted("steps_shuffled_with_gaps.csv.gz")["transition"]["logits"][0][1][0];
  CHECK_THAT(1 / (1 + std::exp(-logit)), near(0.12, 0.01));
}
