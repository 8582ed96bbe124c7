// The command's effects, dwell times, constraints, smooths, families and forecasts, on a simulated
// file.

#include "support/command.hpp"
#include "support/layouts.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/io/model_file.hpp>

#include <complex>

using namespace pugmark;
using Json = nlohmann::json;

namespace {

struct Dives : Scratch {
  Dives() : Scratch(PUGMARK_PROGRAM) {
    Model truth = Hmm{
        2, Joint{Rounded{Gamma{"minutes"}}, NegativeBinomial{"buzzes"}, Binomial{"hits", "trials"},
                 Categorical{"call", {"=click", "none"}}, MultivariateNormal{"a", "b"}}};
    truth.set_dwell(Poisson{"dwell"});
    truth.parameters().emission << 3, 15, 2, 4, 0.5, 9, 1, 2, 0.2, 0.6, 4, 0.5, 0, 2, 1, 1, 0, 1, 1,
        1, 0.5, -0.5, 7, 3;
    truth.add_effect("minutes", "mean", Logistic{"heat"});
    truth.set("minutes", "mean:heat", {0, 0.25});
    io::save_model(path("truth.json"), truth);
    io::CsvWriter writer;
    const Tracks layout = covariate_tracks({400, 300, 300});
    for (const Column& column : layout.table().columns()) writer.add(column);
    writer.write(path("layout.csv"), layout.rows());
    (*this)("pugmark simulate truth.json layout.csv -o dives.csv");
  }

  [[nodiscard]] Json fit(const std::string& arguments) const {
    return Json::parse((*this)("pugmark fit dives.csv --json " + arguments).out);
  }
};

}  // namespace

TEST_CASE("a model with a little of everything is fitted, saved, decoded and forecast",
          "[command_models]") {
  const Dives shell;
  const auto result = shell(
      "pugmark fit dives.csv --stream 'minutes:rounded(gamma)' --stream buzzes:negative_binomial "
      "--stream 'hits:binomial(trials)' "
      "--stream call:categorical --stream a,b:multivariate_normal --effect 'minutes:mean ~ "
      "spline(heat, k=6) + random(id) + spline(trials, k=4)' "
      "--dwell poisson --share a:sd --fix b:sd=1,free -o model.json --tables tables");
  CHECK_THAT(result.out, mentions("poisson dwell") && mentions("effective parameters") &&
                             mentions("probability of none"));
  const io::ModelFile saved = io::load_model(shell.path("model.json"));
  CHECK_THAT(saved.model.get("dwell", "lambda")[0], near(7, 1));
  CHECK_THAT(saved.model.get("a,b", "correlation")[1], near(-0.5, 0.15));
  CHECK(saved.model.get("a", "sd")[0] == saved.model.get("a", "sd")[1]);
  CHECK((saved.model.is_fixed(saved.model.layout().locate("b", "sd"), 0) &&
         saved.smooths.size() == 6));
  io::Json again = io::to_json<Model>(saved);
  for (const char* part : {"streams", "effects", "dwell", "penalties"})
    CHECK(again[part] == saved.json[part]);
  CHECK_THAT(shell.text("tables/effect_curves.csv"), mentions("minutes,mean,heat"));
  CHECK(std::isfinite(shell.numbers("tables/parameters.csv",
                                    "standard_error")[0]));  // so its likelihood came back too

  shell("pugmark decode model.json dives.csv -o states.csv");
  const Numbers decoded = shell.numbers("states.csv", "state");
  const Numbers real = shell.numbers("dives.csv", "state");
  CHECK((detail::to_vector(decoded) - detail::to_vector(real)).cwiseAbs().mean() < 0.01);
  shell("pugmark forecast model.json dives.csv --steps 5 --quantiles 0.1,0.9 -o future.csv");
  CHECK(shell.numbers("future.csv", "minutes_q0.9").size() == 15);
  CHECK_THAT(shell.text("future.csv"), mentions("call_none") && mentions("b_mean"));
}

TEST_CASE("known states by name, forbidden transitions, and dwell times in a selection",
          "[command_models]") {
  const Dives shell;
  shell(
      R"(awk -F, 'NR == 1 { print $0 ",seen" } NR > 1 { print $0 "," (NR % 9 ? "" : $NF == 2 ? "Deep" : "shallow") }' dives.csv > a && mv a dives.csv)");
  const Json named = shell.fit("--stream a:student_t --known seen --state-names deep,shallow");
  CHECK(named["streams"][0]["parameters"]["location"][0] > 1.5);
  CHECK(shell.fit("--stream a:normal --states 3 --forbid 1:3")["transition"]["logits"][0][2][0]
            .is_null());
  CHECK(shell.fit("--stream a:normal --transition trials --effect 'a:mean ~ factor(trials)'")
            ["free_parameters"] == 31);
  CHECK_THAT(
      shell("pugmark select dives.csv --stream buzzes:negative_binomial --states 1:2 --dwell "
            "geometric,poisson")
          .out,
      mentions("homogeneous, poisson dwell. Its knee"));
  CHECK_THAT(
      shell.refusal("sed '5,50s/none/None/' dives.csv | pugmark fit - --stream call:categorical"),
      mentions("both 'None' and 'none'"));
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"--known seen", "is not a state; give its number"},
           {"--forbid 1:3", "has no state 3"},
           {"--dwell weibull", "choose geometric"},
           {"--effect a:mean", "write COLUMN:PARAMETER ~ TERMS"},
           {"--effect 'a:mean ~ spline(heat, k=2)'", "choose 4 to"},
           {"--stream hits:binomial", "give the trials"}})
    CHECK_THAT(shell.refusal("pugmark fit dives.csv --stream a:normal " + arguments),
               mentions(message));
}

TEST_CASE("a simulated hour runs through the day beside an effect of 12 hours",
          "[command_models]") {
  const Scratch shell{PUGMARK_PROGRAM};
  Model model = Hmm{2, Normal{"y"}, Sinusoidal{"hour"}};
  model.parameters().emission << 0, 4, 1, 2;
  model.add_effect("y", "mean", Sinusoidal{"hour", 12});
  io::save_model(shell.path("model.json"), model);
  shell("pugmark simulate model.json --rows 48 -o rows.csv");
  CHECK(shell.numbers("rows.csv", "hour")[23] == 23);
}

TEST_CASE("a column is read as a number and as levels at once, however it is spelled",
          "[command_models]") {
  const Scratch shell{PUGMARK_PROGRAM};
  Random random{1};
  std::string text = "year,clock,y\n";
  for (const int year : {2001, 2002, 2010, 2011, 2020}) {
    for (int row = 0; row < 120; ++row)
      text += concatenate(year, ".0,0", 2 * (row % 5), ":00,",
                          0.5 * (year - 2000) + random.normal(), "\n");
  }
  shell.write("years.csv", text);
  const std::string fit = " years.csv --stream y:normal --states 1 ";
  shell("pugmark fit" + fit + "--effect 'y:mean ~ year + random(year)' -o trend.json");
  CHECK_THAT(io::load_model(shell.path("trend.json")).model.get("y", "mean:year")[0],
             near(0.5, 0.03));
  CHECK_THAT(shell("pugmark decode trend.json years.csv").err,
             !mentions("new level") && !mentions("Warning"));
  CHECK_THAT(
      shell(
          R"(sed 's/"version": 2/"version": 1/' trend.json > old.json; pugmark decode old.json years.csv --force)")
          .err,
      mentions("trend in 'year' to the order of its levels"));
  shell("pugmark fit" + fit +
        "--effect 'y:mean ~ sinusoidal(clock)' --effect 'y:sd ~ factor(clock)' -o clock.json && "
        "pugmark report clock.json years.csv -o clock.html");
  // The best model has only the factor, but its levels were named beside a candidate with the
  // number.
  shell(
      "pugmark select years.csv --stream y:normal --states 2 --transition year --transition "
      "'factor(year)' --json > both.json");
  shell.write("factor.json", Json::parse(shell.text("both.json"))[1].dump());
  shell("pugmark decode factor.json years.csv");
}

TEST_CASE("a simulated trend goes on past its cycle", "[command_models]") {
  const Scratch shell{PUGMARK_PROGRAM};
  Model model = Hmm{2, Normal{"y"}, Terms{Sinusoidal{"day", 7}, Logistic{"day"}}};
  model.parameters().emission << 0, 4, 1, 2;
  io::save_model(shell.path("model.json"), model);
  shell("pugmark simulate model.json --rows 20 -o rows.csv");
  CHECK(shell.numbers("rows.csv", "day")[19] == 19);
}

TEST_CASE("a pull toward a place is found from positions", "[command_models]") {
  const Scratch shell{PUGMARK_PROGRAM};
  Random random{1};
  std::string text = "x,y\n";
  std::complex<double> place{5000, 0};
  for (std::complex<double> heading{0, 1}; text.size() < 60000;) {
    text += concatenate(place.real() + 1000, ",", place.imag() + 2000, "\n");
    heading = std::polar(
        1.0, VonMises::sample(random, {std::arg(heading - 0.6 * place / std::abs(place)), 5}));
    place += 100 * random.gamma(3) * heading;
  }
  shell.write("walk.csv", text);
  const Json model = Json::parse(shell("pugmark fit walk.csv --states 1 --goal 1000,2000 --effect "
                                       "'angle:mean ~ toward(goal)' --fix angle:mean=0 --json")
                                     .out);
  CHECK_THAT(model["streams"][1]["parameters"]["mean:toward(goal)"][0].get<double>(),
             near(0.6, 0.05));
}
