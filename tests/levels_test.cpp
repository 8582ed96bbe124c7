// Individuals under random intercepts: those that a model has not seen, and those far from the
// rest.

#include "support/catch.hpp"
#include "support/layouts.hpp"

using namespace pugmark;

namespace {

/// A track for each shift of both log means, with ids from `first`, and the true `state`.
Tracks herd(const Numbers& shifts, int first, std::uint64_t seed) {
  constexpr Index rows = 300;
  Model one = Hmm{2, LogNormal{"step"}};
  one.parameters().emission << 4, 6, 0.6, 0.6;
  one.set_transition_matrix({{0.9, 0.1}, {0.15, 0.85}});
  const Simulation simulated = simulate(one, hourly_tracks(std::vector(shifts.size(), rows)), seed);
  Numbers steps = simulated.tracks.table().numbers("step");
  Numbers ids = simulated.tracks.table().numbers("id");
  for (std::size_t row = 0; row < steps.size(); ++row) {
    steps[row] *= std::exp(shifts[row / rows]);
    ids[row] += first - 1;
  }
  return Tracks{Table{{"id", ids},
                      {"step", steps},
                      {"state", Numbers(simulated.states.begin(), simulated.states.end())}},
                {.id = "id"}};
}

/// Of the individual that is decoded worst.
double least_accuracy(const Model& model, const Tracks& tracks) {
  const std::vector<int> path = viterbi(model, tracks);
  double least = 1;
  for (const auto& track : tracks.tracks()) {
    const auto right = std::ranges::count_if(tracks.rows(track), [&](auto row) {
      return path[row] == tracks.table().numbers("state")[row];
    });
    least = std::min(least, static_cast<double>(right) / static_cast<double>(track.span.size));
  }
  return least;
}

Model with_intercepts(const Tracks& tracks) {
  Model model = Hmm{2, LogNormal{"step"}};
  model.add_effect("step", "meanlog", RandomIntercept{tracks});
  return model;
}

}  // namespace

TEST_CASE("every animal of a varied herd is decoded well, fitted or new", "[levels]") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Tracks tracks = herd({-2.4, -1.2, -0.6, -0.2, 0, 0.1, 0.5, 1, 1.3, 2.5}, 1, seed);
    Model model = with_intercepts(tracks);
    if (seed == 3) model.share("step", "meanlog:*");
    const auto fitted = fit(model, tracks);
    REQUIRE(fitted.converged());
    CHECK(least_accuracy(fitted.model, tracks) > 0.93);

    const Tracks strangers = herd({-3, -1, 1.4, 2.2}, 100, seed + 10);
    CHECK(least_accuracy(fitted.model, strangers) > 0.93);
    const Model wider = with_new_levels(fitted.model, strangers);
    CHECK_THAT(log_likelihood(wider, tracks), close_to(fitted.log_likelihood));
    CHECK(normality(pseudo_residuals(fitted.model, strangers)[0].overall) < 1);
    const Vector own = wider.get("step", "meanlog:id=103");
    CHECK((own + wider.get("step", "meanlog") - Vector{{6.2, 8.2}}).norm() < 0.3);
    CHECK((own[0] == own[1]) == (seed == 3));
    const Forecast ahead = forecast(fitted.model, strangers);
    CHECK(ahead.columns[0].mean[3] > 20 * ahead.columns[0].mean[0]);
  }
}

TEST_CASE("new levels reach transitions and interactions, and leave the old ones as they were",
          "[levels]") {
  const Tracks known = covariate_tracks({50, 50});
  const RandomIntercept animals{"id", {"1", "2"}, 0.25};
  Model model = Hmm{2, Normal{"y"}, Terms{animals, Logistic{"heat"}}};
  model.parameters().emission << 0, 8, 1, 1;
  model.add_effect("y", "mean", Terms{Interaction{Logistic{"heat"}, animals}, Logistic{"trials"}});
  model.set_centres(0, {0, 0, 5});
  model.set("y", "mean:trials", {0.1});
  model.set_logits(0, 1, {-1, 0.5, -0.5, 1});
  const Tracks all = covariate_tracks({50, 50, 6000});
  Model truth = model;
  truth.add_levels({{"id", {"3"}}});
  const Tracks old_rows = simulate(model, known, 1).tracks;
  CHECK_THAT(log_likelihood(truth, old_rows), close_to(log_likelihood(model, old_rows)));

  truth.set_logits(0, 1, {-1, 0.5, -0.5, -1.5, 1});
  truth.set("y", "mean:heat:id=3", {0.7, -0.4});
  const Model estimated = with_new_levels(model, simulate(truth, all, 1).tracks);
  CHECK((estimated.logits(0, 1) - truth.logits(0, 1)).norm() < 0.2);
  CHECK((estimated.parameters().emission - truth.parameters().emission).norm() < 0.1);
}

TEST_CASE("simulation draws the intercepts of new individuals", "[levels]") {
  Model model = Hmm{1, Normal{"y"}};
  model.parameters().emission << 10, 0.01;
  model.add_effect("y", "mean", RandomIntercept{"id", {"1", "2"}, 0.25});
  model.set("y", "mean:id=2", {50});
  const Numbers y =
      simulate(model, hourly_tracks(std::vector<Index>(1000, 2)), 1).tracks.table().numbers("y");
  CHECK_THAT(y[2], near(60, 0.05));
  CHECK_THAT(y[41], near(y[40], 0.1));
  const Band between = band_of({y.begin() + 4, y.end()});
  CHECK_THAT(between.mean, near(10, 0.25));
  CHECK_THAT(between.sd, near(2, 0.18));
}

TEST_CASE("a swap of the states' meaning is found", "[levels]") {
  Model model = with_intercepts(herd({0, 0}, 1, 1));
  model.parameters().emission << 4, 6, 1, 1, 1.5, 0, 1.5, -1;
  CHECK_FALSE(detail::swapped_states(model, model.parameters(), {"id", "1"}));
  CHECK(detail::swapped_states(model, model.parameters(), {"id", "2"}) == std::array{0, 1});
}

TEST_CASE("a held-out animal is scored over all the intercepts that it may have", "[levels]") {
  constexpr double rows = 20;
  const Tracks layout = hourly_tracks(std::vector<Index>(6, 20));
  Model model = Hmm{1, Normal{"y"}};
  model.add_effect("y", "mean", RandomIntercept{"id", layout.individuals(), 0.25});
  model.fix("y", "mean", {0});
  model.fix("y", "sd", {1});
  Tracks tracks = simulate(model, layout, 1).tracks;
  Numbers y = tracks.table().numbers("y");
  for (std::size_t row = 0; row < y.size(); ++row)
    y[row] += std::floor(static_cast<double>(row) / rows) - 2;
  tracks.set({"y", y});
  double marginal = 0;  // normal, with covariance 1 + 4 between an animal's rows
  const Matrix animals = detail::to_vector(y).reshaped(20, 6);
  for (const auto own : animals.colwise())
    marginal -= (rows * std::log(2 * pi) + std::log(1 + 4 * rows) + own.squaredNorm() -
                 4 * square(own.sum()) / (1 + 4 * rows)) /
                2;
  CHECK_THAT(cross_validate(model, tracks, {Folds::By::track, 3}), near(marginal, 1e-4));
}

TEST_CASE("with six animals, a difference between the sexes is not found too often", "[levels]") {
  Tracks layout = hourly_tracks(std::vector<Index>(6, 100));
  Names sex(300, "F");
  sex.resize(600, "M");
  layout.set({"sex", sex});
  Model truth = Hmm{1, Normal{"y"}};
  truth.parameters().emission << 0, 1;
  truth.add_effect("y", "mean", RandomIntercept{"id", {"a", "b"}, 4});
  Model model = Hmm{1, Normal{"y"}};
  model.add_effect("y", "mean", Terms{Factor{"sex", {"F", "M"}}, RandomIntercept{layout}});
  const Numbers found = replicate({.count = 600}, [&](std::uint64_t seed) {
    const Tracks tracks = simulate(truth, layout, seed).tracks;
    const Estimate contrast =
        Uncertainty{fit_direct(model, tracks).model, tracks}.parameters().at(2);
    return contrast.lower > 0 || contrast.upper < 0 ? 1.0 : 0.0;
  });
  CHECK_THAT(band_of(found).mean, near(0.05, 0.025));  // a normal quantile gives 0.12
}
