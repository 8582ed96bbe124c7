// Covariates on emission parameters.

#include "support/conformance.hpp"
#include "support/families.hpp"
#include "support/layouts.hpp"
#include "support/recovery.hpp"

#include <boost/math/distributions/gamma.hpp>
#include <boost/math/special_functions/bessel.hpp>

#include <complex>

using namespace pugmark;

namespace {

Model biased_walk() {
  Model model = Hmm{2, Joint{Gamma{"step"}, VonMises{"angle"}}};
  model.add_effect("step", "mean", Terms{habitats(), Logistic{"heat"}});
  model.add_effect("step", "sd", Logistic{"heat"});
  model.add_effect("angle", "mean", Toward{"goal"});
  model.set("step", "mean", {20, 300});
  model.set("step", "sd", {15, 120});
  model.set("step", "mean:habitat=wood", {0.4, -0.3});
  model.set("step", "mean:heat", {0.2, -0.1});
  model.set("step", "sd:heat", {0.1, 0});
  model.set("angle", "mean", {0.3, 0});
  model.set("angle", "concentration", {1, 6});
  model.set("angle", "mean:toward(goal)", {0.2, 1.5});
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  return model;
}

}  // namespace

TEST_CASE("effects act through the links, as written out by hand", "[effects]") {
  const Model model = biased_walk();
  Tracks tracks = simulate(model, covariate_tracks({7, 1, 5}), 1).tracks;
  tracks.erase("goal", [](Index row) { return row == 3; });
  const Table& table = tracks.table();
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.emission = [&](Index row, int state) {
    const auto own = [&](const char* column, const char* name) {
      return model.get(column, name)[state];
    };
    const double heat = table.numbers("heat")[row];
    const double wood = table.labels("habitat")[row] == "wood" ? 1 : 0;
    const double mean = own("step", "mean") * std::exp(own("step", "mean:habitat=wood") * wood +
                                                       own("step", "mean:heat") * heat);
    const double sd = own("step", "sd") * std::exp(own("step", "sd:heat") * heat);
    const double goal = table.numbers("goal")[row];
    const std::complex<double> pull =
        is_missing(goal) ? 0 : own("angle", "mean:toward(goal)") * std::polar(1.0, goal);
    const double direction = std::arg(std::polar(1.0, own("angle", "mean")) + pull);
    const double k = own("angle", "concentration");
    return std::log(pdf(boost::math::gamma_distribution<>{square(mean / sd), sd * sd / mean},
                        table.numbers("step")[row])) +
           k * std::cos(table.numbers("angle")[row] - direction) -
           std::log(2 * pi * boost::math::cyl_bessel_i(0, k));
  };
  conformance::matches_enumeration(model, tracks, plain);
  conformance::gradient_matches_differences(model, tracks);
}

TEST_CASE("every parameter of every family takes an effect", "[effects]") {
  const Tracks layout = covariate_tracks({300, 40, 1});
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    Model model = family.model();
    const Tracks tracks = simulate(model, layout, 2).tracks;
    for (const auto& parameter : family.stream().about.parameters) {
      model.add_effect("y", parameter.name, Terms{Logistic{"heat"}, Factor{"id", {"1", "2", "3"}}});
      if (parameter.link == Link::angle) model.add_effect("y", parameter.name, Toward{"goal"});
    }
    CHECK_THAT(log_likelihood(model, tracks),
               close_to(log_likelihood(family.model(), tracks), 1e-9));
    for (const auto& parameter : family.stream().about.parameters)
      model.set("y", parameter.name + ":heat", {0.1, -0.05});
    conformance::gradient_matches_differences(model, tracks, 2e-5);
  }
}

TEST_CASE("effects are recovered, with normal residuals and curves through the truth",
          "[effects]") {
  const Model truth = biased_walk();
  const Tracks tracks = simulate(truth, covariate_tracks({1500, 1000}), 3).tracks;
  const Fitted<> fitted = check_recovery(truth, tracks);
  CHECK(fitted.free_parameters == 2 * 9 + 3);
  for (const Residuals& residuals : pseudo_residuals(truth, tracks))
    CHECK(normality(residuals.overall) < 1);
  const auto curve =
      effect_curve(Uncertainty{fitted.model, tracks}, tracks, "step", "sd", "heat", {-1, 2});
  REQUIRE(curve.size() == 4);
  CHECK_THAT(curve[2].value, near(15 * std::exp(0.2), 4 * curve[2].standard_error));
  const auto check = predictive_check(truth, tracks, "step", {.max_lag = 2});
  CHECK_THAT(check.autocorrelation[1].observed,
             near(check.autocorrelation[1].simulated.mean, 0.06));
}

TEST_CASE("an effect's fit does not depend on its covariate's units, nor count a redundant one",
          "[effects]") {
  Tracks tracks = simulate(biased_walk(), covariate_tracks({800}), 4).tracks;
  Numbers far = tracks.table().numbers("heat");
  for (double& value : far) value = 1e6 + 1e-2 * value;
  tracks.set({"far", far});
  const auto fitted_with = [&](const Logistic& terms) {
    Model model = Hmm{2, Gamma{"step"}};
    model.add_effect("step", "mean", terms);
    return fit(model, tracks);
  };
  const auto plain = fitted_with({"heat"});
  for (const auto& other : {fitted_with({"far"}), fitted_with({"heat", "far"})}) {
    CHECK_THAT(other.log_likelihood, near(plain.log_likelihood, 1e-4));
    CHECK(other.free_parameters == plain.free_parameters);
    CHECK_THAT(other.model.get("step", "mean")[1],
               close_to(plain.model.get("step", "mean")[1], 1e-4));
  }
}

TEST_CASE("the turn toward a bearing or a place", "[effects]") {
  const Tracks east{Table{{"x", {0, 1, 2}}, {"y", {0, 0, 0}}}};
  const Numbers north = turns_toward(east, [](Index) { return 0.0; });
  CHECK(is_missing(north[0]));
  CHECK_THAT(north[1], near(pi / 2, 1e-12));
  CHECK_THAT(turns_toward(east, 2, -1)[1], near(-pi / 4, 1e-12));
}

TEST_CASE("effects that make no sense are refused", "[effects]") {
  Model model = biased_walk();
  CHECK_THROWS_WITH(model.add_effect("step", "mean", Toward{"goal"}),
                    mentions("a pull is for a mean angle"));
  CHECK_THROWS_WITH(model.add_effect("step", "shape", Logistic{"heat"}),
                    mentions("no parameter 'shape'"));
  CHECK_THROWS_WITH(fit_em(model, simulate(model, covariate_tracks({50}), 1).tracks),
                    mentions("use fit()"));
}
