// The pugmark command, on simulated files.

#include "support/command.hpp"

#include <nlohmann/json.hpp>

#include <numeric>

using namespace pugmark;
using Json = nlohmann::json;

namespace {

/// With the simulated file collar.csv, from which every 40th fix is missing.
struct Collar : Scratch {
  Collar() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("truth.json"));
    (*this)(
        "pugmark simulate truth.json --tracks 2 --rows 600 --collar=179.99,-40 | sed "
        "'s/,state$/,truth/' | "
        "awk 'NR == 1 { print $0 \",heat,habitat\" } NR > 1 && NR % 40 { print $0 \",\" NR % 7 "
        "\",\" (NR % 3 ? \"fen\" : \"=1+1\") }' > collar.csv");
  }

  [[nodiscard]] Json fit(const std::string& arguments) const {
    return Json::parse((*this)("pugmark fit --json " + arguments).out);
  }
};

double agreement(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{}, std::equal_to{}) /
         static_cast<double>(a.size());
}

}  // namespace

TEST_CASE("a collar file alone gives the model that made it", "[command]") {
  const Collar shell;
  const auto result = shell("pugmark fit collar.csv -o model.json");
  CHECK_THAT(result.out,
             mentions("gamma + von_mises") && mentions("converged") && mentions("95% interval"));
  CHECK_THAT(result.out, mentions("misses the daily cycle of 'step'"));
  CHECK_THAT(shell("pugmark fit collar.csv --transition 'sinusoidal(hour)'").out,
             !mentions("attention"));
  CHECK_THAT(result.err, mentions("Inserted 30 rows") && mentions("1h apart"));
  const Json model = Json::parse(shell.text("model.json"));
  CHECK_THAT(model["streams"][0]["parameters"]["mean"][1].get<double>(), near(700, 80));
  CHECK(model["free_parameters"] == 11);
  CHECK(shell.fit("collar.csv --threads 1") == model);
}

TEST_CASE("the tutorial's commands run", "[command]") {
  const Scratch shell{PUGMARK_PROGRAM};
  std::filesystem::create_directory_symlink(std::filesystem::absolute("examples"),
                                            shell.path("examples"));
  const std::string page = io::read_bytes("docs/tutorial.md");
  for (std::size_t at = page.find("```sh"); at != std::string::npos; at = page.find("```sh", at)) {
    at += 5;
    shell("set -e" + page.substr(at, page.find("```", at) - at));
  }
  for (const char* file : {"report.html", "states.csv", "future.csv"})
    CHECK(shell.text(file).size() > 1000);
  // The last of 1,000 hourly fixes from the new year has no step yet.
  CHECK_THAT(shell.text("future.csv"),
             mentions("1,1,2000-02-11 15:00") && mentions("1,24,2000-02-12 14:00"));
}

TEST_CASE("raw, prepared, gzipped and piped files fit alike, with covariates filled", "[command]") {
  const Collar shell;
  shell("pugmark prepare collar.csv --solar -o steps.csv && gzip -c collar.csv > collar.gz");
  CHECK(shell.text("steps.csv")
            .starts_with("id,track,time,x,y,step,angle,hour,solar_hour,inserted,truth,heat,"
                         "habitat\n1,1,2000-01-01 00:00:00,179.99,-40,"));
  CHECK_THAT(shell.text("steps.csv"), !mentions(",=1+1"));
  const std::string terms =
      " --transition 'sinusoidal(solar_hour) + habitat + heat' --stream step:lognormal";
  const Json raw = shell.fit("collar.csv" + terms);
  for (const std::string source : {"steps.csv", "collar.gz", "- < collar.gz"}) {
    CHECK_THAT(shell.fit(source + terms)["log_likelihood"].get<double>(),
               near(raw["log_likelihood"], 1e-6));
  }
  CHECK(raw["transition"]["levels"]["habitat"] == Json{"=1+1", "fen"});
  CHECK(shell.fit("steps.csv --states 1 --stream heat:poisson")["fit"]["observed_rows"] == 1170);
  CHECK_THAT(shell.fit("collar.csv --transition 'hourly(timestamp)'")["aic"].get<double>(),
             near(shell.fit("steps.csv --transition 'hourly(time)'")["aic"], 1e-6));
}

TEST_CASE("decoding keeps the user's rows, and treats new data as the model's", "[command]") {
  const Collar shell;
  shell(
      "pugmark fit collar.csv --transition habitat -o model.json; (head -1 collar.csv; tail -n +2 "
      "collar.csv | sort -r; tail -1 collar.csv) |"
      "awk -F, -v OFS=, '{ print $7, $4, $3, $5, $2, $1 }' > new.csv; pugmark decode model.json "
      "new.csv -o states.csv");
  CHECK(shell.numbers("states.csv", "latitude") == shell.numbers("new.csv", "latitude"));
  const Numbers states = shell.numbers("states.csv", "state");
  CHECK(agreement(states, shell.numbers("new.csv", "truth")) > 0.88);
  CHECK(is_missing(states.back()));
  CHECK_THAT(shell.numbers("states.csv", "probability_1")[5] +
                 shell.numbers("states.csv", "probability_2")[5],
             near(1, 1e-12));
  CHECK_THAT(shell.refusal(
                 "sed 9s/fen/town/ collar.csv | sed 9s/=1+1/town/ | pugmark decode model.json -"),
             mentions("line 9") && mentions("'town'"));
  CHECK_THAT(
      shell.refusal("pugmark prepare collar.csv --interval 2h | pugmark decode model.json -"),
      mentions("--interval 1h"));
  CHECK_THAT(shell.refusal("sed 's/\"converged\"/\"iteration limit\"/' model.json > early.json; "
                           "pugmark decode early.json collar.csv"),
             mentions("did not converge"));
  CHECK_THAT(shell.refusal("pugmark prepare collar.csv --interval 2h | cut -d, -f1-3,6,7,12 | "
                           "pugmark decode model.json -"),
             mentions("are 2h apart"));
  shell(
      "awk -F, -v OFS=, 'NR == 10 { x = $3; y = $4 } NR > 10 && NR < 16 { $3 = x; $4 = y } 1' "
      "collar.csv | pugmark decode model.json - -o still.csv");
  CHECK(std::ranges::count_if(shell.numbers("still.csv", "state"), is_missing) == 5);
  CHECK_THAT(shell.refusal("pugmark simulate model.json"), mentions("needs 'habitat'"));
  shell("pugmark simulate model.json collar.csv --gps-error 5 -o again.csv");
  CHECK(shell.numbers("again.csv", "step").size() == 1200);
}

TEST_CASE("selection ranks the candidates and saves the best", "[command]") {
  const Collar shell;
  const auto result = shell(
      "pugmark select collar.csv --states 1:2 --stream step:gamma,exponential --transition "
      "homogeneous "
      "--transition 'sinusoidal(hour)' --best best.json -o table.csv --cross-validate track "
      "--folds 2");
  CHECK_THAT(result.out, mentions("Best by BIC: 2 states; gamma; sinusoidal(hour)") &&
                             mentions("the most that were offered"));
  CHECK(shell.numbers("table.csv", "cross_validated").size() == 8);
  CHECK(Json::parse(shell.text("best.json"))["bic"] ==
        std::ranges::min(shell.numbers("table.csv", "bic")));
}

TEST_CASE("a report's densities integrate to 1, and other data gets no intervals", "[command]") {
  const Collar shell;
  shell(
      "pugmark fit collar.csv --where id=2 -o model.json && pugmark report model.json collar.csv "
      "--tables own -o own.html && "
      "head -300 collar.csv | pugmark report model.json - --tables other -o other.html && "
      "for part in total observed; do grep -E \"^(stream|angle,$part)\" own/densities.csv > "
      "$part.csv; done");
  for (const char* part : {"total.csv", "observed.csv"}) {
    CHECK_THAT(detail::to_vector(shell.numbers(part, "density")).mean() * 2 * pi, near(1, 0.01));
  }
  CHECK(shell.numbers("own/parameters.csv", "standard_error")[0] > 0);
  CHECK(is_missing(shell.numbers("other/parameters.csv", "standard_error")[0]));
  CHECK_THAT(shell.text("other.html"), mentions("not the data that the model was fitted to"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --report r.html --state-names a,b,c"),
             mentions("each of the model's states"));
}

TEST_CASE("groups, fixed values, zeros and gaps in covariates", "[command]") {
  const Collar shell;
  const Json grouped =
      shell.fit("collar.csv --groups 2 --initial stationary --fix angle:mean=pi,0 --starts 8");
  CHECK(grouped["groups"].size() == 2);
  CHECK(grouped["free_parameters"] == 11);
  shell.write("table.csv", "y,z\n0,1\n1.5,NA\n2,2\n0,1\n4,3\n");
  const auto result = shell("pugmark fit table.csv --stream y:exponential --states 1 --json");
  CHECK_THAT(result.err, mentions("zero mass for the 2 zeros"));
  CHECK_THAT(Json::parse(result.out)["streams"][0]["parameters"]["zero_mass"][0].get<double>(),
             near(0.4, 1e-5));
  CHECK(
      shell.fit("table.csv --stream y:exponential --states 1 --zeros missing --transition z --fill")
          ["fit"]["observed_rows"] == 3);
  CHECK_THAT(shell.refusal("pugmark fit table.csv --stream y:normal --transition z"),
             mentions("line 3") && mentions("--fill"));
}

TEST_CASE("bad usage exits with 2, a failed fit with 1, and neither harms a file", "[command]") {
  const Collar shell;
  const std::string before = shell.text("collar.csv");
  CHECK_THAT(shell("pugmark --version; pugmark fit --help").out,
             mentions("pugmark 0.") && mentions("Examples"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --stats 2"), mentions("--stats"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --stream step:gama"), mentions("'gamma'"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --transition depth"),
             mentions("'heat', 'habitat'"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --where id=3"), mentions("has '1', '2'"));
  CHECK_THAT(shell.refusal("pugmark fit collar.csv --states 2:3"), mentions("pugmark select"));
  CHECK_THAT(shell.refusal("pugmark prepare collar.csv -o ./collar.csv"),
             mentions("already an input"));
  CHECK_THAT(shell.refusal("pugmark prepare collar.csv -o nowhere/steps.csv"),
             mentions("cannot write"));
  CHECK_THAT(shell.refusal("gzip -c collar.csv | head -c 3000 | pugmark prepare -"),
             mentions("cannot read"));
  CHECK_THAT(shell.refusal("pugmark decode collar.csv collar.csv"), mentions("as a model"));
  shell.write("ties.csv", "y\n1\n1\n1\n2\n2\n2\n");
  const auto collapsed = shell.run("pugmark fit ties.csv --stream y:normal -o truth.json");
  CHECK(collapsed.status == 1);
  CHECK_THAT(collapsed.err, mentions("collapsed"));
  CHECK(shell.run("pugmark prepare collar.csv > /dev/full").status == 1);
  CHECK(shell.run("ulimit -f 8; pugmark prepare collar.csv -o truth.json").status !=
        0);  // stopped by a signal, midway
  CHECK(shell.text("truth.json") == io::read_bytes("examples/demo_model.json"));
  CHECK_THAT(shell("ls -A").out, !mentions(".tmp"));
  CHECK(shell.text("collar.csv") == before);
}
