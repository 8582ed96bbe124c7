// Splines and random intercepts.

#include "support/conformance.hpp"
#include "support/layouts.hpp"

using namespace pugmark;

namespace {

Model distinct_normals(const Transition& transition = {}) {
  Model model = Hmm{2, Normal{"y"}, transition};
  model.parameters().emission << 0, 5, 1, 1;
  model.set_transition_matrix({{0.85, 0.15}, {0.2, 0.8}});
  return model;
}

Vector terms_at(const Transition& transition, double x) {
  return transition.basis(Vector{{x}}, [](Index) { return ""; });
}

}  // namespace

TEST_CASE("a spline's penalty measures its bending, and its ends are straight", "[smooths]") {
  const Transition spline{Spline{"x", 2, 9, {.size = 10}}};
  // With a knot at each whole number, the second derivatives there are the second differences.
  for (int knot = 0; knot < 8; ++knot) {
    const double x = 2 + knot + (knot == 0 ? 1e-4 : -1e-4);
    const Vector bends =
        (terms_at(spline, x + 1e-4) - 2 * terms_at(spline, x) + terms_at(spline, x - 1e-4))
            .tail(8) /
        1e-8;
    CHECK((bends / bends[knot] - Vector::Unit(8, knot)).norm() < 1e-3);
  }
  CHECK((terms_at(spline, 9) - 2 * terms_at(spline, 12) + terms_at(spline, 15)).norm() < 1e-12);
  CHECK((terms_at(spline, 2.001) - 2 * terms_at(spline, 2) + terms_at(spline, 1.999)).norm() <
        1e-6);
  const Transition cyclic{CyclicSpline{"x"}};
  CHECK((terms_at(cyclic, 23.999) - 2 * terms_at(cyclic, 0) + terms_at(cyclic, 0.001)).norm() <
        1e-6);
  CHECK((terms_at(cyclic, -3) - terms_at(cyclic, 45)).norm() < 1e-12);
}

TEST_CASE("penalised gradients match finite differences", "[smooths]") {
  const Tracks layout = covariate_tracks({60, 300, 40});
  Model model = distinct_normals(Transition{
      Terms{CyclicSpline{"hour", 24, {.size = 5}}, RandomIntercept{layout}, Logistic{"heat"}}});
  model.add_effect("y", "mean",
                   Interaction{habitats(), Spline{"heat", layout, {.size = 5}}, {false, false}});
  model.add_effect("y", "sd", RandomIntercept{layout});
  model.share("y", "sd:*");
  Random random{1};
  for (double& value : model.parameters().emission.bottomRows(15).reshaped())
    value = 0.1 * random.normal();
  for (double& value : model.parameters().logits[0].middleCols(1, 2).reshaped())
    value += 0.2 * random.normal();
  conformance::gradient_matches_differences(model, simulate(model, layout, 1).tracks);
}

TEST_CASE("with a huge penalty a spline is its unpenalised part", "[smooths]") {
  Model truth = distinct_normals(Transition{Logistic{"heat"}});
  truth.set_logits(0, 1, {-1.5, 1});
  const Tracks tracks = simulate(truth, covariate_tracks({1500}), 1).tracks;
  Model stiff = Hmm{2, Normal{"y"},
                    Terms{Spline{"heat", tracks, {.penalty = 1e12}},
                          CyclicSpline{"hour", 24, {.penalty = 1e12}}}};
  stiff.add_effect("y", "mean", Spline{"heat", tracks, {.penalty = 1e12}});
  Model straight = Hmm{2, Normal{"y"}, Logistic{"heat"}};
  straight.add_effect("y", "mean", Logistic{"heat"});
  const auto smooth = fit(stiff, tracks);
  const auto linear = fit(straight, tracks);
  CHECK_THAT(smooth.log_likelihood, near(linear.log_likelihood, 1e-5));
  CHECK_THAT(smooth.bic(), near(linear.bic(), 1e-3));
  CHECK_THAT(smooth.model.logits(0, 1)[1], near(linear.model.logits(0, 1)[1], 1e-4));
}

TEST_CASE("estimated penalties follow curves that are there, and flatten those that are not",
          "[smooths]") {
  Model truth = distinct_normals(Transition{Sinusoidal{"hour", 24, 2}});
  truth.set_logits(0, 1, {-1.5, 1, 0, 0, 0.8});
  truth.add_effect("y", "mean", Sinusoidal{"heat", 5});
  truth.set("y", "mean:sin", {0, 1});
  const Tracks tracks = simulate(truth, covariate_tracks({6000}), 2).tracks;
  Model model = Hmm{2, Normal{"y"}, CyclicSpline{"hour"}};
  model.add_effect("y", "mean", Spline{"heat", tracks});
  const auto fitted = fit(model, tracks);
  REQUIRE(fitted.converged());
  REQUIRE(fitted.smooths.size() == 4);
  double effective = 0;
  for (const FittedSmooth& smooth : fitted.smooths) {
    CAPTURE(smooth.label, smooth.effective_parameters);
    const bool real = smooth.label == "y mean:spline(heat), state 2" ||
                      smooth.label == "logit 1 -> 2, cyclic(hour)";
    CHECK(real == (smooth.effective_parameters > 3));
    effective += smooth.effective_parameters;
  }
  CHECK_THAT(fitted.free_parameters, near(6 + 2 + 1 + effective, 1e-9));
  for (const double hour : {0, 5, 11, 17})
    CHECK_THAT(fitted.model.transition_matrix({hour})(0, 1),
               near(truth.transition_matrix({hour})(0, 1), 0.06));
  for (const CurvePoint& point :
       effect_curve(Uncertainty{fitted.model, tracks}, tracks, "y", "mean", "heat", {-1.5, 0, 1}))
    CHECK_THAT(point.value,
               near(point.state * (5 + std::sin(2 * pi * point.at / 5)), 4 * point.standard_error));
}

TEST_CASE("a random intercept in a balanced normal model has the closed form of REML",
          "[smooths]") {
  constexpr int animals = 12;
  constexpr int rows = 400;
  Tracks tracks = hourly_tracks(std::vector<Index>(animals, rows));
  Random random{1};
  Matrix y = 2000 * Matrix::NullaryExpr(rows, animals, [&] { return random.normal(); });
  for (auto animal : y.colwise()) animal.array() += 1e4 + 300 * random.normal();
  tracks.set({"y", Numbers(y.data(), y.data() + y.size())});
  Model model = Hmm{1, Normal{"y"}};
  model.add_effect("y", "mean", RandomIntercept{tracks});
  const auto fitted = fit(model, tracks);

  const Vector means = y.colwise().mean();
  const double noise = square(fitted.model.get("y", "sd")[0]) / rows;
  const double between = (means.array() - means.mean()).square().sum() / (animals - 1) - noise;
  const double kept = between / (between + noise);
  CHECK_THAT(fitted.smooths.at(0).sd() / std::sqrt(between), near(1, 0.002));
  CHECK_THAT(fitted.smooths.at(0).effective_parameters, near((animals - 1) * kept, 0.01));
  CHECK_THAT(fitted.model.get("y", "mean:id=3")[0], near(kept * (means[2] - means.mean()), 0.5));

  // One row of a new animal is shrunk by its share of the variance.
  const Tracks stranger{{{"id", {99}}, {"y", {19000}}}, {.id = "id"}};
  const double share = between / (between + noise * rows);
  CHECK_THAT(with_new_levels(fitted.model, stranger).get("y", "mean:id=99")[0],
             near(share * (19000 - means.mean()), 1));

  // The mean of 12 animals has the t interval of their own means.
  const Estimate mean = Uncertainty{fitted.model, tracks}.parameters().front();
  CHECK_THAT((mean.upper - mean.value) / std::sqrt((between + noise) / animals),
             near(2.200985, 0.005));
}
