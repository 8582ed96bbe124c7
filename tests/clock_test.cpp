// How terms read their columns, and how the columns that are time move on.

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/layouts.hpp"

#include <pugmark/io/model_file.hpp>

using namespace pugmark;

namespace {

Model with_terms(const Transition& terms, const Initial& initial = {}) {
  Model model = Hmm{2, Normal{"y"}, terms, initial};
  model.set("y", "mean", {0, 3});
  model.set("y", "sd", {1});
  Random random{4};
  for (const int from : {0, 1}) {
    Numbers logits(terms.terms().size());
    for (double& logit : logits) logit = random.normal();
    model.set_logits(from, 1 - from, logits);
  }
  return model;
}

/// Tracks whose column has `time(t)` in the row t after each one's start.
Tracks timed(const std::vector<Index>& lengths, const std::string& column,
             const std::function<double(double)>& time) {
  Numbers id;
  Numbers times;
  for (double individual = 1; const Index length : lengths) {
    for (Index t = 0; t < length; ++t) times.push_back(time(static_cast<double>(t)));
    id.resize(times.size(), individual++);
  }
  return Tracks{Table{{"id", id}, {column, times}, {"y", Numbers(id.size(), 1)}}, {.id = "id"}};
}

Names numerals(int first, int last) {
  Names names;
  for (int k = first; k <= last; ++k) names.push_back(concatenate(k));
  return names;
}

}  // namespace

TEST_CASE("a trend sees the years beside their random intercepts", "[clock]") {
  const Names years{"2020", "2011", "2014"};  // neither in order nor evenly spaced
  Tracks tracks =
      timed({90}, "year", [&](double t) { return std::stod(years[std::lround(t) / 30]); });
  tracks.set({"copy", tracks.table().numbers("year")});
  const auto with_trend_in = [&](const std::string& column) {
    const Terms terms{RandomIntercept{"year", years}, Logistic{column}};
    Model model = with_terms(Transition{terms});
    model.set_logits(0, 1, {-403, 0.3, -0.2, 0.1, 0.2});
    model.set_logits(1, 0, {200, 0.5, 0, -0.5, -0.1});
    model.add_effect("y", "mean", terms);
    model.set("y", "mean", {-20, -17});
    model.set("y", "mean:" + column, {0.01});
    model.set("y", "mean:year=2014", {0.7});
    return model;
  };
  const Model model = with_trend_in("year");
  tracks = simulate(model, tracks, 1).tracks;
  const double expected = log_likelihood(with_trend_in("copy"), tracks);
  CHECK_THAT(log_likelihood(model, tracks), close_to(expected));
  CHECK_THAT(log_likelihood(io::parse_model(io::json_text(io::to_json(model)), "").model, tracks),
             close_to(expected));
  CHECK_THAT(model.transition_matrix({2011})(0, 1), close_to(logistic(-403 - 0.2 + 0.2 * 2011)));

  Filter filter{model};
  REQUIRE(filter.columns() == Names{"y", "year"});
  const Numbers& y = tracks.table().numbers("y");
  const Numbers& year = tracks.table().numbers("year");
  const std::size_t before = allocated_bytes();
  for (Index row = 0; row < tracks.rows(); ++row) filter.push({y[row], year[row]});
  CHECK(allocated_bytes() == before);
  CHECK_THAT(filter.log_likelihood(), close_to(expected));

  // Curves are the population's, also in a year that has an intercept.
  const Uncertainty uncertainty{model, tracks};
  CHECK_THAT(transition_curve(uncertainty, "year", {2014})[1].value,
             close_to(logistic(-403 + 0.2 * 2014)));
  CHECK_THAT(effect_curve(uncertainty, tracks, "y", "mean", "year", {2014})[0].value,
             close_to(-20 + 20.14));
}

TEST_CASE("a model file of format 1 keeps the meaning that its trend was fitted with", "[clock]") {
  const Names years{"2020", "2011", "2014"};
  Tracks tracks =
      timed({90}, "year", [&](double t) { return std::stod(years[std::lround(t) / 30]); });
  tracks.set(
      timed({90}, "index", [](double t) { return std::floor(t / 30); }).table().column("index"));
  const auto with_trend_in = [&](const std::string& column) {
    const Terms terms{Logistic{column}, RandomIntercept{"year", years}};
    Model model = with_terms(Transition{terms});
    model.add_effect("y", "mean", terms);
    model.set("y", "mean:" + column, {0.4});
    model.set_groups(2);
    return model;
  };
  tracks = simulate(with_trend_in("index"), tracks, 1).tracks;
  io::Json json = io::to_json(with_trend_in("year"));
  json["version"] = 1;

  const Model migrated = io::parse_model(json.dump(), "").model;
  const double expected = log_likelihood(with_trend_in("index"), tracks);
  CHECK_THAT(log_likelihood(migrated, tracks), close_to(expected));
  CHECK_THAT(log_likelihood(io::parse_model(io::to_json(migrated).dump(), "").model, tracks),
             close_to(expected));
}

TEST_CASE("periods combine to their least common multiple", "[clock]") {
  const auto period_of = [](const std::string& formula) {
    return io::parse_transition(formula).cycle().value_or(Transition::Cycle{}).period;
  };
  CHECK(period_of("sinusoidal(t, 12) + sinusoidal(t, 8)") == 24);
  CHECK(period_of("sinusoidal(t, 8):cyclic(t, 12)") == 24);
  CHECK(period_of("sinusoidal(t, 6) + sinusoidal(t, 24) + sinusoidal(t, 16)") == 48);
  CHECK(period_of("sinusoidal(t, 0.4) + sinusoidal(t, 0.6)") == 2 * 0.6);
  CHECK(period_of("sinusoidal(day, 365) + sinusoidal(t, 12)") == 12);
  CHECK(period_of("sinusoidal(t, 5) + hourly(t)") == 24);  // which the column cannot leave

  // A stationary start is where the chain has come to after many days.
  const Model model = with_terms(io::parse_transition("sinusoidal(hour, 12) + sinusoidal(hour, 8)"),
                                 Initial{StationaryInitial{}});
  Vector shares{{1, 0}};
  for (int t = 0; t <= 24 * 50 + 13; ++t)
    shares = model.transition_matrix({static_cast<double>(t % 24)})
                 .transpose()
                 .lazyProduct(shares)
                 .eval();
  const Tracks tracks = timed({60}, "hour", [](double t) { return std::fmod(t + 13, 24); });
  CHECK_THAT(predicted_probabilities(model, tracks)(0, 0), near(shares[0], 1e-9));
  CHECK(periodic_curve(Uncertainty{model, tracks}).size() == 48);
}

TEST_CASE("a forecast moves on every column that is time, and no other", "[clock]") {
  struct Column {
    std::string name;
    Transition terms;
    std::function<double(double)> time;
  };
  const auto hourly = [](double t) { return std::fmod(t + 5, 24); };
  const auto formula = [](const std::string& text) { return io::parse_transition(text); };
  const std::vector<Column> columns{
      {"day", formula("day + sinusoidal(day, 365)"), [](double t) { return 240 + t; }},
      {"day", formula("day + sinusoidal(day, 7)"), [](double t) { return t / 24; }},
      {"day", formula("day"), [](double t) { return std::floor((t + 3) / 24); }},
      {"day", formula("day + sinusoidal(day, 365)"),
       [](double t) { return 1 + std::fmod(330 + 5 * t, 365); }},
      {"left", formula("left"), [](double t) { return 10 - t / 2; }},
      {"hod", Transition{Spline{"hod", 0, 23}}, hourly},
      {"hod", Transition{Factor{"hod", numerals(0, 23)}}, hourly},
      {"hod", formula("hourly(hod)"), [](double t) { return std::fmod(std::floor(t / 4), 24); }},
      {"hod", Transition{Spline{"hod", 0, 23}},
       [](double t) { return std::fmod(std::floor(1.5 * t), 24); }},
      {"hod", formula("quadratic(hod)"), [](double t) { return 1 + std::fmod(5 * t, 24); }},
      {"night", formula("night"),
       [&](double t) { return hourly(t) < 6 || hourly(t) > 19 ? 1 : 0; }},
      {"dose", formula("dose"), [](double t) { return t >= 40 && t < 50 ? 1 : 0; }},
      {"heat", formula("heat"),
       [](double t) { return t < 29 ? std::sin(t * t) : (t < 110 ? std::cos(t * t) : 2); }}};
  constexpr int steps = 60;
  for (const auto& [name, terms, time] : columns) {
    CAPTURE(terms.formula(), time(0), time(1));
    const Model model = with_terms(terms);
    const Forecast ahead = forecast(model, timed({121}, name, time), {.steps = steps});
    Tracks known = timed({121 + steps}, name, time);
    known.erase("y", [](Index row) { return row >= 121; });
    for (Index k = 0; k < steps; ++k)
      REQUIRE_THAT(ahead.future.numbers(name)[k], near(time(static_cast<double>(121 + k)), 1e-6));
    CHECK_THAT((ahead.states - filtered_probabilities(model, known).bottomRows(steps)).norm(),
               near(0, 1e-6));
  }
}

TEST_CASE("a covariate that varies at random is held, however short the track", "[clock]") {
  const Model model = with_terms(Transition{Logistic{"x"}});
  Random random{1};
  int moved = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Tracks tracks =
        timed({4 + trial % 40}, "x", [&](double) { return random.below(2 + trial % 3); });
    const Numbers ahead =
        forecast(model, tracks, {.steps = 8, .quantiles = {}}).future.numbers("x");
    moved += ahead == Numbers(8, tracks.table().numbers("x").back()) ? 0 : 1;
  }
  CHECK(moved == 0);
}

TEST_CASE("a short track takes its clock from the others, or from its terms", "[clock]") {
  const auto hourly = [](double t) { return std::fmod(t + 15, 24); };
  Tracks tracks = timed({100, 8}, "hour", hourly);
  Names light;
  for (const double hour : tracks.table().numbers("hour"))
    light.emplace_back(hour < 6 || hour > 19 ? "night" : "day");
  tracks.set({"light", light});
  Model model = with_terms(Transition{Factor{"light", {"day", "night"}}});
  model.add_effect("y", "mean", Spline{"hour", 0, 23});
  const Table future = forecast(model, tracks, {.steps = 30}).future;
  for (Index k = 0; k < 30; ++k) {
    const double hour = hourly(static_cast<double>(8 + k));
    CHECK(future.numbers("hour")[30 + k] == hour);
    CHECK(future.labels("light")[30 + k] == (hour < 6 || hour > 19 ? "night" : "day"));
  }

  Model periodic = with_terms(Transition{Hourly{"hour"}});
  periodic.time_step = 6;
  CHECK(forecast(periodic, timed({1}, "hour", hourly), {.steps = 3}).future.numbers("hour") ==
        Numbers{21, 3, 9});
}
