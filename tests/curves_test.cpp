// Curves against one covariate, when another goes round a cycle.

#include "support/catch.hpp"
#include "support/layouts.hpp"

#include <boost/math/special_functions/bessel.hpp>

using namespace pugmark;

namespace {

/// Mostly in the first state at noon, and mostly in the second over the whole day.
Model siesta(const Transition& cycle, const std::vector<double>& shape) {
  Transition terms{Logistic{"heat"}};
  terms.add(cycle);
  Model model = Hmm{2, Normal{"y"}, terms};
  model.parameters().emission << 0, 4, 1, 1;
  std::vector<double> leaving{-1, 0.5};
  std::vector<double> returning{-2, -0.3};
  for (const double coefficient : shape) {
    leaving.push_back(coefficient);
    returning.push_back(-coefficient);
  }
  model.set_logits(0, 1, leaving);
  model.set_logits(1, 0, returning);
  return model;
}

/// Rows `minutes` apart, with `hour`, `day`, a `dark` of 0 or 1, and a random `heat`.
Tracks clocked(Index rows, double minutes) {
  Tracks tracks = covariate_tracks({rows});
  std::array<Numbers, 3> columns;
  for (Index row = 0; row < rows; ++row) {
    const double hours = static_cast<double>(row) * minutes / 60;
    columns[0].push_back(std::fmod(hours, 24));
    columns[1].push_back(std::fmod(std::floor(hours / 24), 100));
    columns[2].push_back(std::abs(columns[0].back() - 12) > 7 ? 1 : 0);
  }
  for (std::size_t k = 0; const char* name : {"hour", "day", "dark"})
    tracks.set({name, columns[k++]});
  return tracks;
}

}  // namespace

TEST_CASE("curves against heat are what a long simulation at that heat shows", "[curves]") {
  struct Case {
    Model model;
    double minutes;
  };
  for (const auto& [model, minutes] :
       {Case{siesta(Transition{Sinusoidal{"hour"}}, {1.5, 0}), 60},
        {siesta(Transition{Sinusoidal{"hour"}}, {1.5, 0}), 5},
        {siesta(Transition{Logistic{"dark"}}, {2.5}), 30},
        {siesta(Transition{Quadratic{"hour"}}, {-8, 8}), 240},
        {siesta(Transition{Spline{"hour", 0, 23, {.size = 4, .penalty = 1}}}, {0, 2, 2}), 60},
        {siesta(Transition{Terms{Sinusoidal{"hour"}, Sinusoidal{"day", 100}}}, {1, 0, 1.5, 0}),
         60}}) {
    CAPTURE(model.transition().formula(), minutes);
    const Uncertainty uncertainty{model, simulate(model, clocked(4800, minutes), 1).tracks};
    Tracks layout = clocked(144000, minutes);
    layout.set({"heat", Numbers(144000, 1)});
    const std::vector<int> path = simulate(model, layout, 2).states;
    const Matrix moves = transition_counts(path, layout, 2);
    const CurvePoint share = stationary_curve(uncertainty, "heat", {1})[0];
    CHECK_THAT(share.value, near(time_budgets(path, layout, 2)(0, 0), 0.01));
    CHECK((share.lower < share.value && share.value < share.upper));
    CHECK_THAT(transition_curve(uncertainty, "heat", {1})[1].value,
               near(moves(0, 1) / moves.row(0).sum(), 0.01));
    CHECK(uncertainty.typical_cycle().goes_round[1]);
    CHECK_FALSE(uncertainty.typical_cycle().goes_round[0]);
  }
}

TEST_CASE("hours that the tracks never have are no part of the average", "[curves]") {
  Model model = Hmm{2, Normal{"y"}, Terms{Block{"hour", {{6, 11}, {12, 17}}}, Logistic{"heat"}}};
  model.parameters().emission << 0, 4, 1, 1;
  model.set_logits(0, 1, {-2, 0, 0});
  Tracks layout = covariate_tracks({60000});
  Numbers hours = layout.table().numbers("hour");
  for (double& hour : hours) hour = 6 + std::fmod(hour, 12);
  layout.set({"hour", hours});
  const Simulation simulated = simulate(model, layout, 1);
  const Uncertainty uncertainty{model, simulated.tracks};
  CHECK_THAT(stationary_curve(uncertainty, "heat", {0})[0].value,
             near(time_budgets(simulated.states, layout, 2)(0, 0), 0.01));
  CHECK(periodic_curve(uncertainty).size() == 24);
}

TEST_CASE("an effect's curve is its average over the day", "[curves]") {
  Model model = Hmm{1, Gamma{"y"}};
  model.parameters().emission << 10, 5;
  model.add_effect("y", "mean", Terms{Sinusoidal{"hour"}, Logistic{"heat"}});
  model.set("y", "mean:cos", {1});
  model.set("y", "mean:heat", {0.2});
  const Tracks tracks = simulate(model, covariate_tracks({960}), 1).tracks;
  const Uncertainty uncertainty{model, tracks};
  CHECK_THAT(effect_curve(uncertainty, tracks, "y", "mean", "heat", {2})[0].value,
             close_to(10 * std::exp(0.4) * boost::math::cyl_bessel_i(0, 1.0), 1e-9));
  const double heat = band_of(tracks.table().numbers("heat")).mean;
  CHECK_THAT(effect_curve(uncertainty, tracks, "y", "mean", "hour", {0})[0].value,
             close_to(10 * std::exp(1 + 0.2 * heat), 1e-9));
}
