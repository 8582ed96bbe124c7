// The conformance suite, on every transition policy and initial distribution.

#include "support/conformance.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

/// A policy, and its terms worked out by hand from the hour and the temperature.
struct Case {
  Transition transition;
  std::function<Vector(double hour, double heat)> terms;
};

Vector blocks(double hour) {
  return Vector::Unit(3, hour >= 21 || hour < 7 ? 0 : 1 + static_cast<int>(hour >= 17));
}

std::vector<Case> cases() {
  const Block block{"hour", {{21, 6}, {7, 16}, Hours{17, 18} | Hours{19, 20}}};
  const double day = 2 * pi / 24;
  std::vector<Case> all{
      {Transition{Homogeneous{}}, [](double, double) { return Vector{{1}}; }},
      {Transition{block}, [](double h, double) { return blocks(h); }},
      {Transition{Hourly{"hour"}},
       [](double h, double) { return Vector::Unit(24, static_cast<int>(h)); }},
      {Transition{Quadratic{"hour"}},
       [](double h, double) { return Vector{{1, h / 24, h * h / 576}}; }},
      {Transition{Sinusoidal{"hour", 12, 2}},
       [=](double h, double) {
         return Vector{{1, std::cos(2 * day * h), std::sin(2 * day * h), std::cos(4 * day * h),
                        std::sin(4 * day * h)}};
       }},
      {Transition{Logistic{"heat", "hour"}}, [](double h, double t) { return Vector{{1, t, h}}; }},
      {Transition{Terms{Sinusoidal{"hour"}, Logistic{"heat"}}},
       [=](double h, double t) { return Vector{{1, std::cos(day * h), std::sin(day * h), t}}; }},
      {Transition{Terms{Logistic{"heat"}, block, Block{"hour", {{0, 11}, {12, 23}}}}},
       [](double h, double t) {
         return Vector{{blocks(h)[0], blocks(h)[1], blocks(h)[2], t, h >= 12 ? 1.0 : 0.0}};
       }}};
  for (const Case& plain : std::vector{all})
    all.push_back({Transition{Memoryless{plain.transition}}, plain.terms});
  return all;
}

/// Three-hourly rows, of tracks that start at different hours.
Tracks random_tracks(const std::vector<Index>& lengths, Random& random) {
  Tracks tracks = hourly_tracks(lengths);
  Numbers hour;
  Numbers heat;
  Numbers y;
  for (Index row = 0; row < tracks.rows(); ++row) {
    hour.push_back(static_cast<double>((3 * row + 16) % 24));
    heat.push_back(random.normal());
    y.push_back(random.uniform() < 0.2 ? missing : 2 * random.normal());
  }
  for (const Column& column : {Column{"hour", hour}, Column{"heat", heat}, Column{"y", y}})
    tracks.set(column);
  return tracks;
}

Model random_model(int count, const Transition& transition, const Initial& initial,
                   Random& random) {
  Model model = Hmm{count, Normal{"y"}, transition, initial};
  for (int state = 0; state < count; ++state)
    model.parameters().emission.col(state) << 2 * random.normal(), random.uniform(0.5, 2);
  for (int from = 0; from < model.parameters().origins(); ++from) {
    for (int to = 0; to < count; ++to) {
      std::vector<double> logits;
      for (const auto& term : transition.terms())
        logits.push_back(from == to ? 0 : random.normal() * (term == "hour" ? 0.05 : 1));
      model.set_logits(from, to, logits);
    }
  }
  return model;
}

/// Finds a stationary start by running the chain for many days up to the row.
oracle::Hmm plain_form(const Case& given, const Model& model, const Tracks& tracks) {
  const Numbers& hour = tracks.table().numbers("hour");
  const Numbers& heat = tracks.table().numbers("heat");
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.transition = [&](Index row, int from, int to) {
    return oracle::log_transition(model, given.terms(hour[row], heat[row]), from, to);
  };
  if (model.initial_kind() != Initial::Kind::stationary) return plain;
  Matrix starts(model.states(), tracks.rows());
  for (const auto& track : tracks.tracks()) {
    const Index row = track.span.first;
    Matrix product = Matrix::Identity(model.states(), model.states());
    for (int step = 1; step <= 8; ++step) {
      const double time =
          model.transition().cycle() ? std::fmod(hour[row] + 3 * step, 24) : hour[row];
      const Matrix matrix =
          Matrix::NullaryExpr(model.states(), model.states(), [&](Index from, Index to) {
            return std::exp(oracle::log_transition(model, given.terms(time, heat[row]), from, to));
          });
      product = product.lazyProduct(matrix).eval();
    }
    for (int doubling = 0; doubling < 12; ++doubling) product = product.lazyProduct(product).eval();
    starts.col(row) = product.row(0).transpose() / product.row(0).sum();
  }
  plain.initial = [starts](Index row, int state) { return std::log(starts.col(row)[state]); };
  return plain;
}

}  // namespace

TEST_CASE("every policy matches enumeration and finite differences", "[transition]") {
  Random random{1};
  for (const Case& given : cases()) {
    for (const Initial& initial :
         {Initial{}, Initial{FixedInitial{{0, 0.3, 0.7}}}, Initial{StationaryInitial{}}}) {
      CAPTURE(given.transition.formula(), initial.kind);
      const Tracks tracks = random_tracks({5, 1, 4, 2}, random);
      const Model model = random_model(3, given.transition, initial, random);
      conformance::matches_enumeration(model, tracks, plain_form(given, model, tracks));
      conformance::gradient_matches_differences(model, tracks);
    }
  }
}

TEST_CASE("long tracks match a plain recursion, by class and row by row", "[transition]") {
  Random random{2};
  const Tracks tracks = random_tracks({1301, 3, 700, 255}, random);
  for (const Case& given : cases()) {
    CAPTURE(given.transition.formula());
    const Model model = random_model(2, given.transition, Initial{StationaryInitial{}}, random);
    CHECK(Problem{model, tracks}.design.per_row ==
          (given.transition.formula().find("heat") != std::string::npos));
    CHECK_THAT(log_likelihood(model, tracks),
               close_to(oracle::log_likelihood(plain_form(given, model, tracks), tracks)));
    conformance::gradient_matches_differences(model, tracks);
  }
}

TEST_CASE("every state count gives the same answers, unrolled or not", "[transition]") {
  Random random{3};
  const Case given = cases()[3];
  for (const int count : {1, 2, 4, 5, 6, 7, 8, 9, 11}) {
    CAPTURE(count);
    const Tracks tracks = random_tracks({3, 2}, random);
    const Model model = random_model(count, given.transition, Initial{}, random);
    conformance::matches_enumeration(model, tracks, plain_form(given, model, tracks));
    conformance::gradient_matches_differences(model, random_tracks({70}, random));
  }
  const Tracks tracks = random_tracks({500}, random);
  const Model at_run_time = random_model(3, given.transition, Initial{}, random);
  Hmm compiled{states<3>, Normal{"y"}, Quadratic{"hour"}};
  compiled.parameters() = at_run_time.parameters();
  CHECK_THAT(log_likelihood(compiled, tracks), close_to(log_likelihood(at_run_time, tracks)));
}

TEST_CASE("simulated transitions follow the covariates of the row they lead into", "[transition]") {
  Hmm model{2, Normal{"y"}, Block{"hour", {{5, 5}, {6, 4}}}, FixedInitial{{1, 0}}};
  model.parameters().emission.setOnes();
  model.set_logits(0, 1, {0, -infinity});
  model.set_logits(1, 0, {0, 50});
  const Tracks layout = hourly_tracks({24 * 2000});
  const std::vector<int> path = simulate(model, layout, 7).states;
  std::array<int, 24> visits{};
  for (std::size_t row = 0; row < path.size(); ++row) visits[row % 24] += path[row];
  CHECK_THAT(visits[5], near(1000, 90));
  CHECK(std::ranges::count(visits, 0) == 23);
  CHECK(simulate(model, layout, 7).states == path);
  CHECK(simulate(model, layout, 8).states != path);
}

TEST_CASE("rows five hours apart take five days to come round", "[transition]") {
  const Matrix cycle = detail::cycle_ending_at(Transition{Sinusoidal{"hour"}}, Vector{{22}}, 5);
  REQUIRE(cycle.cols() == 24);
  CHECK_THAT(cycle(0, 0), near(3, 1e-12));
  CHECK_THAT(cycle(0, 22), near(17, 1e-12));
  CHECK(cycle(0, 23) == 22);
}
