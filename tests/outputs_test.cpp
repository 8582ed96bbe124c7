// No output of the command harms a file, or is another format than its name says.

#include "support/command.hpp"

using namespace pugmark;

namespace {

/// With model.json, and steps.csv simulated from it.
struct Folder : Scratch {
  Folder() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("model.json"));
    (*this)("pugmark simulate model.json --rows 300 -o steps.csv");
  }
};

}  // namespace

TEST_CASE("two outputs cannot be one file, however it is spelled", "[outputs]") {
  const Folder shell;
  shell("mkdir sub; ln -s a link; ln -s . here");
  for (const std::string other : {"./a", "sub/../a", "link", "here/a", "\"$PWD/a\""})
    CHECK_THAT(shell.refusal("pugmark fit steps.csv -o a --report " + other),
               mentions("already an input or output"));
  CHECK_THAT(shell.refusal("pugmark select steps.csv -o new/selection.csv --tables new"),
             mentions("cannot write"));
  CHECK_THAT(shell.refusal("pugmark select steps.csv -o sub/selection.csv --tables sub/"),
             mentions("already"));
  CHECK_THAT(shell.refusal("pugmark fit steps.csv -o a --tables ./a"), mentions("already"));
  CHECK_FALSE(std::filesystem::exists(shell.path("a")));
  const std::string before = shell.text("steps.csv");
  CHECK_THAT(shell.refusal("pugmark decode model.json steps.csv >> steps.csv"),
             mentions("goes to an input"));
  CHECK(shell.text("steps.csv") == before);
}

TEST_CASE("an open descriptor is written to, not replaced", "[outputs]") {
  const Folder shell;
  for (const std::string way :
       {"/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "log >> log"}) {
    shell("echo earlier > log; pugmark simulate model.json --rows 300 -o " + way);
    CHECK(shell.text("log").starts_with("earlier\n"));
    CHECK(shell.text("log").ends_with(shell.text("steps.csv")));
  }
  shell("mkfifo pipe; cat pipe > piped & pugmark simulate model.json --rows 300 -o pipe; wait");
  CHECK(shell.text("piped") == shell.text("steps.csv"));
  shell("pugmark fit steps.csv -o /dev/stdout > both");
  CHECK_THAT(shell.text("both"), mentions("pugmark model") && mentions("Status: converged"));
}

TEST_CASE("--tables replaces only its own tables, and nothing a read-only file", "[outputs]") {
  const Folder shell;
  shell("pugmark decode model.json steps.csv -o states.csv; chmod a-w steps.csv");
  const std::string decoded = shell.text("states.csv");
  CHECK_THAT(shell.refusal("pugmark report model.json steps.csv --tables ."),
             mentions("would replace './states.csv'"));
  CHECK(shell.text("states.csv") == decoded);
  CHECK_FALSE(std::filesystem::exists(shell.path("densities.csv")));
  shell("for again in 1 2; do pugmark report model.json steps.csv --tables tables || exit; done");
  shell(
      "echo state,rows,share,bouts,mean_bout,expected_dwell > tables/states.csv; "  // the first
                                                                                    // release's
      "pugmark report model.json steps.csv --tables tables");
  CHECK_THAT(shell.refusal("echo id,track,row,x,y > tables/tracks.csv; pugmark report model.json "
                           "steps.csv --tables tables"),
             mentions("would replace"));
  CHECK_THAT(shell.refusal("pugmark simulate model.json -o steps.csv"), mentions("read-only"));
  CHECK(shell.numbers("steps.csv", "step").size() == 300);
}

TEST_CASE("an output has the format of its name, or is refused", "[outputs]") {
  const Folder shell;
  shell("for name in x.csv.gz x.TSV; do pugmark simulate model.json --rows 300 -o $name; done");
  CHECK(shell("gzip -dc x.csv.gz").out == shell.text("steps.csv"));
  CHECK(shell("tr '\\t' , < x.TSV").out == shell.text("steps.csv"));
  CHECK(shell.text("x.TSV").starts_with("id\thour\t"));
  shell(
      "pugmark fit steps.csv -o fit.json.gz && gzip -t fit.json.gz && pugmark simulate "
      "fit.json.gz");
  for (const std::string command :
       {"decode model.json steps.csv -o x.kml", "decode model.json steps.csv -o x.xlsx",
        "select steps.csv -o model.json", "fit steps.csv -o x.csv",
        "report model.json steps.csv -o x.pdf"})
    CHECK_THAT(shell.refusal("pugmark " + command), mentions("named as another format"));
}

TEST_CASE("whole numbers are decimal", "[outputs]") {
  const Folder shell;
  const auto rows = [&](const std::string& more) {
    return shell("pugmark simulate model.json " + more).out;
  };
  CHECK(rows("--seed 010 --rows 010") == rows("--seed 10 --rows 10"));
  CHECK(rows("--seed 010") != rows("--seed 008"));
  for (const std::string seed : {"-1", "0x10", "1.5", "99999999999999999999"})
    CHECK_THAT(shell.refusal("pugmark simulate model.json --seed=" + seed),
               mentions("not a whole number"));
}
