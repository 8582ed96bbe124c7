// Input past the limits, and things that go wrong around the command.

#include "support/command.hpp"

#include <pugmark/io/model_file.hpp>
#include <pugmark/io/text_table.hpp>

#include <locale>
#include <sstream>

using namespace pugmark;

namespace {

/// With model.json, and out.csv to be kept.
struct Workplace : Scratch {
  Workplace() : Scratch(PUGMARK_PROGRAM) {
    std::filesystem::copy("examples/demo_model.json", path("model.json"));
    write("out.csv", "precious");
  }

  void check_nothing_is_lost() const {
    CHECK(text("out.csv") == "precious");
    CHECK((*this)("ls -A | grep -c pugmark- || true").out == "0\n");
  }
};

struct DecimalComma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("input past a limit is refused in little memory and time", "[mishaps]") {
  const Workplace shell;
  shell(
      "seq 300 | awk 'BEGIN { print \"y,kind,pair,hour\" } { print $1 \",k\" $1 \",p\" $1 % 150 "
      "\",\" $1 % 24 }' > levels.csv");
  shell("head -c 2000000 /dev/zero | tr '\\0' 7 > line.csv");
  shell("seq -s, -f 'c%g' 20000 > wide.csv; seq -s, 20000 >> wide.csv");
  shell(
      "yes '' | head -c 100000000 | gzip > part.gz; for k in $(seq 45); do cat part.gz; done > "
      "bomb.csv.gz");
  shell("truncate -s 5G huge.csv; head -c 100000 /dev/zero | tr '\\0' '[' > deep.json");
  shell(
      R"(seq 0 3652 | awk 'BEGIN { print "time,x,y" } { print 1.3e9 + 86400 * $1 "," 1000 + $1 "," 1000 + $1 % 7 }' CONVFMT=%.0f > decade.csv)");
  const std::string fit = "fit levels.csv --stream y:normal ";
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {fit + "--states 65", "from 1 to 64"},
           {fit + "--states 64 --transition 'hourly(hour)'", "the limit is 6000"},
           {fit + "--transition kind", "1 to 200"},
           {fit + "--transition 'pair:hourly(hour)'", "more than 1000 terms"},
           {fit + "--stream kind:categorical", "2 to 64"},
           {"prepare line.csv", "line 1 is longer than"},
           {"prepare wide.csv", "the limit is 10000"},
           {"prepare bomb.csv.gz", "more than 4000 MB"},
           {"prepare huge.csv", "more than 4000 MB"},
           {"simulate deep.json", "nested more deeply"},
           {"simulate huge.csv", "more than 20 MB"},
           {"prepare decade.csv --interval 1s --max-gap 2d",
            "would insert more than 10000000 rows"},
           {"prepare decade.csv --interval 1s", "--interval 1d"}})
    CHECK_THAT(
        shell.refusal(concatenate("ulimit -v 400000; timeout 60 '", PUGMARK_PROGRAM, "' ",
                                  arguments, arguments.starts_with("fit") ? "" : " -o out.csv")),
        mentions(message));
  shell.check_nothing_is_lost();
}

TEST_CASE("a full disk, a closed pipe and Ctrl-C lose nothing", "[mishaps]") {
  const Workplace shell;
  const auto full = shell.run("pugmark simulate model.json > /dev/full");
  CHECK(full.status == 1);
  CHECK_THAT(full.err, mentions("No space left"));
  const auto limited =
      shell.run("ulimit -f 8; trap '' XFSZ; pugmark simulate model.json -o out.csv");
  CHECK(limited.status == 1);
  CHECK_THAT(limited.err, mentions("cannot write 'out.csv'"));

  // The model is saved before the summary is printed.
  shell(
      "pugmark simulate model.json --rows 50000 | tee steps.csv | head -n 1; pugmark simulate "
      "model.json -o steps.csv");
  shell("pugmark fit steps.csv -o fitted.json | true");
  CHECK(io::load_model(shell.path("fitted.json")).converged());

  // A shell ignores Ctrl-C for a job in the background, unless told not to.
  const auto interrupted =
      shell.run(concatenate("env --default-signal=INT '", PUGMARK_PROGRAM,
                            "' simulate model.json --rows 3000000 -o out.csv & job=$!; ",
                            "while kill -0 $job && [ -z \"$(find . -name '.pugmark-*' -size +0)\" "
                            "]; do :; done; kill -INT $job; wait $job"));
  CHECK(interrupted.status == 130);
  shell.check_nothing_is_lost();
}

TEST_CASE("a locale with decimal commas changes no file and no table", "[mishaps]") {
  const auto texts = [] {
    const Model model = io::load_model("examples/demo_model.json").model;
    std::ostringstream out;
    out << io::json_text(io::to_json(model))
        << io::TextTable{{io::fixed(12345.678, 2), io::rounded(0.5)}}
        << to_text(io::numbers(io::Sheet{"y\n1234.5\n", ""}, 0)[0]);
    return out.str();
  };
  const std::string plain = texts();
  const std::locale before =
      std::locale::global(std::locale{std::locale::classic(), new DecimalComma});
  const std::string foreign = texts();
  std::locale::global(before);
  CHECK(foreign == plain);
}
