// What fuzzing has found.

#include "fuzz/targets.hpp"
#include "support/catch.hpp"

using namespace pugmark;

TEST_CASE("a column's name reads back from a formula, whatever it holds", "[fuzz]") {
  for (const std::string name : {"f(a, `b+c`)", "`", " a", "Mixture", "a=b", ""}) {
    CAPTURE(name);
    CHECK(io::parse_transition(Transition{Logistic{name}}.formula()).covariates() == Names{name});
  }
}

TEST_CASE("a date of any year is written as a date, and year 9999 is none", "[fuzz]") {
  const auto time = [](const char* text) {
    return io::detail::Moment::parse(text).value_or(io::detail::Moment{}).time(io::DateOrder::ymd);
  };
  CHECK(timestamp_text(time("8333/4-2")) == "8333-04-02 00:00:00");
  CHECK(is_missing(time("9999-12-31")));
}

TEST_CASE("a count that no int holds is refused", "[fuzz]") {
  io::Json json = io::load_model("tests/fuzz/elaborate_model.json").json;
  json["fit"]["fits"] = 3e29;
  CHECK_THROWS_WITH(io::parse_model(json.dump(), "text"), mentions("where a count is needed"));
}

TEST_CASE("the seed of the model files comes back whole", "[fuzz]") {
  const io::ModelFile saved = io::load_model("tests/fuzz/elaborate_model.json");
  const io::Json again = io::to_json(saved.model);
  for (const char* key :
       {"streams", "effects", "dwell", "known_states", "penalties", "transition", "initial"})
    CHECK(again.at(key).dump() == saved.json.at(key).dump());
}
