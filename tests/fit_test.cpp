#include "support/catch.hpp"
#include "support/families.hpp"

using namespace pugmark;

namespace {

Model steps_by_hour() {
  Model model = Hmm{2, LogNormal{"y"}, Sinusoidal{"hour"}};
  model.parameters().emission << 1, 4, 1, 0.5;
  model.set_logits(0, 1, {-1.5, 1, 0});
  model.set_logits(1, 0, {-1, 0, -1});
  return model;
}

Tracks with_column(Tracks tracks, const std::string& name, const std::string& from, double scale,
                   double shift = 0) {
  Numbers values = tracks.table().numbers(from);
  for (double& value : values) value = value * scale + shift;
  tracks.set({name, values});
  return tracks;
}

/// EM never falls, and ends where the direct fit does.
Fitted<> check_methods_agree(const Model& model, const Tracks& tracks) {
  double last = -infinity;
  double worst_fall = 0;
  const auto by_em = fit_em(model, tracks, {.on_iteration = [&](double value) {
                              worst_fall = std::max(worst_fall, last - value);
                              last = value;
                            }});
  auto direct = fit_direct(model, tracks);
  CHECK(by_em.converged());
  CHECK(direct.converged());
  CHECK(worst_fall < 1e-9);
  CHECK_THAT(by_em.log_likelihood, near(direct.log_likelihood, 1e-3));
  CHECK_THAT(log_likelihood(direct.model, tracks), close_to(direct.log_likelihood));
  return direct;
}

}  // namespace

TEST_CASE("EM and direct fits agree and recover every family", "[fit]") {
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    const Model truth = family.model();
    const Tracks tracks = simulate(truth, hourly_tracks({1500, 1, 2, 500, 40}), 1).tracks;
    const auto fitted = check_methods_agree(Hmm{2, family.streams}, tracks);
    CHECK(fitted.log_likelihood > log_likelihood(truth, tracks));
    const auto estimates = Uncertainty{fitted.model, tracks}.parameters();
    const Vector expected = parameter_values(truth);
    for (Index k = 0; k < truth.parameters().emission.size(); ++k)
      CHECK_THAT(estimates[k].value, near(expected[k], 4 * estimates[k].standard_error));
  }
}

TEST_CASE("EM and direct fits agree for every transition policy and initial distribution",
          "[fit]") {
  Tracks tracks = simulate(steps_by_hour(), hourly_tracks({1400, 700, 30, 30, 30, 1}), 2).tracks;
  Random random{1};
  Numbers heat(tracks.rows());
  for (double& value : heat) value = random.normal();
  tracks.set({"heat", heat});
  const std::vector<std::pair<Transition, int>> policies{
      {Transition{Homogeneous{}}, 2},
      {Transition{Block{"hour", {{21, 6}, {7, 16}, {17, 20}}}}, 6},
      {Transition{Quadratic{"hour"}}, 6},
      {Transition{Hourly{"hour"}}, 48},
      {Transition{Terms{Sinusoidal{"hour"}, Logistic{"heat"}}}, 8},
      {Transition{Memoryless{Homogeneous{}}}, 1},
      {Transition{Memoryless{Sinusoidal{"hour"}}}, 3}};
  for (const auto& [transition, logits] : policies) {
    for (const Initial& initial :
         {Initial{}, Initial{FixedInitial{{0.3, 0.7}}}, Initial{StationaryInitial{}}}) {
      CAPTURE(transition.formula(), initial.kind);
      const auto fitted = check_methods_agree(Hmm{2, LogNormal{"y"}, transition, initial}, tracks);
      const bool estimated = initial.kind == Initial::Kind::estimated && !transition.memoryless();
      CHECK(fitted.free_parameters == 4 + logits + (estimated ? 1 : 0));
    }
  }
}

TEST_CASE("one state has the closed-form fit, and the criteria count observed rows", "[fit]") {
  const Tracks tracks{Table{{"y", {1, 2, missing, 6}}}};
  const auto fitted = check_methods_agree(Hmm{1, Exponential{"y"}}, tracks);
  const double expected = -3 * std::log(3) - 3;
  CHECK_THAT(fitted.model.get("y", "rate")[0], near(1.0 / 3, 1e-6));
  CHECK_THAT(fitted.aic(), near(2 - 2 * expected, 1e-9));
  CHECK_THAT(fitted.bic(), near(std::log(3) - 2 * expected, 1e-9));
}

TEST_CASE("the fit is the same in any units", "[fit]") {
  const Tracks metres = simulate(steps_by_hour(), hourly_tracks({2000}), 3).tracks;
  const Tracks other = with_column(with_column(metres, "y", "y", 1e-6), "hour", "hour", 0.5, 1e6);
  const Hmm model{2, Gamma{"y"}, Logistic{"hour"}};
  const auto first = fit_direct(model, metres);
  const auto second = fit_direct(model, other);
  CHECK(second.log_likelihood > 0);
  CHECK_THAT(second.log_likelihood, near(first.log_likelihood + 2000 * std::log(1e6), 1e-5));
  CHECK_THAT(second.iterations, near(first.iterations, 3));
  CHECK_THAT(second.model.get("y", "sd")[1] * 1e6, close_to(first.model.get("y", "sd")[1], 1e-4));
  CHECK_THAT(second.model.logits(0, 1)[1] * 0.5, near(first.model.logits(0, 1)[1], 1e-4));
}

TEST_CASE("a mean near pi wraps, and one fixed at pi stays exactly pi", "[fit]") {
  Hmm model{2, Joint{Exponential{"y"}, VonMises{"angle"}}};
  auto truth = model;
  truth.parameters().emission << 1, 0.05, pi, 0, 2, 5;
  const Tracks tracks = simulate(truth, hourly_tracks({2000}), 4).tracks;
  const double mean = check_methods_agree(model, tracks).model.get("angle", "mean")[0];
  CHECK(std::abs(mean) <= pi);
  CHECK(std::abs(mean) > pi - 0.1);
  model.fix("angle", "mean", {pi, 0});
  const auto fixed = check_methods_agree(model, tracks);
  CHECK(fixed.model.get("angle", "mean") == Vector{{pi, 0}});
  CHECK(fixed.free_parameters == 7);
}

TEST_CASE("given values are the start, and the states come back in order", "[fit]") {
  const Tracks tracks = simulate(steps_by_hour(), hourly_tracks({2000}), 5).tracks;
  Model backwards = steps_by_hour();
  backwards.parameters() = detail::with_states(backwards, backwards.parameters(), {1, 0});
  double first = missing;
  const auto fitted =
      fit_em(backwards, tracks,
             {.on_iteration = [&](double value) { first = is_missing(first) ? value : first; }});
  CHECK_THAT(first, close_to(log_likelihood(steps_by_hour(), tracks)));
  CHECK_THAT(fitted.model.get("y", "meanlog")[0], near(1, 0.15));
  CHECK_THAT(fitted.model.logits(0, 1)[1], near(1, 0.4));
  CHECK(fit_direct(backwards, tracks, {.max_iterations = 3}).status == Status::iteration_limit);
}

TEST_CASE("a structural zero survives fitting and is not a parameter", "[fit]") {
  Model model = Hmm{2, Normal{"y"}};
  model.parameters().emission << 0, 3, 1, 1;
  model.set_transition_matrix({{0.9, 0.1}, {0, 1}});
  const Tracks tracks = simulate(model, hourly_tracks(std::vector<Index>(40, 20)), 6).tracks;
  const auto fitted = check_methods_agree(model, tracks);
  CHECK(fitted.model.transition_matrix()(1, 0) == 0);
  CHECK(fitted.free_parameters == 6);
}

TEST_CASE("a collapsed or unvisited state is reported, without NaN", "[fit]") {
  Model model = Hmm{2, Normal{"y"}};
  Numbers y(100, 7.0);
  for (int k = 0; k < 200; ++k) y.push_back(k % 20);
  const Tracks tracks{Table{{"y", y}}};
  for (const auto method : {fit_em<Model>, fit_direct<Model>}) {
    model.parameters().emission << 7, 10, 0.5, 6;
    const auto collapsed = method(model, tracks, {});
    CHECK(collapsed.status == Status::collapsed);
    CHECK_THAT(collapsed.message, mentions("value 7 of stream 'y'"));
    model.parameters().emission << 1e4, 10, 1, 6;
    const auto unvisited = method(model, tracks, {});
    CHECK(unvisited.status == Status::unvisited_state);
    CHECK_THAT(unvisited.message, mentions("state 2"));
    CHECK(unvisited.model.parameters().emission.allFinite());
    CHECK(unvisited.model.transition_matrix().allFinite());
  }
}

TEST_CASE("neither method reports runaway logits at an interior maximum", "[fit]") {
  const Tracks tracks = simulate(steps_by_hour(), hourly_tracks({2000}), 5).tracks;
  CHECK(fit_em(steps_by_hour(), tracks).runaway_logits.empty());
  CHECK(fit_direct(steps_by_hour(), tracks).runaway_logits.empty());
}
