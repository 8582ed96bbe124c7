// One parameter set in stretches, and many in single precision, against the rows taken in turn,
// which the other suites check against enumeration.

#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

/// Tracks of these lengths that start at random hours, with a covariate `heat`.
Tracks warm_tracks(const std::vector<Index>& lengths, Random& random) {
  Tracks tracks = hourly_tracks(lengths);
  Numbers hours;
  Numbers heat;
  for (const Index rows : lengths) {
    for (int row = 0, first = random.below(24); row < rows; ++row) {
      hours.push_back((first + row) % 24);
      heat.push_back(random.normal());
    }
  }
  tracks.set({"hour", std::move(hours)});
  tracks.set({"heat", std::move(heat)});
  return tracks;
}

/// Normal states `apart` standard deviations from each other, with logits about `leaving`.
Model with_spaced_states(Model model, double apart, double leaving, Random& random) {
  for (int state = 0; state < model.states(); ++state) {
    for (Index row = 0; row < model.parameters().emission.rows(); ++row)
      model.parameters().emission(row, state) = row == 0 ? apart * state : random.uniform(0.8, 1.2);
  }
  Matrix& logits = model.parameters().logits[0];
  for (Index k = 0; k < logits.size(); ++k) {
    if (k / logits.rows() % (model.states() + 1) != 0)
      logits(k) = 0.4 * random.normal() + (k % logits.rows() == 0 ? leaving : 0);
  }
  return model;
}

Evaluation evaluation_at(const Problem& problem) {
  Evaluation at{problem.domain()};
  at.point = problem.point();
  return at;
}

void agrees_with_rows_in_turn(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  REQUIRE(problem.weave() != nullptr);
  Evaluation plain = evaluation_at(problem);
  Evaluation woven = plain;
  detail::Expectations expected{problem, {.weights = true, .transitions = true}};
  detail::Expectations found = expected;
  detail::Sweep<Pack>{problem, Lanes::one_set(), detail::Information::exact}.run(plain, &expected);
  Pass{problem}.run(woven, &found);
  CHECK_THAT(woven.value, close_to(plain.value, 1e-13));
  CHECK((woven.gradient - plain.gradient).norm() < 1e-8 + 1e-11 * plain.gradient.norm());
  for (std::size_t b = 0; b + 1 < plain.information.size(); ++b)
    CHECK((woven.information[b] - plain.information[b]).norm() < 1e-7);
  CHECK((found.weights - expected.weights).norm() < 1e-9);
  CHECK((found.transitions[0] - expected.transitions[0]).norm() < 1e-8);
  CHECK((found.first_states[0] - expected.first_states[0]).norm() < 1e-9);
  CHECK_THAT(Likelihood{problem}(plain.point), close_to(log_likelihood(model, tracks), 1e-13));

  std::vector<int> path(problem.rows());
  std::vector<int> best = path;
  detail::Forward forward{problem, Lanes::one_set(), detail::Forward::Memory::sequence};
  CHECK_THAT(Viterbi{problem}(plain.point, path),
             close_to(detail::decode_by(forward, plain.point, best), 1e-13));
  CHECK(path == best);
}

bool stretches_join(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  return detail::Stretches::of(problem, 1)->log_likelihood(problem.point()).has_value();
}

}  // namespace

TEST_CASE("stretches give the results of the rows in turn, for any model that they take",
          "[stretches]") {
  const int seed = GENERATE(range(0, 18));
  CAPTURE(seed);
  Random random{static_cast<std::uint64_t>(seed)};
  const int count = std::array{2, 3, 5, 9}[random.below(4)];
  const Normal y{"y"};
  Model model = std::array<Model, 6>{Hmm{count, y},
                                     Hmm{count, y, Sinusoidal{"hour"}, StationaryInitial{}},
                                     Hmm{count, y, Logistic{"heat"}},
                                     Hmm{count, y, Memoryless{Logistic{"heat"}}},
                                     Hmm{count, Joint{y, NegativeBinomial{"count"}}},
                                     Hmm{count, y}}[seed % 6];
  if (seed % 6 == 5) model.add_effect("y", "mean", Logistic{"heat"});
  model = with_spaced_states(model, random.uniform(1, 3), -2, random);
  std::vector<Index> lengths{1, 2};
  for (int k = 1 + random.below(6); k > 0; --k) lengths.push_back(300 + random.below(3000));
  lengths.insert(lengths.begin() + random.below(3), 4000);
  Tracks tracks = simulate(model, warm_tracks(lengths, random), seed).tracks;
  tracks.erase("y", [&](Index row) { return seed > 5 && row % 997 > 800; });
  agrees_with_rows_in_turn(model, tracks);
  CHECK(stretches_join(model, tracks));
}

TEST_CASE("a chain that forgets slowly, or never, is still exact in stretches", "[stretches]") {
  Random random{1};
  const Tracks layout = hourly_tracks({12000});
  const auto joins = [&](double apart, double leaving) {
    Model model = with_spaced_states(Hmm{2, Normal{"y"}}, apart, leaving, random);
    model.set("y", "sd", {1});
    const Tracks tracks = simulate(model, layout, 1).tracks;
    agrees_with_rows_in_turn(model, tracks);
    return stretches_join(model, tracks);
  };
  CHECK(joins(0.5, -3.5));  // beyond the margins, so in a second round
  CHECK(!joins(0.05, -12));
  // A state underflows and must come back, as the data alternates and the chain will not.
  Model stuck = with_spaced_states(Hmm{2, Normal{"y"}}, 60, -3, random);
  const Tracks alternating = simulate(stuck, layout, 1).tracks;
  stuck.set_logits(0, 1, {-900});
  agrees_with_rows_in_turn(stuck, alternating);
  CHECK(!stretches_join(stuck, alternating));
}

TEST_CASE("one long track gives the same bits on any number of threads", "[stretches]") {
  Random random{2};
  const Model model = with_spaced_states(Hmm{3, Normal{"y"}, Logistic{"heat"}}, 2, -2, random);
  const Problem problem{model, simulate(model, warm_tracks({40000}, random), 1).tracks};
  REQUIRE(problem.weave()->shares > 2);
  std::vector<Evaluation> results(3, evaluation_at(problem));
  detail::Sweep<Pack>{problem, Lanes::one_set(), detail::Information::exact}.run(results[0]);
  detail::climbing_pass(problem, 1).run(results[1]);
  detail::climbing_pass(problem, 3).run(results[2]);
  CHECK_THAT(results[1].value, close_to(results[0].value, 1e-13));
  CHECK((results[1].gradient - results[0].gradient).norm() < 1e-8);
  CHECK(results[2].value == results[1].value);
  CHECK(results[2].gradient == results[1].gradient);
  const Index block = problem.coordinates.transition_block(0, 0);
  const Matrix& exact = results[0].information[block];
  const double sampling_error = (results[1].information[block] - exact).norm() / exact.norm();
  CHECK((sampling_error > 1e-6 && sampling_error < 0.15));
}

TEST_CASE("scouts in single precision are near the truth, or give way to doubles", "[stretches]") {
  Random random{3};
  const Normal y{"y"};
  for (Model model : {Model{Hmm{3, y}}, Model{Hmm{3, y, Logistic{"heat"}}},
                      Model{Hmm{3, y, Groups{2, Sinusoidal{"hour"}}, StationaryInitial{}}},
                      Model{Hmm{3, y, Dwell{Poisson{"dwell"}}, StationaryInitial{}}}}) {
    model = with_spaced_states(model, 30, -2, random);
    if (model.layout().dwell() != nullptr) model.parameters().emission.row(2) << 2, 5, 11;
    for (int state = 0; state < 3; ++state) model.parameters().emission(0, state) += 1e7;
    const Problem problem{model, simulate(model, warm_tracks({9000, 50, 700}, random), 1).tracks};
    REQUIRE(detail::Scouts::use_floats(problem));
    std::vector<Evaluation> sets(2 * pack_width, evaluation_at(problem));
    std::vector<detail::Request> requests;
    for (Evaluation& set : sets) {
      for (double& coordinate : set.point) coordinate += 0.1 * random.normal();
      requests.push_back({&set});
    }
    const Index first = problem.coordinates.range(problem.coordinates.transition_block(0, 0)).first;
    sets[1].point[first] = 150;       // whose exponential is beyond a float
    sets.back().point[first] = -200;  // and here the data needs a move that a float cannot hold
    detail::Scouts scouts{problem};
    scouts.run(requests);
    for (const Evaluation& set : sets) {
      Evaluation exact = set;
      Pass{problem}.run(exact);
      CHECK_THAT(set.value, near(exact.value, 0.01));
      CHECK_THAT(scouts.exact_value(set), close_to(exact.value, 1e-12));
      CHECK((set.gradient - exact.gradient).norm() < 0.01 + 1e-4 * exact.gradient.norm());
    }
  }
}

TEST_CASE("the online filter goes between plain numbers and logs without a trace", "[stretches]") {
  Random random{4};
  Model model = with_spaced_states(Hmm{2, Normal{"y"}, Logistic{"heat"}}, 3, -2, random);
  model.forbid(1, 0);
  Tracks tracks = warm_tracks({900}, random);
  Numbers y(900);  // the first state fades below 1e-308, and then turns out to have been right
  for (int row = 0; row < 900; ++row) y[row] = row >= 100 && row < 350 ? 3 : -1;
  tracks.set({"y", y});
  const Matrix expected = filtered_probabilities(model, tracks);
  Filter filter{model};
  double worst = 0;
  for (Index row = 0; row < 900; ++row) {
    const Vector& found = filter.push({y[row], tracks.table().numbers("heat")[row]});
    worst = std::max(worst, std::abs(found[0] - expected(row, 0)));
  }
  CHECK(expected(349, 0) < 1e-308);
  CHECK(expected(899, 0) > 0.9);
  CHECK(worst < 1e-9);
  CHECK_THAT(filter.log_likelihood(), close_to(log_likelihood(model, tracks), 1e-12));
}
