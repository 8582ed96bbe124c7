// The command's choice of columns and rows, on simulated files. The expected values come from the
// clean file that each awkward one was made of.

#include "support/command.hpp"

#include <nlohmann/json.hpp>

using namespace pugmark;

namespace {

/// With collar.csv, of two animals from 2000-01-01, and its steps.csv: id, time, step and angle.
struct Files : Scratch {
  Files() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("truth.json"));
    (*this)(
        R"(pugmark simulate truth.json --tracks 2 --rows 300 --collar=11,48 | cut -d, -f1-4 > collar.csv
      pugmark prepare collar.csv | cut -d, -f1,3,6,7 > steps.csv)");
  }

  /// The columns from `id` to `hour` that `prepare` gives.
  [[nodiscard]] std::string prepared(const std::string& arguments) const {
    return (*this)("pugmark prepare " + arguments + " > all.csv && cut -d, -f1-8 all.csv").out;
  }
  [[nodiscard]] double fitted(const std::string& arguments) const {
    return nlohmann::json::parse(
        (*this)("pugmark fit --starts 8 --json " + arguments).out)["log_likelihood"];
  }
};

}  // namespace

TEST_CASE("merged individuals are a stop, and two columns can name one", "[reading]") {
  const Files shell;
  CHECK_THAT(shell.refusal("cut -d, -f2- collar.csv | pugmark prepare -"),
             mentions("repeat their times") && mentions("--id"));
  CHECK_THAT(
      shell.refusal(
          R"(awk -F, -v OFS=, '$1 == 2 { sub(/:00:/, ":30:"); $3 += 9 } 1' collar.csv | cut -d, -f2- | pugmark prepare -)"),
      mentions("leap to and fro"));
  CHECK_THAT(shell.refusal("cut -d, -f2- steps.csv | pugmark fit -"),
             mentions("repeat another's time"));
  shell(R"(awk -F, -v OFS=, 'NR == 1 { print "site,nest," $2, $3, $4; next }
      { print "a", $0; print "b", $1, $2, $3 + 1 + $1, $4 }' collar.csv > sites.csv)");
  CHECK_THAT(shell("pugmark prepare sites.csv --id site,nest").err,
             mentions("4 tracks of 4 individuals"));
  CHECK_THAT(shell.refusal("sed 's/^1,/Ann,/; 9s/^Ann/ANN/' collar.csv | pugmark prepare -"),
             mentions("'Ann', 'ANN'"));
  // The model's one animal had no id, and that must not merge a herd.
  shell(
      "head -301 collar.csv | cut -d, -f2- | pugmark fit - -o one.json; sed 1s/id/who/ collar.csv "
      "> herd.csv");
  CHECK_THAT(shell("pugmark decode one.json herd.csv").err, mentions("2 individuals"));
}

TEST_CASE("trips split tracks, and the numbers of bursts do not", "[reading]") {
  const Files shell;
  shell(
      R"(awk -F, -v OFS=, '{ print $0, NR == 1 ? "trip_id" : int((NR - 2) / 100) }' collar.csv > trips.csv
    awk -F, -v OFS=, 'NR == 1 { print $0, "burst"; next } { for (s = 0; s < 4; ++s) { sub(/.$/, s, $2); print $0, NR } }' collar.csv > bursts.csv)");
  CHECK_THAT(shell("pugmark prepare trips.csv").err, mentions("6 tracks of 2 individuals"));
  CHECK(shell.prepared("trips.csv --track none") == shell.prepared("collar.csv"));
  CHECK_THAT(shell("pugmark prepare trips.csv | grep -v '01-0[78] ' | pugmark fit - --transition "
                   "'factor(track)' --starts 2")
                 .out,
             mentions("track=5"));
  CHECK(shell.prepared("bursts.csv") == shell.prepared("collar.csv"));
}

TEST_CASE("local times give the steps of UTC, whichever way they run", "[reading]") {
  const Files shell;
  for (const int hours : {1, 2}) {
    // From 2021-10-25, across the hour that Berlin repeats.
    shell(concatenate(
        R"(write() { echo id,time,lon,lat; awk -F, 'NR > 1 { print "@" 1635120000 + (NR - 2) % 300 * )",
        3600 * hours,
        R"( }' collar.csv | TZ=$1 date -f - '+%F %T' | paste -d, - tail.csv | awk -F, -v OFS=, '{ print $2, $1, $4, $5 }'; }
      tail -n +2 collar.csv > tail.csv; write UTC > utc.csv; write Europe/Berlin > local.csv
      (head -1 local.csv; tail -n +2 local.csv | tac | sort -s -t, -k1,1) > reversed.csv)"));
    CHECK(shell.prepared("local.csv --time-zone Europe/Berlin") == shell.prepared("utc.csv"));
    CHECK(shell.prepared("reversed.csv --time-zone Europe/Berlin") == shell.prepared("utc.csv"));
  }
  CHECK_THAT(shell("pugmark fit local.csv --time-zone Europe/Berlin -o model.json").out,
             mentions("Clock: UTC"));
  CHECK(shell("pugmark forecast model.json local.csv").out ==
        shell("pugmark forecast model.json utc.csv --time-zone none").out);
  CHECK_THAT(shell("pugmark report model.json local.csv").out, mentions("hours are in UTC"));
  shell("sed 1s/time/UTC_time/ utc.csv > named.csv");
  CHECK(shell.prepared("named.csv --time-zone Europe/Berlin") == shell.prepared("utc.csv"));
}

TEST_CASE("a table of streams is sorted and padded, and a condition leaves gaps", "[reading]") {
  const Files shell;
  shell(R"(awk -F, -v OFS=, 'NR > 1 && NR % 10 == 5 { $3 = $4 = "NA" } 1' steps.csv > blank.csv
    awk -F, -v OFS=, '{ print $0, NR == 1 ? "dop" : NR % 10 == 5 ? 9 : 2.5 }' steps.csv > marked.csv
    (head -1 steps.csv; awk 'NR > 1 && NR % 10 != 5' steps.csv | sort -t, -k3) > shuffled.csv
    cut -d, -f1,3- marked.csv > untimed.csv)");
  const std::string cycle = " --transition 'sinusoidal(hour)'";
  CHECK_THAT(shell.fitted("shuffled.csv" + cycle), near(shell.fitted("blank.csv" + cycle), 1e-4));
  const double expected = shell.fitted("blank.csv");
  for (const std::string arguments :
       {"marked.csv --where 'dop<9'", "marked.csv --where 'dop<=2.5' --where 'dop>=2.5'",
        "untimed.csv --where dop!=9"})
    CHECK_THAT(shell.fitted(arguments), near(expected, 1e-4));
  CHECK(std::abs(shell.fitted("shuffled.csv --time none") - expected) > 1);
  CHECK(
      shell.prepared("collar.csv --where 'timestamp>2000-01-02' --where 'timestamp<=2000-01-04'") ==
      shell.prepared("collar.csv --from 2000-01-03 --to 2000-01-04"));
  CHECK_THAT(shell.refusal("pugmark fit marked.csv --where 'dop<low'"), mentions("a number"));
  shell(
      "pugmark fit shuffled.csv -o model.json; pugmark decode model.json shuffled.csv -o "
      "states.csv; cut -d, -f1-4 states.csv | cmp - shuffled.csv");
  CHECK_THAT(shell("sed 1s/step/duration/ shuffled.csv | grep -v 01-0[5-7] | pugmark fit - "
                   "--stream duration:gamma")
                 .err,
             mentions("in order of time, as 4 tracks") && !mentions("Inserted"));
}

TEST_CASE("two animals' dives are never mixed by their times", "[reading]") {
  const Files shell;
  shell(
      R"(awk -F, 'NR == 1 { print "Wal,time,depth" } NR > 1 { print $1 "," 1600000000 + (t[$1] += int(60 + $3)) "," $3 }' steps.csv > dives.csv
    cut -d, -f2- dives.csv > joined.csv)");
  const std::string model = " --stream depth:gamma --max-gap 9d";
  const double expected = shell.fitted("dives.csv --id Wal --time none --stream depth:gamma");
  CHECK_THAT(shell("pugmark fit dives.csv" + model).err, mentions("2 tracks of 2 individuals"));
  CHECK_THAT(shell.fitted("joined.csv" + model), near(expected, 1e-4));
}

TEST_CASE("a file's own hour is kept, and advances through a gap", "[reading]") {
  const Files shell;
  shell(
      R"(awk -F, -v OFS=, 'NR % 7 != 3 { print $0, NR == 1 ? "hour" : (substr($2, 12, 2) + 6) % 24 }' collar.csv > own.csv
    cut -d, -f1-4 own.csv > plain.csv)");
  CHECK_THAT(shell("pugmark prepare own.csv -o own_steps.csv").err, mentions("'hour_derived'"));
  const std::string cycle = " --transition 'sinusoidal(hour)'";
  // A shift of the clock only turns the phase.
  const double expected = shell.fitted("plain.csv" + cycle);
  CHECK_THAT(shell.fitted("own.csv -o own.json" + cycle), near(expected, 1e-4));
  CHECK_THAT(shell.fitted("own_steps.csv" + cycle), near(expected, 1e-4));
  CHECK_THAT(shell.refusal("pugmark decode own.json plain.csv"), mentions("own column 'hour'"));
  shell("pugmark fit plain.csv -o plain.json" + cycle);
  CHECK_THAT(shell("pugmark decode plain.json own.csv -o a.csv; pugmark decode plain.json "
                   "plain.csv -o b.csv")
                 .err,
             mentions("'hour' is derived"));
  CHECK(shell.numbers("a.csv", "probability_1") == shell.numbers("b.csv", "probability_1"));
}

TEST_CASE("a mark for missing values is a stop until it is named", "[reading]") {
  const Files shell;
  shell(
      R"(awk -F, -v OFS=, '{ print $0, NR == 1 ? "heat" : NR % 50 ? NR % 7 : "-9999.0" }' steps.csv > marked.csv
    sed s/-9999.0// marked.csv > blank.csv)");
  CHECK_THAT(shell.refusal("pugmark fit marked.csv --transition heat"),
             mentions("line 50") && mentions("--missing-values -9999"));
  CHECK(shell.fitted("marked.csv --transition heat --fill --missing-values -9999 -o model.json") ==
        shell.fitted("blank.csv --transition heat --fill"));
  CHECK_THAT(shell("pugmark decode model.json marked.csv").out, mentions(",-9999.0,"));
}

TEST_CASE("several files are one herd, and their messages name the file", "[reading]") {
  const Files shell;
  shell(
      R"(for k in 1 2; do awk -F, -v OFS=, -v k=$k 'NR == 1 || $1 == k { if (k == 1) print $2, $3, $4; else print $4, $3, $2 }' collar.csv > $k.csv; done)");
  CHECK(shell.prepared("1.csv 2.csv") == shell.prepared("collar.csv"));
  CHECK_THAT(shell.refusal("sed '5s/^/x/' 2.csv > bad.csv; pugmark prepare 1.csv bad.csv"),
             mentions("line 5 of bad.csv"));
  CHECK_THAT(shell.refusal("sed 1s/latitude/north/ 2.csv > odd.csv; pugmark prepare 1.csv odd.csv"),
             mentions("odd.csv has no column 'latitude'"));
  CHECK_THAT(shell.refusal("pugmark prepare 1.csv 2.csv -o 2.csv"), mentions("already an input"));
}

TEST_CASE("the states of dives go back to their samples", "[reading]") {
  const Files shell;
  shell(
      R"(awk 'BEGIN { print "time,depth,truth"; for (k = 0; k < 60; ++k) { long = int(k / 6) % 2; n = (long ? 30 : 5) + k % 4
      for (t = 0; t < n + 4; ++t) print 5 * row++ "," (t < 2 || t >= n + 2 ? "0,NA" : 20 "," 1 + long) } }' > record.csv
    pugmark dives record.csv -o dives.csv; pugmark fit dives.csv --stream duration:gamma -o model.json
    pugmark decode model.json dives.csv -o states.csv; pugmark dives record.csv --states states.csv -o samples.csv)");
  const auto same = [](double a, double b) { return a == b || (is_missing(a) && is_missing(b)); };
  CHECK(std::ranges::equal(shell.numbers("samples.csv", "state"),
                           shell.numbers("record.csv", "truth"), same));
  CHECK(shell.numbers("dives.csv", "min_duration") == Numbers(60, 15));
}

TEST_CASE("without GDAL its formats are named, and GeoJSON is still written", "[reading]") {
  const Files shell;
  shell("touch book.xlsx; pugmark fit collar.csv -o model.json");
  const std::string alone = "PATH=/nowhere; pugmark ";
  CHECK_THAT(shell.refusal(alone + "prepare book.xlsx"),
             mentions("a workbook") && mentions("gdal-bin"));
  CHECK_THAT(shell.refusal(alone + "decode model.json collar.csv -o states.gpkg"),
             mentions("a GeoPackage"));
  shell("sed s/^1,/01,/ collar.csv > padded.csv; " + alone +
        "decode model.json padded.csv -o states.geojson");
  const auto points = nlohmann::json::parse(shell.text("states.geojson"))["features"];
  REQUIRE(points.size() == 600);
  CHECK(points[0]["geometry"]["coordinates"] == nlohmann::json{11, 48});
  CHECK(points[0]["properties"]["id"] == "01");
  CHECK(points[0]["properties"]["state"].is_number());
}
