// Every long call reports on the thread that made it, and stops when it is told to.

#include "support/catch.hpp"
#include "support/layouts.hpp"

#include <thread>

using namespace pugmark;

namespace {

using Stage = Progress::Stage;

/// Asks to stop at its second report of a stage.
struct Stopper {
  Stage stage;
  int reports = 0;
  int after_stopping = 0;
  std::atomic<bool> other_thread = false;

  OnProgress callback() {
    return [this, caller = std::this_thread::get_id()](const Progress& now) {
      if (std::this_thread::get_id() != caller) other_thread = true;
      after_stopping += reports >= 2 ? 1 : 0;
      reports += now.stage == stage ? 1 : 0;
      return reports < 2;
    };
  }

  [[nodiscard]] bool stopped_at_once() const {
    return reports == 2 && after_stopping == 0 && !other_thread;
  }
};

Model two_means(const Transition& terms = {}) {
  Model model = Hmm{2, Normal{"y"}, terms};
  model.set("y", "mean", {0, 3});
  model.set("y", "sd", {1});
  model.set_transition_matrix({{0.8, 0.2}, {0.3, 0.7}});
  return model;
}

}  // namespace

TEST_CASE("a fit can be stopped in each of its stages, and keeps what it has", "[progress]") {
  const Tracks tracks = simulate(two_means(), covariate_tracks({300, 300, 300}), 1).tracks;
  Model model = two_means(Transition{Spline{"heat", tracks}});
  model.add_effect("y", "mean", RandomIntercept{tracks});
  model.forget_values();
  for (const Stage stage : {Stage::searching, Stage::polishing, Stage::smoothing}) {
    CAPTURE(stage);
    Stopper stopper{stage};
    const Fitted<> fitted = fit(model, tracks, {.progress = stopper.callback()});
    CHECK(stopper.stopped_at_once());
    CHECK(fitted.status == Status::cancelled);
    CHECK_THAT(fitted.log_likelihood, close_to(log_likelihood(fitted.model, tracks), 1e-8));

    Stopper in_selection{stage};
    CHECK(select({model, model}, tracks, {.fit = {.progress = in_selection.callback()}})
              .rows.size() == 1);
    CHECK(in_selection.stopped_at_once());
  }

  for (const auto single_fit : {fit_em<Model>, fit_direct<Model>}) {
    Stopper stopper{Stage::polishing};
    CHECK(single_fit(two_means(), tracks, {.progress = stopper.callback()}).status ==
          Status::cancelled);
    CHECK(stopper.stopped_at_once());
  }
  Stopper stopper{Stage::polishing};
  CHECK(is_missing(
      fit_separately(two_means(), tracks, {}, {.progress = stopper.callback()}).test.p_value));
  CHECK(stopper.stopped_at_once());
}

TEST_CASE("an analysis that is stopped says so", "[progress]") {
  const Model model = two_means();
  const Tracks tracks = simulate(model, covariate_tracks({1000}), 1).tracks;
  const Fitted<> one = fit(Model{Hmm{1, Normal{"y"}}}, tracks);
  const Fitted<> two = fit(model, tracks);
  const auto check = [](Stage stage, auto call) {
    Stopper stopper{stage};
    CHECK_THROWS_AS(call(stopper.callback()), Stopped);
    CHECK(stopper.stopped_at_once());
  };
  // So many replicates that the calling thread gets some, however the threads are scheduled.
  const auto many = [](const OnProgress& progress) {
    return Replicates{.count = 20000, .threads = 2, .progress = progress};
  };
  check(Stage::replicates,
        [&](const auto& progress) { return Bootstrap{model, tracks, many(progress)}; });
  check(Stage::replicates, [&](const auto& progress) {
    return bootstrap_likelihood_ratio(one, two, tracks, many(progress));
  });
  check(Stage::replicates,
        [&](const auto& progress) { return time_budget_bands(model, tracks, {}, many(progress)); });
  check(Stage::replicates, [&](const auto& progress) {
    return find_misfits(model, tracks, {.threads = 1, .progress = progress});
  });
  check(Stage::information, [&](const auto& progress) {
    return Uncertainty{model, tracks, {.threads = 1, .progress = progress}};
  });
}
