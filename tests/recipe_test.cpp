// A model's recipe is replayed by everything that applies it. The expected values come from the
// simulated truth, and from files that the shell has already filtered or converted.

#include "support/command.hpp"

#include <nlohmann/json.hpp>

using namespace pugmark;

namespace {

/// With collar.csv, of three animals, and log.csv, in which dives alternate with spells at the
/// surface.
struct Records : Scratch {
  Records() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("truth.json"));
    (*this)(
        R"(pugmark simulate truth.json --tracks 3 --rows 400 --collar=11,48 | cut -d, -f1-4 > collar.csv
      pugmark simulate truth.json --tracks 2 --rows 300 | awk -F, '
        NR == 1 { print "id,what,duration,truth" }
        NR > 1 { print $1 ",dive," $3 "," $5; print $1 ",surface," 5 + NR % 7 "," }' > log.csv
      grep -v surface log.csv > dives.csv)");
  }

  [[nodiscard]] std::string out(const std::string& arguments) const {
    return (*this)("pugmark " + arguments).out;
  }

  /// A column of the table that a command prints, without its missing values.
  [[nodiscard]] Numbers printed(const std::string& arguments,
                                const std::string& column = "probability_1") const {
    (*this)("pugmark " + arguments + " > printed.csv");
    Numbers values = numbers("printed.csv", column);
    std::erase_if(values, is_missing);
    return values;
  }
};

}  // namespace

TEST_CASE("a condition on the kind of row holds wherever the model is applied", "[recipe]") {
  const Records shell;
  shell(
      "pugmark fit log.csv --where what=dive --stream duration:gamma -o log.json; "
      "pugmark fit dives.csv --stream duration:gamma -o dives.json; cp log.csv renamed.csv");
  const Numbers expected = shell.printed("decode dives.json dives.csv");
  CHECK(shell.printed("decode log.json log.csv") == expected);
  const Numbers states = shell.numbers("printed.csv", "state");
  const Numbers truth = shell.numbers("log.csv", "truth");
  REQUIRE(states.size() == 1200);
  Index right = 0;
  for (std::size_t row = 0; row < states.size(); ++row) right += states[row] == truth[row] ? 1 : 0;
  CHECK(right > 540);
  CHECK(std::ranges::equal(states, truth, {}, is_missing, is_missing));
  CHECK(shell.out("forecast log.json renamed.csv") == shell.out("forecast dives.json dives.csv"));
  CHECK(shell.out("simulate log.json renamed.csv") == shell.out("simulate dives.json dives.csv"));
  shell(
      "pugmark report log.json renamed.csv --tables a; pugmark report dives.json dives.csv "
      "--tables b; cmp a/parameters.csv b/parameters.csv");

  CHECK_THAT(shell.printed("decode log.json log.csv --where id=2"),
             Catch::Approx(Numbers(expected.begin() + 300, expected.end())));
  CHECK(shell.printed("decode log.json log.csv --where what=surface --force").size() == 600);
  CHECK(shell.printed("decode log.json log.csv --where none").size() == 1200);
  shell("cut -d, -f1,3 dives.csv > bare.csv");
  CHECK_THAT(shell.refusal("pugmark decode log.json bare.csv"),
             mentions("--where what=dive") && mentions("--where none"));
  CHECK(shell.printed("decode log.json bare.csv --where none") == expected);
  CHECK_THAT(shell.refusal("sed s/dive/deep/ log.csv | pugmark decode log.json -"),
             mentions("leaves no rows") && mentions("--where none"));
}

TEST_CASE("a model of one animal or season applies to others", "[recipe]") {
  const Records shell;
  shell(
      "pugmark fit collar.csv --where id=1 --to 2000-01-10 -o model.json; grep -v ^1, collar.csv > "
      "others.csv; "
      "sed s/,2000-/,2004-/ collar.csv > later.csv; cut -d, -f2- others.csv | head -401 > "
      "nameless.csv");
  const auto own = shell("pugmark decode model.json collar.csv");
  CHECK_THAT(own.err, mentions("800 rows that --where leaves out") && mentions("--to none"));
  CHECK(shell.printed("decode model.json collar.csv").size() == 240);
  CHECK(shell.printed("decode model.json others.csv").size() == 480);
  CHECK(shell.printed("decode model.json nameless.csv").size() == 240);
  CHECK(shell.printed("decode model.json later.csv").size() == 400);
  CHECK(shell.printed("decode model.json collar.csv --where id=2 --to 2000-01-05").size() == 120);
  CHECK(shell.printed("decode model.json collar.csv --where none --to none").size() == 1200);
  CHECK(shell.printed("prepare collar.csv | sed 1s/id/animal/ | pugmark decode model.json -")
            .size() == 240);
}

TEST_CASE("the fitted file needs no flag again", "[recipe]") {
  const Records shell;
  const auto check = [&](const std::string& file, const std::string& flags,
                         const std::string& plain) {
    CAPTURE(file, flags);
    shell(concatenate("pugmark fit -o flagged.json ", file, " ", flags,
                      "; pugmark fit -o plain.json ", plain));
    CHECK(shell.printed("decode flagged.json " + file) ==
          shell.printed("decode plain.json " + plain));
  };
  shell(R"(sed '1s/.*/beast,when,px,py/' collar.csv > named.csv
    head -241 collar.csv > short.csv; sed -E 's|2000-01-(..)|\1/01/2000|' short.csv > dmy.csv
    iconv -t UTF-16 collar.csv > wide.csv; awk 'NR == 1 || NR % 2 == 0' collar.csv > thin.csv
    pugmark prepare collar.csv -o steps.csv; cut -d, -f3 dives.csv > one.csv)");
  check("named.csv", "--id beast --time when --lon px --lat py", "collar.csv");
  check("dmy.csv", "--date-order dmy", "short.csv");
  check("wide.csv", "--encoding UTF-16", "collar.csv");
  check("steps.csv", "--lon x --lat y --interval 2h", "thin.csv");
  shell("pugmark fit dives.csv --id none --stream duration:gamma -o joined.json");
  CHECK(shell.printed("decode joined.json dives.csv") ==
        shell.printed("decode joined.json one.csv"));
}

TEST_CASE("the settings of preparation hold until they are turned off", "[recipe]") {
  const Records shell;
  shell(
      R"(awk -F, -v OFS=, 'NR == 50 { next } NR == 90 { $3 += 5 } { print $0, NR == 1 ? "heat" : NR == 70 ? "" : NR % 7 }' collar.csv > rough.csv
    pugmark fit rough.csv --interpolate --max-speed 20 --fill --transition heat -o model.json)");
  const auto steps = [&](const std::string& flags) {
    return shell.printed("decode model.json rough.csv " + flags, "step");
  };
  // Of 1,197 steps, the lost fix and the spike each take their own, and without interpolation the
  // one before.
  CHECK(steps("").size() == 1195);
  CHECK(steps("--interpolate=false").size() == 1193);
  CHECK(std::ranges::max(steps("")) < 1e5);
  CHECK(std::ranges::max(steps("--max-speed inf --keep-outliers")) > 3e5);
  shell("pugmark simulate model.json rough.csv");
  CHECK_THAT(shell.refusal("pugmark decode model.json rough.csv --fill=false"),
             mentions("'heat', line 69"));
}

TEST_CASE("a saved encoding does not garble UTF-8", "[recipe]") {
  const Records shell;
  shell(
      "sed 's/^1,/Ren\u00e9,/' collar.csv > utf8.csv; iconv -f UTF-8 -t WINDOWS-1252 utf8.csv > "
      "old.csv; "
      "pugmark fit old.csv --encoding WINDOWS-1252 -o model.json");
  const std::string decoded = shell.out("decode model.json old.csv");
  CHECK_THAT(decoded, mentions("\nRen\u00e9,"));
  CHECK(shell.out("decode model.json utf8.csv") == decoded);
  CHECK_THAT(shell.refusal("pugmark decode model.json old.csv --encoding UTF-8"),
             mentions("--encoding WINDOWS-1252"));
}

TEST_CASE("decoding returns the user's cells, and the states' names", "[recipe]") {
  const Records shell;
  shell(
      "pugmark fit dives.csv --stream duration:gamma --state-names short,long --unit duration=min "
      "-o model.json");
  const std::vector<std::string> rows{"id,duration,code,note", "0471,1.2e3,12E3,",
                                      "0471,+1500.0,007,n/a", "Nan,10.50,\"-1,5\", padded ",
                                      "Nan,011,-,'=kept"};
  std::string text;
  for (const std::string& row : rows) text += row + '\n';
  shell.write("odd.csv", text + "Nan,12,1,=1+1\n");
  const std::string decoded = '\n' + shell.out("decode model.json odd.csv");
  const std::vector<std::string> added{"state,state_name,", "2,long,", "2,long,", "1,short,",
                                       "1,short,"};
  for (std::size_t k = 0; k < rows.size(); ++k)
    CHECK_THAT(decoded, mentions(concatenate("\n", rows[k], ",", added[k])));
  CHECK_THAT(decoded, mentions("\nNan,12,1,'=1+1,"));
  CHECK_THAT(shell.out("decode model.json odd.csv --state-names a,b"), mentions(",2,b,"));
  CHECK_THAT(shell.refusal("pugmark decode model.json odd.csv --state-names a"),
             mentions("--state-names"));
  CHECK_THAT(shell.out("report model.json dives.csv"),
             mentions(R"("name":"duration","unit":"min")"));
}

TEST_CASE("a stream is declared to hold lengths, once", "[recipe]") {
  const Records shell;
  shell(
      R"(awk -F, 'NR == 1 { print "moved,distance" } NR > 1 { y = NR > 561 ? 0 : $3; print y "," y }' dives.csv > stalled.csv)");
  for (const auto& [flags, decoded] :
       std::vector<std::pair<std::string, std::size_t>>{{"moved:gamma", 600},
                                                        {"moved:gamma --lengths moved", 560},
                                                        {"distance:gamma", 560},
                                                        {"distance:gamma --lengths none", 600}}) {
    CAPTURE(flags);
    shell("pugmark fit stalled.csv -o model.json --stream " + flags);
    CHECK(shell.printed("decode model.json stalled.csv").size() == decoded);
  }
  CHECK_THAT(shell.refusal("pugmark fit stalled.csv --stream moved:gamma --lengths step"),
             mentions("--lengths step"));
}

TEST_CASE("the record of format 1 is replayed, and a damaged one refused", "[recipe]") {
  const Records shell;
  auto model = nlohmann::json::parse(shell.text("truth.json"));
  model["version"] = 1;
  model["data"] = nlohmann::json::parse(R"({
      "source": "named.csv", "id": "beast", "where": ["beast!=2"], "rows": 800, "zeros": "mass", "fill": false,
      "prepared": true, "state_names": ["rest", "travel"], "interval": 3600.0, "time": ["when"],
      "position": ["px", "py"], "geographic": true, "tolerance": 0.25, "interpolate": false,
      "from": "", "to": "", "max_gap": 7200.0, "max_speed": 50.0, "notes": ["Kept 800 of 800 rows."]})");
  shell.write("first.json", model.dump());
  shell("sed '1s/.*/beast,when,px,py/' collar.csv > named.csv; grep -v ^2, collar.csv > two.csv");
  CHECK(shell.printed("decode first.json named.csv") == shell.printed("decode truth.json two.csv"));
  for (const char* key : {"where", "position", "zeros", "interval"}) {
    auto damaged = model;
    damaged["data"][key] = "some";
    shell.write("damaged.json", damaged.dump());
    CHECK_THAT(shell.refusal("pugmark decode damaged.json named.csv"),
               mentions("record of the data is damaged"));
  }
}
