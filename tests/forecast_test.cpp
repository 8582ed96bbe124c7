// Forecasts and the online filter.

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/layouts.hpp"

using namespace pugmark;

namespace {

/// With a little of everything.
Model elaborate(bool dwell) {
  Model model =
      Hmm{3,
          Joint{Gamma{"step"}, Binomial{"hits", "trials"}, Categorical{"call", {"none", "click"}},
                VonMises{"angle"}},
          Terms{Logistic{"heat"}, Interaction{habitats(), Logistic{"heat"}}}, StationaryInitial{}};
  model.add_effect("step", "mean", CyclicSpline{"hour"});
  model.add_effect("angle", "mean", Toward{"goal"});
  if (dwell) model.set_dwell(NegativeBinomial{"dwell"});
  model.set_groups(2);
  Random random{1};
  for (double& value : model.parameters().emission.reshaped()) value = random.uniform(0.2, 0.8);
  for (int k = 0; k < 6; ++k)
    model.set_logits(k / 2, (k / 2 + 1) % 3, {random.normal(), random.normal(), 0.5, -0.5}, k % 2);
  model.known_states = "seen";
  return model;
}

Matrix rows_for(const Filter& filter, const Tracks& tracks) {
  Matrix rows(filter.columns().size(), tracks.rows());
  for (Index k = 0; const std::string& name : filter.columns()) {
    const Names levels =
        name == "habitat" ? habitats().values : (name == "call" ? Names{"none", "click"} : Names{});
    rows.row(k++) =
        detail::to_vector(levels.empty() ? tracks.table().numbers(name)
                                         : detail::read_levels(tracks.table(), name, levels, ""));
  }
  return rows;
}

}  // namespace

TEST_CASE("the online filter agrees with the batch one, and allocates nothing", "[forecast]") {
  for (const bool dwell : {false, true}) {
    const Model model = elaborate(dwell);
    Tracks layout = covariate_tracks({400});
    layout.set({"seen", Numbers(400, 1)});
    layout.erase("seen", [](Index row) { return row % 50 != 7; });
    Tracks tracks = simulate(model, layout, 1).tracks;
    tracks.erase("step", [](Index row) { return row % 5 == 1; });
    const Matrix expected = filtered_probabilities(model, tracks);

    const Matrix rows = rows_for(Filter{model, Numbers(10)}, tracks);
    const auto row = [&](Index t) {
      return std::span{&rows(0, t), static_cast<std::size_t>(rows.rows())};
    };
    Filter filter{model, row(0)};
    filter.push(row(5));
    filter.reset();
    double worst = 0;
    const std::size_t before = allocated_bytes();
#ifdef EIGEN_RUNTIME_NO_MALLOC
    Eigen::internal::set_is_malloc_allowed(false);
#endif
    for (Index t = 0; t < rows.cols(); ++t)
      worst = std::max(worst, (filter.push(row(t)) - expected.row(t).transpose()).norm());
#ifdef EIGEN_RUNTIME_NO_MALLOC
    Eigen::internal::set_is_malloc_allowed(true);
#endif
    const std::size_t after = allocated_bytes();
    CHECK(after == before);
    const double tolerance = dwell ? 1e-7 : 1e-9;  // the two ranges of dwell times differ
    CHECK(worst < tolerance);
    CHECK_THAT(filter.log_likelihood(), close_to(log_likelihood(model, tracks)));
    CHECK((filter.group_probabilities().transpose() - group_probabilities(model, tracks)).norm() <
          tolerance);
  }
}

TEST_CASE("a row that the filter refuses changes nothing", "[forecast]") {
  Hmm model{2, Exponential{"y"}};
  model.set("y", "rate", {1, 0.1});
  Filter filter{model};
  const Vector first = filter.push({3});
  CHECK_THAT(first[0] / first[1], close_to(std::exp(-3) / (0.1 * std::exp(-0.3))));
  CHECK_THROWS_WITH(filter.push({-1}), mentions("row 2: -1 is negative"));
  CHECK_THROWS_WITH(filter.push({1, 2}), mentions("needs 'y'"));
  CHECK(filter.probabilities() == first);
  filter.push({2});
  CHECK_THAT(filter.log_likelihood(),
             close_to(log_likelihood(model, Tracks{Table{{"y", {3, 2}}}})));
}

TEST_CASE("a forecast is the filter times the matrices to come, with the mixture's quantiles",
          "[forecast]") {
  Model model = Hmm{2, Joint{Normal{"y"}, Poisson{"n"}, VonMises{"angle"}}, Sinusoidal{"hour"}};
  model.parameters().emission << 0, 4, 1, 2, 0.2, 9, pi, pi, 2, 8;
  model.set_logits(0, 1, {-1, 1, 0.5});
  model.set_logits(1, 0, {-1, -1, 0});
  const Tracks tracks = simulate(model, hourly_tracks({22, 5}), 1).tracks;
  const Forecast result = forecast(model, tracks, {.steps = 4, .quantiles = {0.1, 0.9}});
  CHECK(result.future.numbers("hour") == Numbers{22, 23, 0, 1, 5, 6, 7, 8});
  Vector states = filtered_probabilities(model, tracks).row(21);
  for (Index row = 0; row < 4; ++row) {
    states = model.transition_matrix({result.future.numbers("hour")[row]})
                 .transpose()
                 .lazyProduct(states)
                 .eval();
    CHECK((result.states.row(row).transpose() - states).norm() < 1e-12);
    CHECK_THAT(result.columns[0].mean[row], near(4 * states[1], 1e-12));
    const double high = result.columns[0].values(row, 1);
    CHECK_THAT(states[0] * normal_cdf(high) + states[1] * normal_cdf((high - 4) / 2),
               near(0.9, 1e-10));
    const double count = result.columns[1].values(row, 1);
    const auto at_most = [&](double y) {
      return states[0] * Poisson::cdf(y, {0.2}) + states[1] * Poisson::cdf(y, {9});
    };
    CHECK((at_most(count) >= 0.9 && at_most(count - 1) < 0.9));
    CHECK_THAT(std::abs(result.columns[2].mean[row]), near(pi, 1e-9));
    CHECK_THAT(result.columns[2].values(row, 0), near(-result.columns[2].values(row, 1), 1e-7));
    CHECK(result.columns[2].values(row, 0) > 2);
  }
}

TEST_CASE("terms of 12 and of 24 hours keep the whole day", "[forecast]") {
  const Transition both{Terms{Sinusoidal{"hour", 12}, Sinusoidal{"hour"}}};
  CHECK(detail::cycle_ending_at(both, Vector{{3}}, 1).cols() == 24);
  Model model = Hmm{2, Normal{"y"}, Sinusoidal{"hour", 12}};
  model.parameters().emission << 0, 4, 1, 2;
  model.add_effect("y", "mean", Sinusoidal{"hour"});
  const Tracks tracks = simulate(model, hourly_tracks({47}), 1).tracks;
  CHECK(forecast(model, tracks, {.steps = 2}).future.numbers("hour") == Numbers{23, 0});
}

TEST_CASE("forecast intervals cover, with dwell times and effects", "[forecast]") {
  Model model = elaborate(true);
  model.set("dwell", "mean", {3, 6, 2});
  model.set("step", "mean", {0.3, 1, 3});
  const Tracks whole = simulate(model, covariate_tracks(std::vector<Index>(600, 12)), 1).tracks;
  Tracks past = whole;
  for (const std::string& name : model.layout().columns())
    past.erase(name, [](Index row) { return row % 12 >= 10; });
  const Forecast result = forecast(model, past, {.steps = 2, .quantiles = {0.25, 0.75}});
  double inside = 0;
  for (Index k = 0; k < 1200; ++k) {
    const double y = whole.table().numbers("step")[k / 2 * 12 + 10 + k % 2];
    inside +=
        result.columns[0].values(k, 0) < y && y < result.columns[0].values(k, 1) ? 1.0 / 1200 : 0;
  }
  CHECK_THAT(inside, near(0.5, 0.05));
  CHECK_THAT(result.columns[2].values.row(0).sum(), near(1, 1e-12));
}
