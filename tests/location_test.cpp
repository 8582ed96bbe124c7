// The track behind noisy fixes, and pooling over its draws. All the data is simulated.

#include "support/argos.hpp"
#include "support/catch.hpp"

#include <pugmark/location/locate.hpp>
#include <pugmark/location/pooling.hpp>
#include <pugmark/location/walk.hpp>

#include <Eigen/Cholesky>

using namespace pugmark;

namespace {

/// The covariance of a walk's displacements since time 0, on one axis, in closed form.
double walk_covariance(const Walk& walk, double s, double t) {
  const auto spread = [&](double time) { return walk.rate * time + std::expm1(-walk.rate * time); };
  return square(walk.speed / walk.rate) * (spread(s) + spread(t) - spread(std::abs(s - t)));
}

/// Of x and y at each time in turn, for a start of this variance.
Matrix joint_covariance(const Walk& walk, const Numbers& times, double start) {
  Matrix all = Matrix::Zero(2 * std::ssize(times), 2 * std::ssize(times));
  for (Index a = 0; a < all.rows(); ++a) {
    for (Index b = a % 2; b < all.cols(); b += 2)
      all(a, b) = start + walk_covariance(walk, times[a / 2], times[b / 2]);
  }
  return all;
}

std::vector<NoisyFix> scattered_fixes(int count, Random& random) {
  std::vector<NoisyFix> fixes;
  for (double time = 0; std::ssize(fixes) < count;
       time += 100 * std::pow(random.exponential(), 3)) {
    fixes.push_back(
        {{time / 3 + 40 * random.normal(), 90 * std::sin(time / 300) + 40 * random.normal(),
          Covariance::of_sds(random.uniform(5, 60), random.uniform(5, 60),
                             random.uniform(-0.9, 0.9))},
         time});
  }
  return fixes;
}

/// The median distance of located positions from the truth, and how often 95% intervals hold it.
std::array<double, 2> accuracy(const SimulatedArgos& animal, const Table& located) {
  Numbers distances;
  double covered = 0;
  for (Index row = 0; row < located.rows(); ++row) {
    const auto [x, y] = animal.at(located.numbers("time")[row]);
    const double across = located.numbers("x")[row] - x;
    const double up = located.numbers("y")[row] - y;
    distances.push_back(std::hypot(across, up));
    covered += (std::abs(across) < 1.96 * located.numbers("sd_x")[row] ? 0.5 : 0) +
               (std::abs(up) < 1.96 * located.numbers("sd_y")[row] ? 0.5 : 0);
  }
  return {band_of(distances).median, covered / static_cast<double>(located.rows())};
}

}  // namespace

TEST_CASE("the filter and the smoother match one joint normal distribution", "[location]") {
  Random random{1};
  for (int trial = 0; trial < 20; ++trial) {
    const Walk walk{std::exp(random.normal() - 1), std::exp(2 * random.normal() - 5)};
    const std::vector<NoisyFix> fixes = scattered_fixes(7, random);
    Numbers times;
    Vector values(14);
    for (const NoisyFix& fix : fixes) {
      values.segment<2>(2 * std::ssize(times)) << fix.x - fixes[0].x, fix.y - fixes[0].y;
      times.push_back(fix.time);
    }
    times.push_back(random.uniform(0, 1.2) * times.back());
    Matrix all =
        joint_covariance(walk, times, location_detail::Route{fixes}.start().variance[0][0][0]);
    for (Index k = 0; const NoisyFix& fix : fixes) {
      all.block<2, 2>(k, k) +=
          Eigen::Matrix2d{{fix.error.xx, fix.error.xy}, {fix.error.xy, fix.error.yy}};
      k += 2;
    }
    const Eigen::LLT<Matrix> seen{all.topLeftCorner(14, 14)};
    const Vector scaled = seen.solve(values);
    CHECK_THAT(log_likelihood(walk, fixes),
               near(-7 * log_two_pi - seen.matrixLLT().diagonal().array().log().sum() -
                        values.dot(scaled) / 2,
                    1e-5));
    const Position place = predict(walk, fixes, Numbers{times.back()})[0];
    const Vector across = all.col(14).head(14);
    CHECK_THAT(place.x, near(fixes[0].x + across.dot(scaled), 1e-4));
    CHECK_THAT(place.y, near(fixes[0].y + all.col(15).head(14).dot(scaled), 1e-4));
    CHECK_THAT(place.error.xx, close_to(all(14, 14) - across.dot(seen.solve(across)), 1e-5));
  }
}

TEST_CASE("a walk's fit is a maximum", "[location]") {
  Random random{2};
  const std::vector<NoisyFix> fixes = scattered_fixes(200, random);
  const FittedWalk best = fit_walk(fixes);
  REQUIRE(best.converged);
  CHECK_THAT(log_likelihood(best, fixes), close_to(best.log_likelihood));
  for (const double factor : {0.99, 1.01}) {
    CHECK(log_likelihood({best.speed * factor, best.rate}, fixes) < best.log_likelihood);
    CHECK(log_likelihood({best.speed, best.rate * factor}, fixes) < best.log_likelihood);
  }
}

TEST_CASE("located positions are near the truth, and outliers do not bend them", "[location]") {
  SimulatedArgos animal{300, 1};
  const Table clean = locate(animal.fixes, {.own_times = true}).tracks.table();
  Table raw = animal.fixes;
  for (const char* name : {"sd_x", "sd_y"}) raw.set(clean.column(name));
  const auto [distance, covered] = accuracy(animal, clean);
  CHECK(distance < 0.75 * accuracy(animal, raw)[0]);
  CHECK_THAT(covered, near(0.95, 0.035));

  Numbers x = animal.fixes.numbers("x");
  for (const int row : {0, 50, 120, 121, 300}) x[row] += row % 2 == 0 ? 4e4 : 3e6;
  animal.fixes.set({"x", x});
  const Table bent =
      locate(animal.fixes, {.fixes = {.keep_outliers = true}, .own_times = true}).tracks.table();
  REQUIRE(bent.rows() == clean.rows());
  for (Index row = 0; row < bent.rows(); ++row)
    CHECK(std::abs(bent.numbers("x")[row] - clean.numbers("x")[row]) <
          4 * bent.numbers("sd_x")[row]);
}

TEST_CASE("degrees give the steps of metres, anywhere on the globe", "[location]") {
  SimulatedArgos animal{100, 2};
  animal.fixes = {animal.fixes.column("time"), animal.fixes.column("x"), animal.fixes.column("y")};
  LocateOptions options{.fixes = {.interval = 3600}, .error = 500, .draws = 8};
  const auto length = [&](const Table& fixes) {
    const LocatedTracks located = locate(fixes, options);
    double total = 0;
    for (int k = 0; k < 8; ++k) total += band_of(located.draw(k).table().numbers("step")).mean;
    return total;
  };
  const double planar = length(animal.fixes);
  options.fixes.geographic = true;
  for (const auto [lon, lat] : {std::array{179.99, -40.0}, {20.0, 89.99}, {-0.01, 0.01}}) {
    Numbers lons;
    Numbers lats;
    for (Index row = 0; row < animal.fixes.rows(); ++row) {
      const auto place =
          offset_from(lon, lat, animal.fixes.numbers("x")[row], animal.fixes.numbers("y")[row]);
      lons.push_back(place[0]);
      lats.push_back(place[1]);
    }
    CHECK_THAT(length({animal.fixes.column("time"), {"x", lons}, {"y", lats}}),
               close_to(planar, 0.02));
  }
}

TEST_CASE("long gaps stay gaps, and threads change no draw", "[location]") {
  const SimulatedArgos animal{200, 3};
  RowList kept;
  for (std::int32_t row = 0; const double time : animal.fixes.numbers("time")) {
    if (std::abs(time / 3600 - 50) > 5 && std::abs(time / 3600 - 130) > 20) kept.push_back(row);
    ++row;
  }
  LocateOptions options{.fixes = {.interval = 3600}, .draws = 10, .threads = 1};
  const Tracks drawn = locate(animal.fixes.take(kept), options).draw(9);
  CHECK(drawn.tracks().size() == 2);
  const Numbers& steps = drawn.table().numbers("step");
  CHECK(std::all_of(&steps[45], &steps[55], is_missing));
  CHECK(std::ranges::count_if(steps, is_missing) < 25);
  options.threads = 3;
  CHECK(locate(animal.fixes.take(kept), options).draw(9).table().numbers("x") ==
        drawn.table().numbers("x"));
  options.progress = [](const Progress&) { return false; };
  options.threads = 1;
  CHECK_THROWS_AS(locate(animal.fixes, options), Stopped);
}

TEST_CASE("pooled intervals follow Rubin's rules", "[location]") {
  // The means of five samples of 50 are 0, 0.1 and so on, and each has a variance of 1.
  const Imputations samples{5, [](int number) {
                              Numbers y;
                              for (int row = 0; row < 50; ++row)
                                y.push_back(0.1 * number + (row % 2 == 0 ? 1 : -1));
                              return Tracks{Table{{"y", y}}};
                            }};
  const Fitted<> pooled = fit<Model>(Hmm{1, Normal{"y"}}, samples);
  const Uncertainty uncertainty = ImputedFits{pooled.model, samples}.uncertainty();
  const NamedParameter mean = uncertainty.parameters()[0];
  const double between = 1.2 * 0.025;
  CHECK_THAT(mean.value, near(0.2, 1e-4));
  CHECK_THAT(square(mean.standard_error), near(0.02 + between, 1e-4));
  CHECK_THAT(uncertainty.covariance()(0, 0), near(0.02 + between, 1e-4));
  CHECK_THAT(mean.location_share, near(0.6, 1e-3));
  CHECK_THAT((mean.upper - mean.value) / mean.standard_error, near(2.1983, 1e-3));  // t on 4 / 0.36
  CHECK_THAT(pooled.log_likelihood, near(-25 * (log_two_pi + 1), 1e-5));
}

TEST_CASE("states are matched where the first stream does not tell them apart", "[location]") {
  Model truth = Hmm{2, Joint{Normal{"noise"}, Normal{"y"}}};
  truth.set("noise", "mean", {0});
  truth.set("noise", "sd", {1});
  truth.set("y", "mean", {0, 5});
  truth.set("y", "sd", {1});
  truth.set_transition_matrix({{0.9, 0.1}, {0.1, 0.9}});
  const Tracks tracks = simulate(truth, hourly_tracks({400}), 1).tracks;
  const Imputations draws{
      12, [&](int number) {
        Tracks own = tracks;
        own.set(simulate(truth, tracks, 10 + number).tracks.table().column("noise"));
        return own;
      }};
  const Model pooled = fit(truth, draws).model;
  const Vector means = pooled.get("y", "mean");
  CHECK_THAT(std::abs(means[1] - means[0]), near(5, 0.3));
  for (const Fitted<>& one : ImputedFits{pooled, draws}.fits)
    CHECK_THAT(one.model.get("y", "mean")[0], near(means[0], 0.05));
}

TEST_CASE("imputation finds the states behind Argos fixes", "[location]") {
  const SimulatedArgos animal{400, 4};
  Model model = SimulatedArgos::truth();
  model.forget_values();

  const LocatedTracks located = locate(animal.fixes, {.fixes = {.interval = 3600}, .draws = 16});
  const Imputations draws = located.imputations();
  const Fitted<> pooled = fit(model, draws);
  const ImputedFits fits{pooled.model, draws};
  const std::vector<NamedParameter> parameters = fits.uncertainty().parameters();
  const ImputedStates states = decode(pooled.model, draws);

  REQUIRE(pooled.converged());
  CHECK(std::abs(parameters[0].value - 600) < 4 * parameters[0].standard_error);
  CHECK(std::abs(parameters[1].value - 3000) < 4 * parameters[1].standard_error);
  CHECK(parameters[0].location_share > 0.2);
  const Tracks first = draws.draw(0);
  CHECK(animal.agreement(first.table().numbers("time"), states.path) > 0.88);
  const Estimate budget = fits.time_budgets(
      state_counts(states.probabilities, observed_rows(model, first), first))[0][0];
  CHECK(std::abs(budget.value - static_cast<double>(std::ranges::count(animal.hourly.states, 0)) /
                                    400) < 3 * budget.standard_error);
  CHECK(fit(model, draws, {.threads = 3}).log_likelihood == pooled.log_likelihood);

  const Selection selection = select(Candidates{{1, 2}, {model.streams()}}.models(), draws);
  CHECK(selection.rows[0].wins == 0);
  CHECK(selection.rows[1].wins == 1);
  CHECK_THAT(selection.best()->log_likelihood, near(pooled.log_likelihood, 0.1));
}
