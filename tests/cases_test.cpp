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
