#include "support/catch.hpp"
#include "support/families.hpp"

using namespace pugmark;

namespace {

/// Two states that differ in spread only, and a rare one far off. Equal shares miss them.
Model awkward() {
  Model model = Hmm{3, Normal{"y"}};
  model.parameters().emission << 0, 0.5, 30, 1, 6, 1;
  model.set_transition_matrix({{0.95, 0.045, 0.005}, {0.045, 0.95, 0.005}, {0.2, 0.2, 0.6}});
  return model;
}

const Tracks& awkward_tracks() {
  static const Tracks tracks = simulate(awkward(), hourly_tracks({500, 100}), 3).tracks;
  return tracks;
}

Tracks simulated_track(const Numbers& y, double scale = 1) {
  const Vector scaled = scale * detail::to_vector(y);
  return Tracks{Table{{"y", Numbers(scaled.begin(), scaled.end())}}};
}

}  // namespace

TEST_CASE("the search does as well as a start at the truth, for every family", "[search]") {
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    const Tracks tracks =
        simulate(family.model(), hourly_tracks(std::vector<Index>(30, 12)), 1).tracks;
    const auto fitted = fit(Hmm{2, family.streams}, tracks);
    CHECK(fitted.converged());
    CHECK(fitted.log_likelihood > fit_direct(family.model(), tracks).log_likelihood - 1e-4);
    CHECK(family.stream().mean(fitted.model.values(0, 0)) <
          family.stream().mean(fitted.model.values(0, 1)));
  }
}

TEST_CASE("the evidence accounts for the fits, and threads change nothing", "[search]") {
  const Hmm model{3, Normal{"y"}};
  const auto one = fit(model, awkward_tracks(), {.starts = 40, .threads = 1});
  const auto three = fit(model, awkward_tracks(), {.starts = 40, .threads = 3});
  CHECK(one.log_likelihood > fit_direct(awkward(), awkward_tracks()).log_likelihood - 1e-4);
  CHECK(one.model.parameters().emission == three.model.parameters().emission);
  CHECK(one.evidence.reached_best == three.evidence.reached_best);
  CHECK(one.evidence.fits == 40);
  int counted = one.evidence.reached_best + one.evidence.collapsed;
  double above = one.log_likelihood;
  for (const Maximum& other : one.evidence.other_maxima) {
    CHECK(other.log_likelihood < std::exchange(above, other.log_likelihood));
    counted += other.fits;
  }
  CHECK(one.evidence.reached_best > 1);
  CHECK(!one.evidence.other_maxima.empty());
  CHECK(counted <= 40);
}

TEST_CASE("effort follows the problem and the option", "[search]") {
  const auto& easy = families::all().front();
  const Tracks tracks = simulate(easy.model(), hourly_tracks({300}), 1).tracks;
  const int usual = fit(Hmm{2, easy.streams}, tracks).evidence.fits;
  CHECK(usual < 50);
  CHECK(fit(Hmm{2, easy.streams}, tracks, {.effort = 4}).evidence.fits >= 4 * usual);
  CHECK(fit(Hmm{3, easy.streams}, tracks).evidence.fits > 2 * usual);
  CHECK(fit(Hmm{1, easy.streams}, tracks).converged());
  CHECK_THROWS_WITH(fit(Hmm{2, easy.streams}, tracks, {.effort = 0}), mentions("effort"));
}

TEST_CASE("the model's own values are a start", "[search]") {
  Model needle = Hmm{2, Normal{"y"}};
  needle.parameters().emission << 0, 0.3, 1, 1e-3;
  needle.set_transition_matrix({{0.97, 0.03}, {0.9, 0.1}});
  const Tracks tracks = simulate(needle, hourly_tracks({1000}), 1).tracks;
  const double best = fit_direct(needle, tracks).log_likelihood;
  CHECK_THAT(fit(needle, tracks, {.starts = 1}).log_likelihood, near(best, 1e-3));
  needle.forget_values();
  CHECK(fit(needle, tracks, {.starts = 1}).log_likelihood < best - 1);
}

TEST_CASE("cancelling keeps the best so far", "[search]") {
  for (const int legs : {1, 5}) {
    int calls = 0;
    Progress last;
    const auto stop = [&](const Progress& progress) {
      last = progress;
      return ++calls < legs;
    };
    const auto fitted =
        fit(Hmm{3, Normal{"y"}}, awkward_tracks(), {.starts = 1000, .progress = stop});
    CHECK(calls == legs);
    CHECK(last.planned == 1000);
    CHECK(fitted.status == Status::cancelled);
    CHECK(fitted.log_likelihood > last.log_likelihood - 1e-6);
    CHECK_THAT(log_likelihood(fitted.model, awkward_tracks()), close_to(fitted.log_likelihood));
  }
}

TEST_CASE("ties never give the best fit, in any units", "[search]") {
  Model truth = Hmm{2, LogNormal{"y"}};
  truth.parameters().emission << 0.7, 4, 0.8, 0.6;
  truth.set_transition_matrix({{0.9, 0.1}, {0.1, 0.9}});
  Numbers y = simulate(truth, hourly_tracks({500}), 1).tracks.table().numbers("y");
  for (double& value : y) value = std::max(1.0, std::round(value));
  for (const Streams& family : {streams_of(LogNormal{"y"}), streams_of(Gamma{"y"}),
                                streams_of(Weibull{"y"}), streams_of(Normal{"y"})}) {
    CAPTURE(family[0]->about.family);
    const auto whole = fit(Hmm{3, family}, simulated_track(y), {.starts = 48});
    const auto scaled = fit(Hmm{3, family}, simulated_track(y, 1e-3), {.starts = 48});
    CHECK(whole.converged());
    CHECK_THAT(scaled.log_likelihood, near(whole.log_likelihood + 500 * std::log(1e3), 0.01));
    for (int state = 0; state < 3; ++state)
      CHECK(family[0]->variance(whole.model.values(0, state)) > 1.0 / 13);
  }
}

TEST_CASE("if every fit collapses, the status names the stream and the value", "[search]") {
  Numbers y(150, 0.25);
  y.resize(300, 0.75);
  for (const auto& family : families::all()) {
    const auto& about = family.stream().about;
    if (about.parameters.size() < 2 || about.discrete()) continue;
    CAPTURE(family.name());
    const auto fitted = fit(Hmm{2, family.streams}, simulated_track(y), {.starts = 8});
    CHECK(fitted.status == Status::collapsed);
    CHECK_THAT(fitted.message, mentions("5 of stream 'y'"));
  }
}

TEST_CASE("a real, narrow state survives", "[search]") {
  Model truth = Hmm{2, Normal{"y"}};
  truth.parameters().emission << 50, 70, 20, 1e-4;
  truth.set_transition_matrix({{0.95, 0.05}, {0.2, 0.8}});
  const auto fitted = fit(Hmm{2, Normal{"y"}}, simulate(truth, hourly_tracks({600}), 1).tracks);
  CHECK(fitted.converged());
  CHECK_THAT(fitted.model.get("y", "sd")[1], near(1e-4, 3e-5));
}

TEST_CASE("constraints hold for the states in order", "[search]") {
  Hmm model{2, Joint{Exponential{"step"}, VonMises{"angle"}}, Homogeneous{}, FixedInitial{{0, 1}}};
  model.fix("angle", "mean", {pi, 0});
  model.set_logits(0, 1, {-infinity});
  auto truth = model;
  truth.set("step", "rate", {1, 0.1});
  truth.set("angle", "concentration", {1, 3});
  truth.set_logits(1, 0, {-2});
  const auto fitted =
      fit(model, simulate(truth, hourly_tracks(std::vector<Index>(30, 20)), 1).tracks);
  CHECK(fitted.converged());
  CHECK(fitted.free_parameters == 5);
  CHECK(fitted.model.get("angle", "mean") == Vector{{pi, 0}});
  CHECK(fitted.model.parameters().initial == Vector{{0, 1}});
  CHECK(fitted.model.transition_matrix()(0, 1) == 0);
  CHECK_THAT(fitted.model.logits(1, 0)[0], near(-2, 0.5));
}

TEST_CASE("one short migration is found among many rows", "[search]") {
  Model resident = Hmm{2, Normal{"y"}};
  resident.parameters().emission << 0, 2.5, 1, 1.5;
  resident.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  Tracks tracks = simulate(resident, hourly_tracks({450000}), 1).tracks;
  Numbers y = tracks.table().numbers("y");
  // Where the sample has no row.
  const Tracks sample = detail::sample_of(tracks);
  std::size_t first = 0;
  while (std::ranges::count(sample.table().numbers("y"), y[first]) > 0) first += 2000;
  Random random{2};
  std::generate_n(y.begin() + static_cast<Index>(first) + 700, 300,
                  [&] { return 8 + random.normal(); });
  tracks.set({"y", y});
  const auto fitted = fit(Hmm{3, Normal{"y"}}, tracks, {.effort = 0.1});
  CHECK((fitted.model.get("y", "mean") - Vector{{0, 2.5, 8}}).norm() < 0.2);
  CHECK_THAT(state_counts(fitted.model, tracks)(0, 2), near(300, 5));
}
