// The code that the docs show.

#include "support/catch.hpp"
#include "support/layouts.hpp"

#include <pugmark/io/model_file.hpp>
#include <pugmark/io/summaries.hpp>
#include <pugmark/pugmark.hpp>

#include <iostream>

using namespace pugmark;

TEST_CASE("the guides to the library and to analysis", "[docs]") {
  const Table table{{"id", {1, 1, 1, 2, 2}}, {"step", {12.5, missing, 310, 0, 48}}};
  const Tracks animals{table, {.id = "id"}};
  CHECK(animals.tracks().size() == 2);

  Hmm model{states<2>, Joint{ZeroInflated{Gamma{"step"}}, VonMises{"angle"}}, Sinusoidal{"hour"}};
  model.fix("angle", "mean", {pi, 0});

  auto truth = model;
  truth.set("step", "mean", {30, 500});
  truth.set("step", "sd", {30, 300});
  truth.set("step", "zero_mass", {0.05, 0});
  truth.set("angle", "concentration", {0.5, 3});
  truth.set_logits(0, 1, {-2, 1, 0});  // intercept, cos, sin
  truth.set_logits(1, 0, {-1, -1, 0});
  const Tracks tracks = simulate(truth, hourly_tracks({2000, 1000}), /*seed=*/1).tracks;

  const auto fitted = fit(model, tracks);
  if (!fitted.converged()) std::cerr << fitted.message << '\n';
  const Vector mean_steps = fitted.model.get("step", "mean");
  const std::vector<int> path = viterbi(fitted.model, tracks);
  const Selection selection = select({.states = {1, 2}, .emissions = {model.streams()}}, tracks);
  CHECK_THAT(mean_steps[1], near(500, 40));
  CHECK(path.size() == 3000);
  CHECK(selection.best()->model.states() == 2);

  auto typed = model;
  typed.set<0, "mean">(30, 500);  // stream 0; a wrong name or number of values does not compile
  const std::array<double, 2> steps = typed.get<0, "mean">();
  const double period = typed.chain().period;
  CHECK((steps[1] == 500 && period == 24));

  const Problem problem{fitted.model, tracks};
  Evaluation at{problem.domain()};
  at.point = problem.point();  // the parameters as one unconstrained vector
  Pass{problem}.run(at);       // sets at.value and at.gradient
  CHECK_THAT(at.value, close_to(fitted.log_likelihood, 1e-9));

  const Uncertainty uncertainty{fitted.model, tracks};
  std::cout << io::parameter_table(uncertainty.parameters());
  const Estimate ratio = uncertainty.delta(
      [](const Model& moved) {
        const Vector means = moved.get("step", "mean");
        return means[1] / means[0];
      },
      Link::log);
  const std::vector<CurvePoint> by_hour = periodic_curve(uncertainty);
  CHECK_THAT(ratio.value, near(500.0 / 30, 4 * ratio.standard_error));
  CHECK(by_hour.size() == 48);
}

TEST_CASE("the page on model files", "[docs]") {
  const Model truth = io::load_model("examples/demo_model.json").model;
  const Tracks tracks = simulate(truth, hourly_tracks({500}), 1).tracks;
  const auto path =
      std::filesystem::temp_directory_path() / concatenate("pugmark-", getpid(), ".json");

  const Hmm model{states<2>, Joint{Gamma{"step"}, VonMises{"angle"}}, Sinusoidal{"hour"}};
  const auto fitted = fit(model, tracks);
  const std::vector<int> decoded = viterbi(fitted.model, tracks);

  io::save_model(path, fitted);
  const Model loaded = io::load_model(path).model;
  std::filesystem::remove(path);
  CHECK(viterbi(loaded, tracks) == decoded);
}

TEST_CASE("the guide to models", "[docs]") {
  const Model truth = io::load_model("examples/demo_model.json").model;
  Tracks tracks = simulate(truth, covariate_tracks({300, 300, 300}), 1).tracks;

  Hmm model{states<2>, Joint{Gamma{"step"}, VonMises{"angle"}}, CyclicSpline{"hour"}};
  model.add_effect("step", "mean", Terms{Spline{"heat", tracks}, RandomIntercept{tracks}});
  model.add_effect("angle", "mean", Toward{"goal"});
  CHECK(fit(model, tracks).smooths.size() == 6);

  Hmm bouts{states<2>, Gamma{"step"}};
  bouts.set_dwell(NegativeBinomial{"dwell"});
  const auto fitted = fit(bouts, tracks);
  CHECK(fitted.converged());

  const Forecast ahead = forecast(fitted.model, tracks, {.steps = 24, .quantiles = {0.1, 0.9}});
  CHECK(ahead.states.rows() == 72);

  const Hmm herd{states<3>, Gamma{"step"}, Groups{2, Dwell{Poisson{"dwell"}, Logistic{"heat"}}}};
  CHECK(io::describe(herd) == "3 states; gamma; transitions: heat, poisson dwell; 2 groups");

  Hmm strict{states<3>, Joint{Gamma{"step"}, VonMises{"angle"}}};
  strict.fix("angle", "mean", {pi, missing, 0});  // free in the second state
  strict.share("angle", "concentration", {0, 1});
  strict.forbid(0, 2);
  strict.known_states = "seen";
  CHECK(Problem{strict, tracks}.coordinates.free_parameters() == 9 + 5 + 2);
}
