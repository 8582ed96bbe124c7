// Residuals, predictive checks, summaries of paths, and positions.

#include "support/catch.hpp"
#include "support/families.hpp"
#include "support/oracle.hpp"

#include <map>

using namespace pugmark;

TEST_CASE("residuals under the true model are independent and standard normal", "[diagnostics]") {
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    const Tracks tracks = simulate(family.model(), hourly_tracks({2500, 1500, 1}), 1).tracks;
    const Residuals residuals = pseudo_residuals(family.model(), tracks).front();
    for (const Numbers& values :
         {residuals.overall, residuals.of_state(0), residuals.of_state(1)}) {
      const auto points = qq_points(values);
      double distance = 0;
      for (const auto& [expected, observed] : points)
        distance = std::max(distance, std::abs(normal_cdf(expected) - normal_cdf(observed)));
      CHECK(distance < 1.95 / std::sqrt(points.size()));  // Kolmogorov's 99.9% point
    }
    CHECK(autocorrelation(residuals.overall, tracks, 3).tail(3).cwiseAbs().maxCoeff() < 0.06);
  }
}

TEST_CASE("reversals and outliers give finite residuals, and missing values none",
          "[diagnostics]") {
  Hmm model{1, Joint{VonMises{"angle"}, LogNormal{"step"}}};
  model.parameters().emission << 0, 1, 0, 1;
  const auto residuals = pseudo_residuals(
      model, Tracks{Table{{"angle", {pi, 3.141593, -pi, 0}}, {"step", {1e30, 1, 1, missing}}}});
  for (int row = 0; row < 3; ++row) CHECK(std::abs(residuals[0].overall[row]) < 4);
  CHECK_THAT(residuals[0].overall[3], near(0, 1e-12));
  CHECK_THAT(residuals[1].overall[0], near(8.2, 0.05));
  CHECK(is_missing(residuals[1].overall[3]));
}

TEST_CASE("autocorrelation skips missing values and stays within tracks", "[diagnostics]") {
  const Vector lags = autocorrelation({1, 3, missing, 1, 3}, hourly_tracks({4, 1}), 4);
  CHECK(lags.head(4) == Vector{{1, -1, -1, 1}});
  CHECK(is_missing(lags[4]));
}

TEST_CASE("quadrature gives every family's moments", "[diagnostics]") {
  for (const auto& family : families::all()) {
    for (const auto& state : family.states) {
      CAPTURE(family.name(), state);
      const Vector moments =
          detail::partial_moments(family.stream(), state.data(), [](double y) { return y; });
      if (family.stream().about.support == Support::angle && state[1] > 1e4) continue;
      CHECK_THAT(moments[0], near(1, 1e-6));
      if (!family.stream().about.has_variance) continue;
      CHECK_THAT(moments[2] / detail::partial_moments(family.stream(), state.data(), {})[2],
                 near(1, 1e-6));
    }
  }
}

TEST_CASE("a homogeneous model's exact autocorrelation has its closed form", "[diagnostics]") {
  Hmm model{2, Normal{"y"}, Homogeneous{}, StationaryInitial{}};
  model.parameters().emission << 0, 3, 1, 1;
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  const Tracks tracks = simulate(model, hourly_tracks({50, 20}), 1).tracks;
  const Vector lags = detail::ExpectedSeries{model, tracks, "y", {}}.autocorrelation(5);
  for (int lag = 1; lag <= 5; ++lag)
    CHECK_THAT(lags[lag], near(2.0 / 3 * std::pow(0.7, lag), 1e-12));
}

TEST_CASE("exact predictions agree with simulation, through cycles, groups, zeros and gaps",
          "[diagnostics]") {
  Hmm model{2, ZeroInflated{Gamma{"y"}}, Sinusoidal{"hour"}};
  model.parameters().emission << 1, 20, 1, 10, 0.3, 0.05;
  model.set_logits(0, 1, {-2, 2, 0});
  model.set_logits(1, 0, {-1.5, -1, 1});
  model.set_groups(2);
  model.set_logits(0, 1, {-1.5, 2, 1}, 1);
  Tracks tracks = simulate(model, hourly_tracks(std::vector<Index>(20, 150)), 1).tracks;
  Numbers y = tracks.table().numbers("y");
  for (std::size_t row = 0; row < y.size(); row += 7) y[row] = missing;
  tracks.set({"y", y});
  const PredictiveCheck check = predictive_check(
      model, tracks, "y", {.max_lag = 26, .transform = [](double x) { return std::log(x); }});
  REQUIRE(check.mean_by_hour.size() == 24);
  REQUIRE(check.autocorrelation.size() == 27);
  for (const auto& statistic : {check.mean_by_hour, check.autocorrelation}) {
    for (const Comparison& one : statistic) {
      CHECK_THAT(one.exact,
                 near(one.simulated.mean, 0.45 * one.simulated.sd + 1e-9));  // 4.5 standard errors
      CHECK_THAT(one.observed, near(one.exact, 4 * one.simulated.sd + 1e-9));
      CHECK_THAT(one.observed, near(one.given_path.mean, 4 * one.simulated.sd + 1e-9));
    }
  }
  CHECK(check.autocorrelation[24].exact > check.autocorrelation[12].exact + 0.2);
}

TEST_CASE("drawn paths have the posterior's probabilities", "[diagnostics]") {
  const Model model = families::all().front().model();
  const Tracks tracks{Table{{"y", {-0.2, missing, 0.1, 0}}}};
  const Problem problem{model, tracks};
  std::map<std::vector<int>, int> counts;
  Random random{1};
  for (int draw = 0; draw < 5000; ++draw) ++counts[sample_path(problem, tracks, random)];
  const auto plain = oracle::homogeneous(model, tracks);
  CHECK(counts.size() > 8);
  for (const auto& [path, count] : counts) {
    const double expected = 5000 * std::exp(oracle::log_joint(plain, tracks.order(), path) -
                                            oracle::log_likelihood(plain, tracks));
    CHECK_THAT(count, near(expected, 4 * std::sqrt(expected) + 2));
  }
  const Band budget = time_budget_bands(model, tracks, {}, {.count = 500})[0][1];
  CHECK_THAT(budget.mean, near((smoothed_probabilities(model, tracks).col(1).sum() -
                                smoothed_probabilities(model, tracks)(1, 1)) /
                                   3,
                               4 * budget.sd / std::sqrt(500)));
  CHECK(budget.lower < budget.upper);
}

TEST_CASE("counts, budgets and bouts", "[diagnostics]") {
  const Tracks tracks{Table{{"id", {1, 2, 1, 1, 1, 2}}, {"minutes", {1, 5, 2, 3, 4, missing}}},
                      {.id = "id"}};
  const std::vector path{0, 0, 1, 1, 0, 0};
  CHECK(state_counts(path, tracks, 2) == Matrix{{2, 2}, {2, 0}});
  CHECK(state_counts(path, tracks, 2, "minutes") == Matrix{{5, 5}, {5, 0}});
  CHECK(time_budgets(path, tracks, 2, "minutes") == Matrix{{0.5, 0.5}, {1, 0}});
  CHECK(transition_counts(path, tracks, 2) == Matrix{{1, 1}, {1, 1}});
  CHECK(bouts(path, tracks) ==
        std::vector<Bout>{
            {0, 0, 0, 1, true}, {0, 1, 2, 2, false}, {0, 0, 4, 1, true}, {1, 0, 1, 2, true}});
  CHECK_THROWS_WITH(state_counts(path, tracks, 1), mentions("from 0 to 0"));
}

TEST_CASE("gaps count for nothing in budgets, and do not change the length of bouts",
          "[diagnostics]") {
  Model truth = Hmm{2, Gamma{"step"}, Homogeneous{}, StationaryInitial{}};
  truth.parameters().emission << 60, 700, 55, 450;
  truth.set_transition_matrix({{0.9, 0.1}, {0.15, 0.85}});
  Tracks tracks = simulate(truth, hourly_tracks({24000, 24000, 500}), 1).tracks;
  tracks.erase("step",
               [](Index row) { return row % 24 >= (row < 24000 ? 12 : 4) || row >= 48000; });
  const Matrix budgets = time_budgets(truth, tracks);
  CHECK_THAT(budgets(0, 0), near(0.6, 0.025));
  CHECK_THAT(budgets(1, 0), near(0.6, 0.04));
  CHECK(is_missing(budgets(2, 0)));
  CHECK(time_budgets(viterbi(truth, tracks), tracks, 2)(1, 0) > 0.7);  // what the gaps would add
  CHECK((mean_bouts(truth, tracks) - Vector{{10, 1 / 0.15}}).cwiseAbs().maxCoeff() < 0.7);
  for (const Bout& bout : bouts(truth, tracks)) {
    const Index end = bout.individual == 0 ? 12 : 4;
    REQUIRE(bout.first_row % 24 + bout.length <= end);
    REQUIRE(bout.censored ==
            (bout.first_row % 24 == 0 || bout.first_row % 24 + bout.length == end));
  }
  const std::vector<Coverage> covered = coverage(truth, tracks);
  CHECK((covered[0].share() == 0.5 && covered[1].observed == 4000 && covered[2].share() == 0));

  const Tracks split{Table{{"track", {1, 1, 2, 2}}, {"step", {5, missing, 6, 7}}},
                     {.track = "track"}};
  CHECK(coverage(truth, split, {0, 60, 480, 540}, 60)[0].share() == 0.3);
}

TEST_CASE("positions give back their steps and turns, and GPS error its own size",
          "[diagnostics]") {
  Tracks tracks{Table{{"step", {3, 4, 0, 2, 1, 1}}, {"angle", {missing, pi / 2, 1, 1, -0.5, 0}}}};
  add_positions(tracks);
  CHECK_THAT(std::hypot(tracks.table().numbers("x")[2], tracks.table().numbers("y")[2]),
             near(5, 1e-12));
  derive_steps(tracks);
  const Numbers& turns = tracks.table().numbers("angle");
  CHECK_THAT(tracks.table().numbers("step")[3], near(2, 1e-12));
  CHECK_THAT(turns[1], near(pi / 2, 1e-12));
  CHECK_THAT(turns[4], near(-0.5, 1e-12));
  CHECK(std::ranges::count_if(turns, is_missing) == 4);

  Tracks resting{Table{{"step", Numbers(5000, 0.0)}}};
  add_positions(resting, {.gps_error = 5});
  derive_steps(resting);
  CHECK_THAT(band_of(resting.table().numbers("step")).mean,
             near(5 * std::sqrt(pi), 0.3));  // Rayleigh
}
