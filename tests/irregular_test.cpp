// The pugmark command, on fixes with errors and on streams at irregular times.

#include "support/argos.hpp"
#include "support/command.hpp"
#include "support/shared.hpp"

#include <pugmark/data/geodesy.hpp>

#include <nlohmann/json.hpp>

using namespace pugmark;

namespace {

/// Simulated fixes in degrees, under an Argos file's names.
void write_argos(const Scratch& shell, const SimulatedArgos& animal) {
  const Table& fixes = animal.fixes;
  std::string text =
      "Ptt,Date,Longitude,Latitude,Semi-major axis,Semi-minor axis,Ellipse orientation\n";
  for (Index row = 0; row < fixes.rows(); ++row) {
    const auto cell = [&](const char* name) { return fixes.numbers(name)[row]; };
    const auto [lon, lat] = offset_from(179.9, -50, cell("x"), cell("y"));
    text += concatenate("17,", timestamp_text(19000 * seconds_per_day + cell("time")), ",", lon,
                        ",", lat, ",", cell("semi_major"), ",", cell("semi_minor"), ",",
                        cell("orientation"), "\n");
  }
  shell.write("argos.csv", text);
}

/// Two simulated states with stays of 2 and 6 hours, in which `y` grows with the wait.
void write_sightings(const Scratch& shell) {
  Random random{1};
  std::string text = "when,y,truth\n";
  int state = 0;
  for (double hour = 0, change = 0; hour < 3000;) {
    const double wait = 0.02 + random.exponential();
    for (hour += wait; change < hour; change += (state == 0 ? 2 : 6) * random.exponential())
      state = 1 - state;
    text += concatenate(timestamp_text(19000 * seconds_per_day + std::round(3600 * hour)), ",",
                        5 * state + 0.5 * std::log(wait) + random.normal(), ",", state + 1, "\n");
  }
  shell.write("sightings.csv", text);
}

}  // namespace

TEST_CASE("an Argos file is imputed by itself, and every fix gets a state", "[irregular]") {
  const Scratch shell{PUGMARK_PROGRAM};
  const SimulatedArgos animal{400, 5};
  write_argos(shell, animal);
  const auto fitted = shell("pugmark fit argos.csv -o model.json");
  CHECK_THAT(fitted.err, mentions("32 tracks are drawn"));
  CHECK_THAT(fitted.err, mentions("1h apart"));
  CHECK_THAT(fitted.out, mentions("% of variance from location"));
  shell("pugmark fit argos.csv --threads 1 -o again.json && cmp model.json again.json");

  shell("pugmark decode model.json argos.csv -o states.csv");
  const Numbers states = shell.numbers("states.csv", "state");
  double right = 0;
  for (std::size_t row = 0; const double time : animal.fixes.numbers("time"))
    right +=
        states[row++] == animal.hourly.states[static_cast<std::size_t>(time / 3600)] + 1 ? 1 : 0;
  CHECK(std::ranges::none_of(states, is_missing));
  CHECK(right > 0.9 * static_cast<double>(states.size()));

  shell("pugmark report model.json argos.csv --tables tables -o report.html");
  const double budget = static_cast<double>(std::ranges::count(animal.hourly.states, 0)) / 400;
  CHECK_THAT(shell.numbers("tables/budget_intervals.csv", "share")[0], near(budget, 0.05));
  CHECK(shell.numbers("tables/parameters.csv", "lower")[0] < 700);
  CHECK(shell.numbers("tables/track_errors.csv", "y_lower").size() > 390);
  CHECK_THAT(shell("pugmark select argos.csv --states 1:2 --imputations 4").out,
             mentions("% of imputations won"));
  shell("pugmark forecast model.json argos.csv && pugmark simulate model.json argos.csv");
  shell(
      "pugmark fit argos.csv --imputations 4 --goal 90 --effect 'angle:mean ~ toward(goal)' "
      "--transition y");
}

TEST_CASE("the route can be chosen, and a poor choice is pointed out", "[irregular]") {
  const Scratch shell{PUGMARK_PROGRAM};
  write_argos(shell, SimulatedArgos{150, 6});
  CHECK_THAT(shell.refusal("pugmark fit argos.csv --imputations 0"), mentions("too irregular"));
  CHECK_THAT(shell.refusal("pugmark fit argos.csv --imputations 1"), mentions("2 to 1000"));
  CHECK_THAT(shell("pugmark fit argos.csv --interval 2h --interpolate").err,
             mentions("by interpolation"));
  CHECK_THAT(shell("pugmark fit argos.csv --location-error none").err,
             mentions("too irregular for a grid"));
  CHECK_THAT(shell("pugmark fit argos.csv --interval 5min --imputations 4 --states 1").err,
             mentions("Give a longer --interval"));
  CHECK_THAT(shell.refusal("pugmark fit argos.csv --continuous-time"), mentions("not for steps"));
  CHECK_THAT(
      shell.refusal("pugmark locate argos.csv --lon Longitude --lat Latitude --interval 0.1s"),
      mentions("longer interval"));
  CHECK_THAT(shell.refusal("pugmark locate argos.csv --x Longitude --y Latitude"),
             mentions("unit"));

  shell("pugmark locate argos.csv --interval 2h -o located.csv");
  CHECK(
      shell.text("located.csv").starts_with("id,time,x,y,sd_x,sd_y\n17,2022-01-08 00:00:00,179.9"));
  CHECK(std::abs(std::ssize(shell.numbers("located.csv", "x")) - 75) <= 1);
}

TEST_CASE("a class, or a standard deviation in any spelling, gives its error", "[irregular]") {
  const Scratch shell{PUGMARK_PROGRAM};
  // A simulated animal that stays put, with a fix in every other row of 10 times the error.
  const auto error_of = [&](const std::string& names, const std::string& good,
                            const std::string& bad) {
    Random random{3};
    std::string text = "date,lon,lat," + names + "\n";
    for (int row = 0; row < 200; ++row) {
      const double sd = row % 2 == 0 ? 200 : 2000;
      const auto [lon, lat] = offset_from(10, 60, sd * random.normal(), sd * random.normal());
      text += concatenate(timestamp_text(19000 * seconds_per_day + 3600 * row), ",", lon, ",", lat,
                          ",", row % 2 == 0 ? good : bad, "\n");
    }
    shell.write("fixes.csv", text);
    shell("pugmark locate fixes.csv -o located.csv");
    CAPTURE(names);
    const Numbers latitudes = shell.numbers("located.csv", "y");
    CHECK(std::ranges::all_of(latitudes,
                              [](double y) { return std::abs(y - 60) * metres_per_degree < 200; }));
    return shell.numbers("located.csv", "sd_x")[100];
  };
  const double plain = error_of("sd_x,sd_y", "200,200", "2000,2000");
  const std::string logs = concatenate(std::log(200), ",", std::log(200));
  const std::string more = concatenate(std::log(2000), ",", std::log(2000));
  CHECK_THAT(error_of("ln.sd.x,ln.sd.y", logs, more), close_to(plain, 0.01));
  CHECK_THAT(error_of("lonerr,laterr", "0.0036,0.0018", "0.036,0.018"), close_to(plain, 0.3));
  CHECK(error_of("LC", "3", "b") < 100);
  CHECK(error_of("HDOP", "2", "20") < 100);
  CHECK_THAT(shell("pugmark fit fixes.csv --states 1 --imputations 4").out,
             mentions("shorter than the fixes can measure"));
}

TEST_CASE("a chain in continuous time has rates per hour", "[irregular]") {
  const Scratch shell{PUGMARK_PROGRAM};
  write_sightings(shell);
  CHECK_THAT(shell("pugmark fit sightings.csv --stream y:normal --continuous-time --effect "
                   "'y:mean ~ log_elapsed' -o model.json")
                 .out,
             mentions("Rates and stays, by the hour"));
  shell("pugmark report model.json sightings.csv --tables tables -o report.html");
  const Numbers stays = shell.numbers("tables/stays.csv", "mean_stay");
  CHECK_THAT(stays[0], near(2, 0.35));
  CHECK_THAT(stays[1], near(6, 1));
  const auto saved = nlohmann::json::parse(shell.text("model.json"));
  CHECK_THAT(saved["streams"][0]["parameters"]["mean:log_elapsed"][1].get<double>(),
             near(0.5, 0.08));
  shell("pugmark decode model.json sightings.csv -o states.csv");
  const Numbers truth = shell.numbers("states.csv", "truth");
  const Numbers states = shell.numbers("states.csv", "state");
  CHECK(std::inner_product(truth.begin(), truth.end(), states.begin(), 0.0, std::plus{},
                           std::equal_to{}) > 0.98 * static_cast<double>(truth.size()));
  shell(
      "pugmark forecast model.json sightings.csv && pugmark simulate model.json -o simulated.csv");
  shell(
      "pugmark select sightings.csv --stream y:normal --continuous-time --states 1:2 --transition "
      "1 "
      "--transition 'sinusoidal(hour)' --report selection.html");
}

TEST_CASE("the fur seal's published budgets are within the intervals", "[raw_files]") {
  const Scratch shell{PUGMARK_PROGRAM};
  const std::string folder = std::filesystem::absolute(shared_path("data")).string();
  shell(concatenate(
      "pugmark fit '", folder, "/fur_seal_fixes.csv' '", folder,
      "/fur_seal_dives.csv' --states 3 --stream step:gamma --stream angle:wrapped_cauchy "
      "--stream dive:poisson --fix dive:lambda=0.000001,free,free --tables tables"));
  const Numbers lower = shell.numbers("tables/budget_intervals.csv", "lower");
  const Numbers upper = shell.numbers("tables/budget_intervals.csv", "upper");
  for (std::size_t state = 0; const double published : {0.31, 0.28, 0.41}) {
    CHECK(lower[state] < published);
    CHECK(published < upper[state++]);
  }
}
