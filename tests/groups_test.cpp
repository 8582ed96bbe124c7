// Discrete random effects.

#include "support/conformance.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

/// One group whose states persist, and one whose states alternate.
Model two_groups(const Transition& transition = {}, const Initial& initial = {}) {
  Model model = Hmm{2, Normal{"y"}, transition, initial};
  model.parameters().emission << 0, 3, 1, 1;
  model.set_groups(2);
  model.set_group_weights({0.7, 0.3});
  model.set_transition_matrix({{0.95, 0.05}, {0.1, 0.9}}, 0);
  model.set_transition_matrix({{0.3, 0.7}, {0.6, 0.4}}, 1);
  return model;
}

/// Each group's log weight and likelihood for one individual, from the plain recursion.
Vector plain_groups(const Model& model, const Tracks& individual) {
  Vector logs = model.parameters().group_weights.array().log();
  for (int group = 0; group < 2; ++group)
    logs[group] +=
        oracle::log_likelihood(oracle::homogeneous(model, individual, group), individual);
  return logs;
}

}  // namespace

TEST_CASE("groups are drawn per individual, not per track, and match enumeration", "[groups]") {
  const Model model = two_groups();
  const Tracks tracks{Table{{"id", {1, 2, 1, 1, 2, 1, 1}},
                            {"part", {1, 1, 1, 2, 1, 2, 2}},
                            {"y", {0.5, 2, 2.5, 1, 1.4, missing, 3}}},
                      {.id = "id", .track = "part"}};
  const Matrix smoothed = smoothed_probabilities(model, tracks);
  double total = 0;
  for (const auto& id : tracks.individuals()) {
    Vector logs = plain_groups(model, tracks.individual(id));
    total += oracle::add_logs(logs[0], logs[1]);
  }
  CHECK_THAT(log_likelihood(model, tracks), close_to(total));
  const Matrix groups = group_probabilities(model, tracks);
  const Vector first = plain_groups(model, tracks.individual("1"));
  CHECK_THAT(groups(0, 0), near(logistic(first[0] - first[1]), 1e-12));
  for (const auto& track : tracks.tracks()) {
    Matrix expected = Matrix::Zero(track.span.size, 2);
    for (const int group : {0, 1}) {
      expected += groups(track.individual, group) *
                  oracle::Enumeration{oracle::homogeneous(model, tracks, group), tracks.rows(track)}
                      .smoothed;
    }
    for (Index t = 0; const auto row : tracks.rows(track))
      CHECK_THAT(smoothed(row, 0), near(expected(t++, 0), 1e-12));
  }
}

TEST_CASE("filtering and prediction mix the groups by the rows so far", "[groups]") {
  const Model model = two_groups();
  const Tracks tracks = simulate(model, hourly_tracks({300}), 1).tracks;
  const Matrix filtered = filtered_probabilities(model, tracks);
  const Matrix predicted = predicted_probabilities(model, tracks);
  for (const int last : {0, 1, 7, 15, 256, 299}) {
    Numbers y = tracks.table().numbers("y");
    y.resize(last + 1);
    CHECK_THAT(filtered(last, 0),
               near(smoothed_probabilities(model, Tracks{Table{{"y", y}}})(last, 0), 1e-10));
    y.back() = missing;
    CHECK_THAT(predicted(last, 0),
               near(smoothed_probabilities(model, Tracks{Table{{"y", y}}})(last, 0), 1e-10));
  }
}

TEST_CASE("long tracks combine their groups in log space", "[groups]") {
  const Model model = two_groups();
  const Simulation simulated = simulate(model, hourly_tracks({5000}), 2);
  const Vector logs = plain_groups(model, simulated.tracks);
  REQUIRE(std::abs(logs[0] - logs[1]) > 800);
  CHECK_THAT(log_likelihood(model, simulated.tracks), close_to(logs.maxCoeff()));
  CHECK(group_probabilities(model, simulated.tracks)(0, simulated.groups[0]) == 1);
  Model alone = model;
  alone.parameters().logits[0] = model.parameters().logits[simulated.groups[0]];
  alone.set_groups(1);
  CHECK(viterbi(model, simulated.tracks) == viterbi(alone, simulated.tracks));
}

TEST_CASE("groups have exact gradients under any policy", "[groups]") {
  for (const Transition& transition :
       {Transition{}, Transition{Sinusoidal{"hour"}}, Transition{Logistic{"heat"}}}) {
    for (const Initial& initial : {Initial{}, Initial{StationaryInitial{}}}) {
      Tracks layout = hourly_tracks({2100, 9, 1, 6, 12});
      Numbers heat(layout.rows());
      for (Random random{1}; double& value : heat) value = random.normal();
      layout.set({"heat", heat});
      const Model model = two_groups(transition, initial);
      conformance::gradient_matches_differences(model, simulate(model, layout, 3).tracks);
    }
  }
}

TEST_CASE("EM, the search and selection recover the groups", "[groups]") {
  const Simulation simulated = simulate(two_groups(), hourly_tracks(std::vector<Index>(16, 60)), 4);
  const Selection selection = select(
      {.states = {2}, .emissions = {streams_of(Normal{"y"})}, .groups = {1, 2}}, simulated.tracks);
  const Ranked& best = *selection.best();
  REQUIRE(best.model.groups() == 2);
  CHECK(best.free_parameters == 4 + 4 + 1 + 1);
  CHECK_THAT(fit_em(two_groups(), simulated.tracks).log_likelihood,
             near(best.log_likelihood, 1e-3));
  const Matrix probabilities = group_probabilities(best.model, simulated.tracks);
  for (Index k = 0; k < 16; ++k) CHECK(probabilities(k, simulated.groups[k]) > 0.9);
  CHECK_THROWS_WITH(fit(two_groups(), simulated.tracks.individual("1")),
                    mentions("2 groups are more than the 1 individuals"));
}
