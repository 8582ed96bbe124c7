#include "support/catch.hpp"
#include "support/oracle.hpp"

#include <pugmark/io/summaries.hpp>
#include <pugmark/pugmark.hpp>

#include <sstream>

using namespace pugmark;

namespace {

const Tracks& daily_tracks() {
  static const Tracks tracks = [] {
    Hmm truth{2, Gamma{"y"}, Sinusoidal{"hour"}};
    truth.parameters().emission << 1, 15, 0.7, 6;
    truth.set_logits(0, 1, {-1.5, 2, 0});
    truth.set_logits(1, 0, {-1.5, -2, 0});
    return simulate(truth, hourly_tracks({300, 200, 100}), 1).tracks;
  }();
  return tracks;
}

}  // namespace

TEST_CASE("a restated model has the likelihood of the model nested in it", "[selection]") {
  const Tracks& tracks = daily_tracks();
  const auto smaller = fit_direct(Hmm{2, Gamma{"y"}, Sinusoidal{"hour"}}, tracks);
  for (const Transition& transition :
       {Transition{Hourly{"hour"}}, Transition{Sinusoidal{"hour", 24, 2}}}) {
    const Problem larger{Hmm{4, Gamma{"y"}, transition}, tracks};
    const detail::Parameters restated = detail::Embedding{smaller.model, larger, tracks}
                                            .given_starts(false, false)
                                            .front()
                                            .parameters;
    CHECK_THAT(Likelihood{larger}(larger.coordinates.point(restated)),
               near(smaller.log_likelihood, 1e-5));
  }
}

TEST_CASE("selection finds the generating model, and no model is below one nested in it",
          "[selection]") {
  const Selection selection =
      select({.states = {3, 1, 2},
              .emissions = {streams_of(Gamma{"y"}), streams_of(Exponential{"y"})},
              .transitions = {Transition{Sinusoidal{"hour"}}, Transition{}}},
             daily_tracks(), {.fit = {.starts = 1}});
  REQUIRE(selection.rows.size() == 12);
  CHECK(selection.rows[0].model.states() == 3);
  double weights = 0;
  for (const Ranked& row : selection.rows) {
    weights += row.by(Criterion::aic).weight;
    CHECK(row.by(Criterion::icl).value >= row.bic() - 1e-9);
    for (const Ranked& nested : selection.rows) {
      if (nested.model.states() <= row.model.states() &&
          nested.model.streams()[0]->size() <= row.model.streams()[0]->size() &&
          nested.model.transition().terms().size() <= row.model.transition().terms().size()) {
        CHECK(row.log_likelihood > nested.log_likelihood - 1e-5);
      }
    }
  }
  CHECK_THAT(weights, near(1, 1e-12));
  CHECK(selection.best() == &selection.rows[2]);
  CHECK(selection.best()->by(Criterion::bic).difference == 0);
  CHECK(selection.knee(selection.rows[0].model) == &selection.rows[2]);

  const Ranked& plain = selection.rows[5];
  const auto hmm = oracle::homogeneous(plain.model, daily_tracks());
  const std::vector<int> path = viterbi(plain.model, daily_tracks());
  double joint = 0;
  for (const auto& track : daily_tracks().tracks()) {
    joint += oracle::log_joint(hmm, daily_tracks().rows(track),
                               {path.begin() + track.span.first, path.begin() + track.span.end()});
  }
  CHECK_THAT(plain.by(Criterion::icl).value, close_to(7 * std::log(600) - 2 * joint));
  std::ostringstream text;
  text << io::selection_table(selection);
  CHECK_THAT(text.str(), mentions(io::fixed(plain.log_likelihood, 3)) && mentions("exponential"));
}

TEST_CASE("a model whose fits all collapse stands at the smaller one's likelihood", "[selection]") {
  Numbers y(50, 1.0);
  y.resize(100, 2.0);
  const Selection selection =
      select({.states = {1, 2}, .emissions = {streams_of(Normal{"y"})}}, Tracks{Table{{"y", y}}});
  CHECK(selection.rows[1].status != Status::collapsed);
  CHECK_THAT(selection.rows[1].log_likelihood, near(selection.rows[0].log_likelihood, 1e-5));
  CHECK(selection.best() == selection.rows.data());
}

TEST_CASE("models of different columns are ranked apart", "[selection]") {
  const Selection selection =
      select({.states = {1},
              .emissions = {streams_of(Gamma{"y"}), streams_of(Joint{Gamma{"y"}, Normal{"hour"}})}},
             daily_tracks());
  for (const Ranked& row : selection.rows) CHECK(row.by(Criterion::bic).weight == 1);
}

TEST_CASE("cross-validation has its closed form for one state, and prefers the truth",
          "[selection]") {
  const Tracks tracks{Table{{"id", {1, 1, 2, 2}}, {"y", {1, 3, 5, 7}}}, {.id = "id"}};
  const Hmm one{1, Exponential{"y"}};
  const auto held_out = [](double total, double training_mean) {
    return -2 * std::log(training_mean) - total / training_mean;
  };
  CHECK_THAT(cross_validate(one, tracks, {Folds::By::track, 2}),
             near(held_out(4, 6) + held_out(12, 2), 1e-5));
  CHECK_THAT(cross_validate(one, tracks, {Folds::By::time_block, 2}),
             near(held_out(6, 5) + held_out(10, 3), 1e-5));
  CHECK_THROWS_WITH(cross_validate(one, tracks, {Folds::By::track, 3}),
                    mentions("3 folds of 2 tracks"));

  const Selection selection =
      select({.states = {2},
              .emissions = {streams_of(Gamma{"y"})},
              .transitions = {Transition{}, Transition{Sinusoidal{"hour"}}}},
             daily_tracks(), {.folds = Folds{Folds::By::track, 3}});
  CHECK(selection.rows[1].cross_validated > selection.rows[0].cross_validated + 10);
  CHECK(selection.rows[1].cross_validated < selection.rows[1].log_likelihood);
}

TEST_CASE("rounded families and densities are ranked on one scale, in any unit", "[selection]") {
  for (const double unit : {0.1, 100.0}) {
    Model truth = Hmm{2, Rounded{Gamma{"y"}, unit}};
    truth.parameters().emission << 60 * unit, 600 * unit, 20 * unit, 200 * unit;
    truth.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
    const Tracks tracks = simulate(truth, hourly_tracks({600}), 1).tracks;
    const Selection selection = select({.states = {2},
                                        .emissions = {streams_of(Gamma{"y"}), truth.streams(),
                                                      streams_of(Rounded{Gamma{"y"}, unit / 10})}},
                                       tracks, {.fit = {.starts = 2}, .folds = Folds{.count = 2}});
    CHECK(selection.rows[0].scale_shift == 0);
    for (const Ranked& row : selection.rows) {  // rounding so fine changes next to nothing
      CHECK(row.by(Criterion::bic).difference < 0.5);
      CHECK(row.by(Criterion::icl).difference < 0.5);
      CHECK_THAT(row.cross_validated, near(selection.rows[0].cross_validated, 0.5));
      CHECK_THAT(row.log_likelihood, near(log_likelihood(row.model, tracks), 1e-6));
    }
  }
  // A zero has a probability under a zero mass and under rounding, and a density under the normal.
  const Tracks zeros{Table{{"y", {0, 0, 0.5, 1, 2.5}}}};
  const std::vector<Model> models{Hmm{1, ZeroInflated{Gamma{"y"}}},
                                  Hmm{1, Rounded{Gamma{"y"}, 0.5}}, Hmm{1, Normal{"y"}}};
  CHECK(detail::scale_shift(models[0], {models[0], models[1]}, zeros) == 0);
  CHECK_THAT(detail::scale_shift(models[1], {models[0], models[1]}, zeros),
             close_to(3 * std::log(2)));
  CHECK_THAT(detail::scale_shift(models[0], {models[0], models[2]}, zeros),
             close_to(2 * std::log(2)));
}

TEST_CASE("a selection says when its best is the largest that was offered", "[selection]") {
  const auto largest = [](const std::vector<int>& states) {
    return select({.states = states,
                   .emissions = {streams_of(Gamma{"y"})},
                   .transitions = {Transition{Sinusoidal{"hour"}}}},
                  daily_tracks(), {.fit = {.starts = 4}})
        .best_is_largest();
  };
  CHECK(largest({1, 2}));
  CHECK_FALSE(largest({1, 2, 3}));
  CHECK_FALSE(largest({2}));
}
