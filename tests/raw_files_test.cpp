// The pugmark command, on real files as their users have them.

#include "support/command.hpp"
#include "support/shared.hpp"

#include <nlohmann/json.hpp>

using namespace pugmark;

namespace {

std::string data(const std::string& name) {
  return concatenate("'", std::filesystem::absolute(shared_path("data/" + name)).string(), "'");
}

/// What follows the last `lead` in a message, to the end of its line.
std::string advice(const std::string& message, const std::string& lead) {
  const std::size_t start = message.rfind(lead);
  REQUIRE(start != std::string::npos);
  return message.substr(start, message.find_first_of(",\n", start) - start);
}

}  // namespace

TEST_CASE("regular tags need no flags", "[raw_files]") {
  const Scratch shell{PUGMARK_PROGRAM};
  for (const auto& [file, facts] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"movebank_buffalo.csv.gz",
            {"of 28410 rows", "1h apart", "6 individuals", "63 km", "'Pepper' has"}},
           {"vectronic_roe_deer.csv", {"4h apart", "Left out the 103 fixes from line 2 "}},
           {"vectronic_newest_first.csv", {"Kept 21 of 21 rows", "13h apart", "'CollarID'"}},
           {"lotek_deer.csv", {"30min apart", "failed fix"}},
           {"booby_day_first.csv", {"5min apart", "line 2, '24/06/2016 5.06'"}},
           {"eobs_fisher.csv.gz", {"1h apart", "every 2min"}},
           {"wildlife_computers_seal.csv", {"2189 rows of another sensor than 'FastGPS'"}},
           {"logger_decimal_comma.csv", {"of 50 rows", "'Date', 'Time'"}}}) {
    CAPTURE(file);
    const std::string notes = shell("pugmark prepare -o steps.csv " + data("raw/" + file)).err;
    for (const std::string& fact : facts) CHECK_THAT(notes, mentions(fact));
    CHECK(std::ranges::none_of(shell.numbers("steps.csv", "step"),
                               [](double step) { return step > 60000; }));
  }
}

TEST_CASE("where a file stops the command, its advice works", "[raw_files]") {
  const Scratch shell{PUGMARK_PROGRAM};
  for (const std::string file : {"albatross_antimeridian.csv", "acoustic_crab.csv.gz"}) {
    const std::string command =
        concatenate("pugmark prepare -o steps.csv ", data("raw/" + file), " ");
    const std::string message = shell.refusal(command);
    CHECK_THAT(message, mentions("too irregular"));
    shell(command + advice(message.substr(0, message.rfind(", or")), "--interval"));
    shell(command + advice(message, "--interval"));
  }
  for (const auto& [file, lead] : {std::pair{"deeplabcut_mouse.csv.gz", "--x "},
                                   {"technosmart_no_header.txt", "--lat 2"},
                                   {"wildlife_computers_dives.csv.gz", "--stream "}}) {
    const std::string command =
        concatenate("pugmark fit --starts 8 ", data(concatenate("raw/", file)), " ");
    const std::string flags = advice(shell.refusal(command), lead);
    shell(command + flags.substr(0, flags.find_first_of(".;")));
  }
  const std::string dives =
      concatenate("pugmark dives -o dives.csv ", data("raw/fur_seal_depth.csv"));
  CHECK_THAT(shell.refusal(dives), mentions("--date-order dmy"));
  shell(dives +
        " --date-order dmy && pugmark fit dives.csv --stream duration:gamma --stream "
        "max_depth:gamma");
  CHECK(shell.numbers("dives.csv", "duration").size() > 150);
  CHECK(std::ranges::min(shell.numbers("dives.csv", "duration")) == 15);
}

TEST_CASE("the elk's positions give moveHMM's steps and turns", "[raw_files]") {
  const Scratch shell{PUGMARK_PROGRAM};
  shell(concatenate("pugmark prepare -o ours.csv ", data("elk.csv"), "; cp ", data("elk_steps.csv"),
                    " theirs.csv"));
  for (const auto& [column, unit] : {std::pair{"step", 1000}, {"angle", 1}}) {
    const auto same = [divisor = unit](double a, double b) {
      return is_missing(a) ? is_missing(b) : std::abs(a / divisor - b) < 1e-9;
    };
    CHECK(std::ranges::equal(shell.numbers("ours.csv", column), shell.numbers("theirs.csv", column),
                             same));
  }
}

TEST_CASE("a seal's dives decode alike among its other rows and alone", "[raw_files]") {
  const Scratch shell{PUGMARK_PROGRAM};
  shell("gzip -dc " + data("raw/wildlife_computers_dives.csv.gz") + R"( > all.csv
      grep -E 'What|,"?Dive"?,' all.csv > dives.csv; set -- --stream DurationMax:gamma --stream DepthMax:gamma
      pugmark fit all.csv --where What=Dive "$@" -o all.json && pugmark decode all.json all.csv -o among.csv &&
      pugmark fit dives.csv "$@" -o dives.json && pugmark decode dives.json dives.csv -o alone.csv)");
  Numbers among = shell.numbers("among.csv", "state");
  std::erase_if(among, is_missing);
  CHECK(among.size() == 9175);
  CHECK(among == shell.numbers("alone.csv", "state"));
}

TEST_CASE("the panther table reaches its known maximum", "[raw_files]") {
  const auto result =
      Scratch{PUGMARK_PROGRAM}("pugmark fit " + data("panther.csv") +
                               " --id animal_id --where animal_id=1 --json --zeros missing "
                               "--stream 'Steplength(m):lognormal' --states 3 --transition "
                               "'block(Time, 21-6, 7-16, 17-20)'");
  CHECK_THAT(nlohmann::json::parse(result.out)["log_likelihood"].get<double>(),
             near(-44349.708, 0.001));
}
