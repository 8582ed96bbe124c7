// Fixed and shared parameters, forbidden transitions and known states.

#include "support/conformance.hpp"
#include "support/layouts.hpp"
#include "support/recovery.hpp"

using namespace pugmark;

namespace {

Model three_levels() {
  Model model = Hmm{3, Normal{"y"}, Logistic{"heat"}};
  model.set("y", "mean", {0, 3, 7});
  model.set("y", "sd", {1, 0.5, 1});
  model.set_transition_matrix({{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.2, 0.1, 0.7}});
  return model;
}

Numbers numbered(const std::vector<int>& states, std::size_t every) {
  Numbers numbers(states.size(), missing);
  for (std::size_t row = 0; row < states.size(); row += every) numbers[row] = states[row] + 1;
  return numbers;
}

}  // namespace

TEST_CASE("a value can be fixed in one state and shared by others", "[constraints]") {
  Model truth = three_levels();
  truth.fix("y", "mean", {missing, 3, missing});
  truth.share("y", "sd", {0, 2});
  truth.forbid(0, 2);
  const Simulation simulated = simulate(truth, covariate_tracks({1500}), 1);
  conformance::gradient_matches_differences(truth, simulated.tracks);
  const Fitted<> fitted = check_recovery(truth, simulated.tracks);
  CHECK(fitted.free_parameters == 4 + 5 * 2 + 2);
  CHECK(fitted.model.get("y", "mean")[1] == 3);
  CHECK(fitted.model.get("y", "sd")[0] == fitted.model.get("y", "sd")[2]);
  CHECK(fitted.model.transition_matrix({5})(0, 2) == 0);
  CHECK(transition_counts(viterbi(fitted.model, simulated.tracks), simulated.tracks, 3)(0, 2) == 0);
  CHECK_THROWS_WITH(truth.share("y", "mean"), mentions("state 2: mean is fixed"));
}

TEST_CASE("a constraint names its state, and the others are sorted", "[constraints]") {
  Model start = three_levels();
  start.set("y", "mean", {7, 3, 0});
  start.fix("y", "sd", {1.25, missing, missing});
  const Model fitted =
      fit_direct(start, simulate(three_levels(), covariate_tracks({600}), 1).tracks).model;
  CHECK(fitted.get("y", "sd")[0] == 1.25);
  CHECK((fitted.get("y", "mean") - Vector{{7, 0, 3}}).norm() < 0.5);
}

TEST_CASE("states are sorted as far as enumeration says that the constraints allow",
          "[constraints]") {
  Random random{1};
  for (int trial = 0; trial < 200; ++trial) {
    const int n = 2 + random.below(4);
    Model model = Hmm{n, Normal{"y"}};
    for (int k = random.below(4); k > 0; --k) {
      const int from = random.below(n);
      const int to = (from + 1 + random.below(n - 1)) % n;
      if (random.uniform() < 0.25) {
        model.share("y", "sd", {from, to});
      } else {
        model.forbid(from, to);
      }
    }
    const auto keeps = [&](const std::vector<int>& order) {
      for (int k = 0; k < n * n; ++k) {
        const auto facts = [&](int a, int b) {
          return std::pair{model.is_forbidden(a * n + b, 0),
                           model.leader(1, a) == model.leader(1, b)};
        };
        if (facts(k / n, k % n) != facts(order[k / n], order[k % n])) return false;
      }
      return true;
    };
    const std::vector<int> wanted =
        detail::sort_order(detail::to_span(detail::generated(n, [&] { return random.uniform(); })));
    std::vector<int> ranks(n);
    std::iota(ranks.begin(), ranks.end(), 0);
    std::vector<int> order = wanted;
    while (!keeps(order)) {
      std::ranges::next_permutation(ranks);
      std::ranges::transform(ranks, order.begin(), [&](int rank) { return wanted[rank]; });
    }
    CHECK(detail::Symmetry{model, {}}.nearest(wanted) == order);
  }
}

TEST_CASE("a one-way model has the same maximum however its states are numbered", "[constraints]") {
  Model truth = Hmm{3, Normal{"y"}};
  truth.parameters().emission << 6, 0, 3, 1, 1, 1;
  truth.set_transition_matrix({{0.97, 0.03, 0}, {0, 0.97, 0.03}, {0, 0, 1}});
  truth.set_initial({1, 0, 0});
  const Tracks tracks = simulate(truth, hourly_tracks(std::vector<Index>(8, 120)), 1).tracks;
  std::vector order{0, 1, 2};
  do {
    Model model = Hmm{3, Normal{"y"}};
    for (const auto& [from, to] : {std::pair{0, 2}, {1, 0}, {2, 0}, {2, 1}})
      model.forbid(order[from], order[to]);
    const auto fitted = fit(model, tracks);
    CHECK(fitted.converged());
    CHECK(fitted.evidence.reached_best >= 3);
    CHECK(fitted.log_likelihood > log_likelihood(truth, tracks));
    for (int state = 0; state < 3; ++state)
      CHECK_THAT(fitted.model.get("y", "mean")[order[state]],
                 near(truth.get("y", "mean")[state], 0.3));
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("known states that contradict a constraint are refused with their rows",
          "[constraints]") {
  Model model = three_levels();
  model.known_states = "seen";
  model.forbid(0, 2);
  model.forbid(1, 2);
  Tracks tracks = simulate(three_levels(), covariate_tracks({400, 400}), 1).tracks;
  Numbers seen(800, missing);
  seen[399] = seen[700] = 1;
  seen[400] = seen[704] = 3;  // a new track may start anywhere
  tracks.set({"seen", seen});
  const auto names_both = mentions("row 705: state 3 is impossible after state 1 at row 701");
  CHECK_THROWS_WITH(fit(model, tracks), names_both);
  CHECK_THROWS_WITH(fit_direct(model, tracks), names_both);
  CHECK_THROWS_WITH(viterbi(model, tracks), names_both);

  Model no_zeros = Hmm{2, ZeroInflated{Gamma{"y"}}};
  no_zeros.fix("y", "zero_mass", {0});
  CHECK_THROWS_WITH(fit(no_zeros, Tracks{Table{{"y", {1, 2, 0, 4, 7}}}}),
                    mentions("row 3 is impossible in every state"));
}

TEST_CASE("known states rule out the paths that disagree", "[constraints]") {
  Model model = Hmm{2, Normal{"y"}};
  model.parameters().emission << 0, 1, 1, 1;
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  model.known_states = "seen";
  const Numbers seen{missing, 2, missing, missing, 1, 1, missing, 2};
  const Tracks tracks{Table{{"y", {0.1, -1, 0.4, 2, 1.5, missing, 0, 0.2}}, {"seen", seen}}};
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.emission = [&, free = plain.emission](Index row, int state) {
    return is_missing(seen[row]) || seen[row] == state + 1 ? free(row, state) : -infinity;
  };
  conformance::matches_enumeration(model, tracks, plain);
  conformance::gradient_matches_differences(model, tracks);
  CHECK_THROWS_WITH(viterbi(model, Tracks{Table{{"y", {1, 2}}, {"seen", {1, 3}}}}),
                    mentions("row 2: 3 is not a state from 1 to 2"));
  CHECK_THROWS_WITH(fit(model, Tracks{Table{{"y", {1, 2}}}}), mentions("no column 'seen'"));
}

TEST_CASE("known states keep their numbers; with all known, the fit is the closed form",
          "[constraints]") {
  Model truth = Hmm{3, Normal{"y"}};
  truth.parameters().emission << 7, 0, 3, 1, 1, 0.5;
  truth.set_transition_matrix({{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.2, 0.1, 0.7}});
  Simulation simulated = simulate(truth, hourly_tracks({900}), 1);
  truth.known_states = "seen";
  simulated.tracks.set({"seen", numbered(simulated.states, 60)});
  check_recovery(truth, simulated.tracks);

  simulated.tracks.set({"seen", numbered(simulated.states, 1)});
  const Model fitted = check_recovery(truth, simulated.tracks).model;
  const Matrix moves = transition_counts(simulated.states, simulated.tracks, 3);
  for (int state = 0; state < 3; ++state) {
    Numbers own = simulated.tracks.table().numbers("y");
    for (std::size_t row = 0; row < own.size(); ++row)
      own[row] = simulated.states[row] == state ? own[row] : missing;
    CHECK_THAT(fitted.get("y", "mean")[state], near(band_of(own).mean, 1e-5));
    CHECK(
        (fitted.transition_matrix().row(state) - moves.row(state) / moves.row(state).sum()).norm() <
        1e-4);
  }
}
