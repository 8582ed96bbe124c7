// Random intercepts by the thousand, large smooths, and maxima at infinity.

#include "support/catch.hpp"
#include "support/conformance.hpp"

#include <pugmark/pugmark.hpp>

#include <Eigen/LU>

using namespace pugmark;

namespace {

/// Two normal states, whose means have an intercept of this spread for each animal.
Model herd_of_normals(const Tracks& layout, const Transition& chain, double spread) {
  Model model = Hmm{2, Normal{"y"}, chain, FixedInitial{{0.5, 0.5}}};
  model.add_effect("y", "mean", RandomIntercept{layout});
  Random random{1};
  for (double& value : detail::Slice{model.parameters().emission}) value = spread * random.normal();
  model.set("y", "mean", {0, 4});
  model.set("y", "sd", {1});
  model.parameters().logits[0].row(0).segment(1, 2).setConstant(-2);
  return model;
}

/// The inverse of the whole observed information, by differences in each free coordinate.
Matrix dense_covariance(const Problem& problem) {
  const Index size = problem.domain().size();
  Matrix information = Matrix::Identity(size, size);
  Pass pass{problem};
  for (Index k = 0; k < size; ++k) {
    std::vector<Evaluation> sides(2, Evaluation{problem.domain()});
    for (const int side : {0, 1}) {
      sides[side].point = problem.point() + (side == 0 ? -1e-4 : 1e-4) * Vector::Unit(size, k);
      pass.run(sides[side]);
    }
    for (Index l = 0; l < size; ++l) {
      if (problem.domain().reach[k] > 0 && problem.domain().reach[l] > 0)
        information(l, k) = (sides[0].gradient[l] - sides[1].gradient[l]) / 2e-4;
    }
  }
  return information.inverse();
}

/// The effective parameters and one function's standard error, against that inverse.
template <class Function>
void agrees_with_dense_information(const Fitted<>& fitted, const Tracks& tracks, double tolerance,
                                   Function function) {
  REQUIRE(fitted.converged());
  const Problem problem{fitted.model, tracks};
  const Matrix covariance = dense_covariance(problem);
  for (std::size_t k = 0; const detail::Penalty& penalty : problem.coordinates.penalties()) {
    double count = 0;
    for (const Index own : penalty.coordinates)
      count += 1 - penalty.strength * covariance(own, own);
    CHECK_THAT(fitted.smooths[k++].effective_parameters, near(count, 0.02));
  }
  Vector slopes(covariance.rows());
  Model moved = fitted.model;
  for (Index k = 0; k < slopes.size(); ++k) {
    moved.parameters() =
        problem.coordinates.parameters(problem.point() + 1e-6 * Vector::Unit(slopes.size(), k));
    slopes[k] = (function(moved) - function(fitted.model)) / 1e-6;
  }
  CHECK_THAT(Uncertainty(problem, tracks).delta(function).standard_error /
                 std::sqrt(slopes.dot(covariance * slopes)),
             near(1, tolerance));
}

}  // namespace

TEST_CASE("intercepts by level have the right gradient, however the levels lie in the rows",
          "[sparse]") {
  Tracks layout = hourly_tracks({70, 3, 301, 45});
  Random random{1};
  Names patches;
  Numbers heat;
  for (Index row = 0; row < layout.rows(); ++row) {
    patches.push_back(concatenate("p", row < 200 ? row / 37 % 3 : random.below(3)));
    heat.push_back(row > 330 ? random.normal() : 0.5);
  }
  layout.set({"patch", patches});
  layout.set({"heat", heat});
  Model model = herd_of_normals(layout, Transition{Homogeneous{}}, 0.4);
  model.add_effect("y", "sd",
                   Terms{Logistic{"heat"}, RandomIntercept{"patch", {"p0", "p1", "p2"}}});
  model.set("y", "sd:patch=p1", {0.3, -0.2});
  const Tracks tracks = simulate(model, layout, 1).tracks;
  conformance::gradient_matches_differences(model, tracks);
  CHECK(Problem{model, tracks}.independent_column == "id");
}

TEST_CASE("levels that move together give the information of moving each alone", "[sparse]") {
  const Tracks layout = hourly_tracks(std::vector<Index>(20, 150));
  Model truth = herd_of_normals(layout, Transition{RandomIntercept{layout}}, 0.5);
  Random random{2};
  for (Index k = 1; k <= 20; ++k) truth.parameters().logits[0](k, 1) = random.normal();
  const Tracks tracks = simulate(truth, layout, 1).tracks;
  agrees_with_dense_information(fit_direct(truth, tracks), tracks, 1e-4, [](const Model& model) {
    return model.get("y", "mean")[0] + model.get("y", "mean:id=3")[0] -
           model.get("y", "mean:id=17")[1] + model.logits(0, 1)[3];
  });
}

TEST_CASE("a large smooth's minor terms lose nothing that shows", "[sparse]") {
  Tracks layout = hourly_tracks({3000});
  Random random{3};
  Numbers heat(3000);
  Numbers wave;
  for (double& value : heat) wave.push_back(std::sin(2 * (value = random.uniform(-2, 2))));
  layout.set({"heat", heat});
  layout.set({"wave", wave});
  Model truth = Hmm{2, Normal{"y"}, Logistic{"wave"}};
  truth.parameters().emission << 0, 3, 1, 1;
  truth.set_logits(0, 1, {-1.5, 1.2});
  truth.set_logits(1, 0, {-1, -0.8});
  const Tracks tracks = simulate(truth, layout, 1).tracks;
  const Model model =
      Hmm{2, Normal{"y"}, Spline{"heat", tracks, {.size = 50}}, FixedInitial{{0.5, 0.5}}};
  const Fitted<> fitted = fit_direct(model, tracks);
  const auto leaving = [](const Model& own) { return own.transition_matrix({0.7})(0, 1); };
  CHECK_THAT(leaving(fitted.model), near(logistic(-1.5 + 1.2 * std::sin(1.4)), 0.07));
  agrees_with_dense_information(fitted, tracks, 0.003, leaving);

  const Problem problem{fitted.model, tracks};
  Evaluation at{problem.domain()};
  at.point = problem.point();
  Pass{problem}.run(at);
  CHECK(detail::FreeCoordinates{problem, at}.branches.size() > 20);
  CHECK((problem.coordinates.parameters(at.point).logits[0] - fitted.model.parameters().logits[0])
            .norm() < 1e-9);
}

TEST_CASE("a herd of 1,500 is fitted, and new animals are added to it", "[sparse]") {
  const Tracks layout = hourly_tracks(std::vector<Index>(1600, 30));
  const Model truth = herd_of_normals(layout, Transition{Homogeneous{}}, 0.5);
  const Tracks all = simulate(truth, layout, 1).tracks;
  const Tracks tracks =
      all.only([](const Tracks::Track& track) { return track.individual < 1500; });
  Model model = Hmm{2, Normal{"y"}};
  model.add_effect("y", "mean", RandomIntercept{tracks});
  const Fitted<> fitted = fit_direct(model, tracks);
  REQUIRE(fitted.converged());
  for (const FittedSmooth& smooth : fitted.smooths) CHECK_THAT(smooth.sd(), near(0.5, 0.04));
  const Estimate mean = Uncertainty{fitted.model, tracks}.parameters().front();
  CHECK_THAT(mean.standard_error, near(std::sqrt((0.25 + 1.0 / 15) / 1500), 0.002));

  const Model wider = with_new_levels(fitted.model, all);
  double squares = 0;
  for (int animal = 1501; animal <= 1600; ++animal) {
    const std::string name = concatenate("mean:id=", animal);
    squares += (wider.get("y", name) - truth.get("y", name)).squaredNorm();
  }
  CHECK(std::sqrt(squares / 200) < 0.33);
  CHECK_THROWS_WITH((Hmm{2, Normal{"y"}, RandomIntercept{tracks}}), Catch::Contains("2 to 400"));
}

TEST_CASE("a transition that is open for one hour is found, and said to have no finite logits",
          "[sparse]") {
  Model truth = Hmm{3, Normal{"y"}, Sinusoidal{"hour"}};
  truth.parameters().emission << 0, 3, 6, 1, 1, 1;
  for (int k = 0; k < 9; ++k) {
    if (k % 4 != 0) truth.set_logits(k / 3, k % 3, {-1.5, 0.5, 0});
  }
  const Tracks layout = hourly_tracks({5000});
  const Model blank = Hmm{3, Normal{"y"}, Sinusoidal{"hour"}};
  CHECK(fit_direct(blank, simulate(truth, layout, 1).tracks).runaway_logits.empty());

  truth.parameters().emission << 0, 8, 16, 1, 1, 1;
  truth.set_logits(2, 0, {-1000, 0, 1000});  // at 6 o'clock
  const Tracks tracks = simulate(truth, layout, 1).tracks;
  const Fitted<> fitted = fit(blank, tracks);
  CHECK(fitted.runaway_logits == std::vector<std::array<int, 2>>{{2, 0}});

  // With the window at another hour, the best lead goes back to 6 o'clock.
  truth.parameters().emission << 0, 2.5, 5, 1, 1, 1;
  const Tracks blurred = simulate(truth, layout, 1).tracks;
  truth.set_logits(2, 0, {-1000, 0, -1000});
  const Problem problem{truth, blurred};
  const Vector point = problem.point();
  Random random{1};
  const detail::Lead lead = detail::Windows{problem, point}.leads(random).back();
  truth.parameters() = problem.coordinates.parameters(lead.point);
  const Vector logits = truth.logits(2, 0);
  CHECK(lead.gain > 5);
  CHECK_THAT(std::atan2(logits[2], logits[1]) * 12 / pi, near(6, 0.7));
}
