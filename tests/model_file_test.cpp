// Transition formulas, and model files.

#include "support/conformance.hpp"

#include <pugmark/io/model_file.hpp>
#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

Transition parse(std::string_view text) {
  return io::parse_transition(
      text, {.is_column = [](std::string_view name) { return name == "a+b (m)"; },
             .levels = [](const std::string& column,
                          bool) { return column == "habitat" ? Names{"fen", "wood"} : Names{}; }});
}

Tracks layout(const std::vector<std::string>& habitats) {
  return Tracks{{{"id", {1, 1, 1, 2, 2}},
                 {"hour", {1, 2, 3, 22, 23}},
                 {"heat", {0.3, -1, 2, 0.5, 1}},
                 {"habitat", habitats}},
                {.id = "id"}};
}

Model elaborate_model(const Initial& initial) {
  Model model = Hmm{2, Joint{ZeroInflated{Gamma{"</script>"}}, VonMises{"angle"}},
                    parse("sinusoidal(hour, harmonics=2) + habitat + habitat:heat"), initial};
  Random random{1};
  for (double& value : model.parameters().emission.reshaped()) value = random.uniform();
  model.fix("angle", "mean", {pi, 0});
  model.set_groups(3);
  model.set_group_weights({0.1, 0.2, 0.7});
  for (Matrix& logits : model.parameters().logits)
    logits.middleCols(1, 2) =
        Matrix::NullaryExpr(logits.rows(), 2, [&] { return random.normal(); });
  model.set_logits(0, 1, {-infinity, 1, 0, 0, 0, 0, 0, 0}, 2);
  model.time_step = 1;
  return model;
}

}  // namespace

TEST_CASE("formulas give their terms, and read back from their own spelling", "[model_file]") {
  for (const auto& [text, terms] : std::vector<std::pair<std::string, Names>>{
           {"homogeneous", {"intercept"}},
           {"~ heat + habitat", {"habitat=fen", "habitat=wood", "heat"}},
           {"heat + habitat + habitat:heat",
            {"habitat=fen", "habitat=wood", "heat", "habitat=wood:heat"}},
           {"habitat:heat", {"intercept", "habitat=fen:heat", "habitat=wood:heat"}},
           {"Sinusoidal(hour, 12, harmonics = 2)", {"intercept", "cos", "sin", "cos2", "sin2"}},
           {"block(hour, 21-6, 7-16|20, 17-19)", {"21-6", "7-16|20", "17-19"}},
           {"mixture(quadratic(hour))", {"intercept", "hour/24", "(hour/24)^2"}},
           {"a+b (m)", {"intercept", "a+b (m)"}},
           {"`x:y` + Temp [C]", {"intercept", "x:y", "Temp [C]"}}}) {
    CAPTURE(text);
    CHECK(parse(text).terms() == terms);
    CHECK(parse(parse(text).formula()).terms() == terms);
  }
  CHECK(parse("mixture").memoryless());
  for (const char* text : {"", "a +", "sinusoidal(hour", "sinusoidal(hour, x=1)", "hourly(hour, 2)",
                           "block(hour, 1-2-3)", "block(hour, 0-24)", "a:b:c"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse(text), InputError);
  }
}

TEST_CASE("factors and interactions match enumeration, and an unseen level is refused",
          "[model_file]") {
  Model model = Hmm{2, Normal{"y"}, parse("heat + habitat + habitat:heat")};
  model.parameters().emission << 0, 2, 1, 1;
  model.set_logits(0, 1, {-1, 0.5, 0.3, -0.8});
  const Tracks tracks = simulate(model, layout({"wood", "fen", "wood", "fen", "wood"}), 1).tracks;
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.transition = [&](Index row, int from, int to) {
    const double wood = row % 2 == 0 ? 1 : 0;
    const double heat = tracks.table().numbers("heat")[row];
    return oracle::log_transition(model, Vector{{1 - wood, wood, heat, wood * heat}}, from, to);
  };
  conformance::matches_enumeration(model, tracks, plain);
  conformance::gradient_matches_differences(model, tracks);
  CHECK_THROWS_WITH(simulate(model, layout({"wood", "fen", "town", "fen", "fen"}), 1),
                    mentions("row 3: the model has no level 'town'"));
}

TEST_CASE("a model comes back exactly", "[model_file]") {
  for (const Initial& initial :
       {Initial{}, Initial{StationaryInitial{}}, Initial{FixedInitial{{0.1, 0.9}}}}) {
    const Model model = elaborate_model(initial);
    const Tracks tracks = simulate(model, layout({"wood", "fen", "wood", "fen", "wood"}), 1).tracks;
    const Fitted<> fitted{
        {-1.0 / 3, 7, 5, 9, Status::iteration_limit, "why", {4, 2, 1, {{-2.5, 1}}}}, model};
    const std::string text = io::json_text(io::to_json(fitted));
    const io::ModelFile loaded = io::parse_model(text, "sample");
    CHECK(io::json_text(io::to_json<Model>(loaded)) == text);
    CHECK(parameter_values(loaded.model) == parameter_values(model));
    CHECK(log_likelihood(loaded.model, tracks) == log_likelihood(model, tracks));
    CHECK(Problem{loaded.model, tracks}.coordinates.free_parameters() ==
          Problem{model, tracks}.coordinates.free_parameters());
  }
}

TEST_CASE("a model chosen at run time agrees with one composed at compile time", "[model_file]") {
  const Model loaded = io::load_model("examples/demo_model.json").model;
  const Tracks tracks = simulate(loaded, hourly_tracks({500}), 1).tracks;
  Hmm compiled{states<2>, Joint{Gamma{"step"}, VonMises{"angle"}}, Sinusoidal{"hour"},
               StationaryInitial{}};
  compiled.parameters() = loaded.parameters();
  CHECK_THAT(log_likelihood(compiled, tracks), near(log_likelihood(loaded, tracks), 1e-10));
  CHECK_THAT(fit(compiled, tracks).log_likelihood, near(fit(loaded, tracks).log_likelihood, 1e-10));
}

TEST_CASE("a program's own policy loads into its structure only", "[model_file]") {
  struct Squared {
    static Names covariates() { return {"heat"}; }
    static Names terms() { return {"heat"}; }
    static void basis(std::span<const double> in, std::span<double> out) { out[0] = square(in[0]); }
  };
  const Model blank = Hmm{2, Poisson{"y"}, Squared{}};
  Model model = blank;
  model.set("y", "lambda", {1, 5});
  const std::string text = io::json_text(io::to_json(model));
  CHECK_THROWS_WITH(io::parse_model(text, "sample"), mentions("a program's own"));
  CHECK(io::parse_model(text, "sample", blank).model.get("y", "lambda")[1] == 5);
}

TEST_CASE("a damaged or newer file is refused", "[model_file]") {
  const io::Json good = io::to_json(elaborate_model({}));
  const auto changed = [&](const char* place, const io::Json& value) {
    io::Json json = good;
    json[io::Json::json_pointer{place}] = value;
    return io::parse_model(json.dump(), "sample");
  };
  CHECK_THROWS_WITH(changed("/version", 3), mentions("newer"));
  CHECK_THROWS_WITH(changed("/states", 3), mentions("2 entries where 3"));
  CHECK_THROWS_WITH(changed("/streams/0/parameters/sd/1", -1), mentions("sd is -1"));
  CHECK_THROWS_WITH(changed("/streams/0/family", "gama"), mentions("no family 'gama'"));
  CHECK_THROWS_WITH(changed("/groups/1/transition/logits/0/1/3", nullptr),
                    mentions("must be finite"));
  CHECK_THROWS_WITH(changed("/groups/0/weight", 0.5), mentions("sums to"));
  CHECK_THROWS_WITH(changed("/initial", "x"), mentions("damaged"));
  CHECK_THROWS_WITH(io::parse_model(good.dump().substr(0, 200), "sample"),
                    mentions("'sample'") && mentions("damaged"));
  CHECK_THROWS_WITH(io::parse_model(std::string(100000, '['), "sample"), mentions("nested"));
  CHECK_THROWS_WITH(io::parse_model("{}", "sample"), mentions("not a pugmark model"));
}
