// Zero steps: the order of their masses, and long runs of them.

#include "support/catch.hpp"

#include <pugmark/data/motionless.hpp>
#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

Model walker(const std::vector<double>& masses) {
  const auto states = static_cast<int>(masses.size());
  Model model = Hmm{states, ZeroInflated{Gamma{"step"}}};
  std::vector<std::vector<double>> moves(states, std::vector(states, 0.1 / (states - 1)));
  for (int state = 0; state < states; ++state) {
    model.parameters().emission.col(state) << 20 * std::pow(12, state), 12 * std::pow(12, state),
        masses[state];
    moves[state][state] = 0.9;
  }
  model.set_transition_matrix(moves);
  return model;
}

Model blank(Model model) {
  model.forget_values();
  return model;
}

}  // namespace

TEST_CASE("zero masses that are in order are left free", "[zeros]") {
  const Model truth = walker({0.2, 0.02});
  const Tracks tracks = simulate(truth, hourly_tracks({2000}), 1).tracks;
  CHECK(fit(blank(truth), tracks, {.ordered_zeros = true}).bic() ==
        fit(blank(truth), tracks).bic());
}

TEST_CASE("ordered zero masses end at the best of all the ways to pool them", "[zeros]") {
  for (const auto& masses : {std::vector{0.1, 0.01, 0.05}, {0.01, 0.05, 0.0}, {0.0, 0.02, 0.1}}) {
    const Model truth = walker(masses);
    const Tracks tracks = simulate(truth, hourly_tracks({3000}), 1).tracks;
    const auto in_order = [](const Model& model) {
      const Vector own = model.get("step", "zero_mass");
      return own[0] > own[1] - 1e-5 && own[1] > own[2] - 1e-5;
    };
    double best = -infinity;
    for (const auto& pooled : {std::vector{0, 1}, {1, 2}, {0, 1, 2}}) {
      Model start = truth;
      start.set("step", "zero_mass", {0.03});
      start.share("step", "zero_mass", pooled);
      const auto own = fit_direct(start, tracks);
      if (in_order(own.model)) best = std::max(best, own.log_likelihood);
    }
    const auto fitted = fit(blank(truth), tracks, {.ordered_zeros = true});
    CHECK_FALSE(in_order(fit(blank(truth), tracks).model));
    CHECK(fitted.converged());
    CHECK(in_order(fitted.model));
    CHECK_THAT(fitted.log_likelihood, near(best, 1e-3));
  }
}

TEST_CASE("a run of zeros is decoded as the slowest state, wherever it falls", "[zeros]") {
  for (const std::uint64_t seed : {1, 2, 3, 4, 5, 6}) {
    Simulation simulated = simulate(walker({0, 0}), hourly_tracks({1500}), seed);
    const Index first = std::find(simulated.states.begin() + 1000, simulated.states.end(), 1) -
                        simulated.states.begin() + 1;
    Numbers steps = simulated.tracks.table().numbers("step");
    std::fill_n(steps.begin() + first, seed % 2 == 0 ? 10 : 100, 0);
    simulated.tracks.set({"step", steps});
    const Model fitted =
        fit(blank(walker({0, 0})), simulated.tracks, {.ordered_zeros = true}).model;
    CHECK(smoothed_probabilities(fitted, simulated.tracks)(first + 5, 0) > 0.95);
    CHECK_THAT(fitted.get("step", "mean")[1], near(240, 25));
  }
}

TEST_CASE("a long run of zeros is a stalled tag, unless such runs are a habit", "[zeros]") {
  const auto runs = [](const std::vector<std::vector<int>>& animals) {
    Numbers ids;
    Numbers steps;
    for (const std::vector<int>& lengths : animals) {
      for (const int length : lengths) {
        steps.push_back(5);
        steps.insert(steps.end(), length, 0);
        if (length > 4) steps[steps.size() - 2] = missing;
      }
      ids.resize(steps.size(), static_cast<double>(steps.size()));
    }
    return motionless_runs(Tracks{Table{{"id", ids}, {"step", steps}}, {.id = "id"}});
  };
  CHECK(runs({{1, 2, 12, 0}}).empty());
  const auto one = runs({{1, 2, 50, 1, 3, 0}});
  CHECK((one.size() == 1 && one[0].stalled && one[0].steps == 49 && one[0].span.first == 6 &&
         one[0].span.size == 50));
  const auto all_dropped = runs({{2, 40}, {50}, {60}, {45}, {70}});
  CHECK(std::ranges::count(all_dropped, true, &MotionlessRun::stalled) == 5);
  const auto habit = runs({{20, 8, 30, 15, 9, 25, 400}});
  CHECK((habit.size() == 5 && habit[0].stalled &&
         std::ranges::count(habit, true, &MotionlessRun::stalled) == 1));
}
