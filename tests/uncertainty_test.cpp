#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

#include <map>

using namespace pugmark;
using Note = Estimate::Note;

namespace {

std::map<std::string, Estimate> by_label(const std::vector<NamedParameter>& parameters) {
  std::map<std::string, Estimate> map;
  for (const NamedParameter& one : parameters) map[one.label()] = static_cast<const Estimate&>(one);
  return map;
}

Model daily() {
  Model model = Hmm{2, Normal{"y"}, Sinusoidal{"hour"}};
  model.parameters().emission << 0, 4, 1, 1;
  model.set_logits(0, 1, {-2, 1.5, 0});
  model.set_logits(1, 0, {-2, -1.5, 0});
  return model;
}

}  // namespace

TEST_CASE("one normal state has the textbook standard errors, in any units", "[uncertainty]") {
  for (const double unit : {1e-9, 1.0, 1e9}) {
    const Tracks tracks{Table{{"y", {unit, 3 * unit, 5 * unit, 7 * unit}}}};
    const Uncertainty uncertainty{fit(Hmm{1, Normal{"y"}}, tracks).model, tracks, {.level = 0.9}};
    auto estimates = by_label(uncertainty.parameters());
    const double sd = std::sqrt(5);
    CHECK_THAT(estimates["y mean, state 1"].lower / unit, near(4 - 1.644854 * sd / 2, 1e-4));
    CHECK_THAT(estimates["y sd, state 1"].upper / unit,
               near(sd * std::exp(1.644854 / std::sqrt(8)), 1e-4));
    const Estimate sum =
        uncertainty.delta([](const Model& model) { return model.parameters().emission.sum(); });
    CHECK_THAT(sum.standard_error / unit, near(sd * std::sqrt(1.0 / 4 + 1.0 / 8), 1e-4));
  }
}

TEST_CASE("fixed, boundary and unidentified parameters are named, and the others keep their errors",
          "[uncertainty]") {
  Hmm model{2, Joint{ZeroInflated{Gamma{"step"}}, VonMises{"angle"}}, Logistic{"id", "hour"}};
  model.fix("angle", "concentration", {4});
  auto truth = model;
  truth.parameters().emission << 1, 30, 1, 10, 0.2, 0, pi, 0, 4, 4;
  const Tracks tracks = simulate(truth, hourly_tracks({600}), 1).tracks;
  auto estimates = by_label(Uncertainty{fit(model, tracks).model, tracks}.parameters());
  const std::map<std::string, Note> notes{{"step zero_mass, state 2", Note::boundary},
                                          {"initial probability, state 1", Note::boundary},
                                          {"initial probability, state 2", Note::boundary},
                                          {"angle concentration, state 1", Note::fixed},
                                          {"angle concentration, state 2", Note::fixed},
                                          {"logit 1 -> 2, id", Note::not_identified},
                                          {"logit 2 -> 1, id", Note::not_identified}};
  for (const auto& [label, estimate] : estimates) {
    CAPTURE(label);
    CHECK(estimate.note == (notes.contains(label) ? notes.at(label) : Note::none));
    CHECK((estimate.standard_error > 0) == !notes.contains(label));
  }
  const Estimate turn = estimates["angle mean, state 1"];
  CHECK(turn.lower > 3);
  CHECK(turn.upper < -3);
}

TEST_CASE("two copies of one state have transitions that are not identified", "[uncertainty]") {
  const Tracks tracks{Table{{"y", {2, 3, 3, 2, 3, 2, 2, 3, 3, 3, 2, 2}}}};
  Hmm twins{2, Poisson{"y"}, Homogeneous{}, StationaryInitial{}};
  twins.set("y", "lambda", {2.5});
  CHECK(by_label(Uncertainty{twins, tracks}.parameters())["logit 1 -> 2, intercept"].note ==
        Note::not_identified);
}

TEST_CASE("the bootstrap agrees with the observed information, and can be split", "[uncertainty]") {
  const Tracks tracks = simulate(daily(), hourly_tracks({700}), 2).tracks;
  const Model fitted = fit_direct(daily(), tracks).model;
  const Bootstrap bootstrap{fitted, tracks, {.count = 100}};
  auto wald = by_label(Uncertainty{fitted, tracks}.parameters());
  CHECK(bootstrap.discarded == 0);
  for (const NamedParameter& one : bootstrap.parameters()) {
    CAPTURE(one.label());
    if (one.part != NamedParameter::Part::initial)
      CHECK_THAT(one.standard_error / wald[one.label()].standard_error, near(1, 0.3));
  }
  const Estimate mean =
      bootstrap.estimate([](const Model& model) { return model.get("y", "mean")[1]; });
  CHECK_THAT(mean.lower, near(wald["y mean, state 2"].lower, 0.05));
  const Bootstrap part{fitted, tracks, {.count = 2, .first = 98, .threads = 1}};
  CHECK(parameter_values(part.refits[1]) == parameter_values(bootstrap.refits[99]));
}

TEST_CASE("curves follow the logits, and the cycle's probabilities lag behind them",
          "[uncertainty]") {
  const Simulation simulated = simulate(daily(), hourly_tracks({24 * 2000}), 3);
  const Uncertainty uncertainty{daily(), simulated.tracks};
  const CurvePoint leaving = transition_curve(uncertainty, "hour", {6, 0})[5];
  CHECK(std::tuple{leaving.at, leaving.state, leaving.to} == std::tuple{0.0, 0, 1});
  CHECK_THAT(leaving.value, near(logistic(-0.5), 1e-12));
  const Estimate sum =
      uncertainty.delta([](const Model& model) { return model.logits(0, 1).head(2).sum(); });
  CHECK_THAT(leaving.lower, near(logistic(sum.lower), 1e-6));

  std::array<double, 24> shares{};
  for (std::size_t row = 0; row < simulated.states.size(); ++row)
    shares[row % 24] += simulated.states[row] / 2000.0;
  const auto cycle = periodic_curve(uncertainty);
  REQUIRE(cycle.size() == 48);
  for (int hour = 0; hour < 24; ++hour) {
    const CurvePoint& point = cycle[2 * hour + 1];
    CHECK_THAT(point.at, near(hour, 1e-9));
    CHECK_THAT(point.value, near(shares[hour], 0.04));
    CHECK((point.lower < point.value && point.value < point.upper));
  }
  CHECK_THAT(stationary_curve(uncertainty, "hour", {6})[1].value, near(0.5, 1e-12));
  CHECK(cycle[13].value > 0.7);
  CHECK_THROWS_WITH(stationary_curve(uncertainty, "heat", {6}), mentions("they have 'hour'"));
}

TEST_CASE("likelihood-ratio tests", "[uncertainty]") {
  const Tracks tracks{
      Table{{"id", {1, 1, 2, 2, 3, 3}}, {"sex", {1, 1, 2, 2, 2, 2}}, {"y", {1, 3, 5, 7, 2, 2}}},
      {.id = "id"}};
  const LikelihoodRatio each = fit_separately(Hmm{1, Exponential{"y"}}, tracks).test;
  const double statistic = 2 * (6 * std::log(20.0 / 6) - 2 * std::log(2 * 6 * 2));
  CHECK(each.degrees_of_freedom == 2);
  CHECK_THAT(each.p_value, near(std::exp(-statistic / 2), 1e-6));
  CHECK(fit_separately(Hmm{1, Exponential{"y"}}, tracks, "sex").test.degrees_of_freedom == 1);
  CHECK_THROWS_WITH(fit_separately(Hmm{1, Exponential{"y"}}, tracks, "y"), mentions("row 2"));

  const Tracks cyclic = simulate(daily(), hourly_tracks({300}), 4).tracks;
  const auto one = fit(Hmm{1, Normal{"y"}}, cyclic);
  const auto plain = fit(Hmm{2, Normal{"y"}}, cyclic);
  const auto full = fit(daily(), cyclic);
  const LikelihoodRatio test = likelihood_ratio(plain, full);
  CHECK(test.degrees_of_freedom == 4);
  CHECK_THAT(test.p_value / (std::exp(-test.statistic / 2) * (1 + test.statistic / 2)),
             near(1, 1e-9));
  CHECK_THROWS_WITH(likelihood_ratio(full, plain), mentions("not nested"));
  CHECK_THROWS_WITH(likelihood_ratio(one, plain), mentions("bootstrap_likelihood_ratio"));
  CHECK(bootstrap_likelihood_ratio(one, plain, cyclic, {.count = 9}, {.starts = 2}).p_value == 0.1);
}
