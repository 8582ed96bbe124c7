// Numbers and tracks that break a careless recursion.

#include "support/allocations.hpp"
#include "support/conformance.hpp"

#include <pugmark/pugmark.hpp>

#include <boost/math/special_functions/bessel.hpp>

using namespace pugmark;

namespace {

Model two_normals() {
  Model model = Hmm{2, Normal{"y"}};
  model.set("y", "mean", {100, 200});
  model.set("y", "sd", {10, 20});
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  return model;
}

Tracks track_of(Numbers y) { return Tracks{Table{{"y", std::move(y)}}}; }

}  // namespace

TEST_CASE("outliers at which every density underflows", "[inference]") {
  const Model model = two_normals();
  for (const Numbers& y : {Numbers{100, 1e7, 110, 190}, Numbers{1e7, 1e7, -1e7, 1e7, 100, 1e7}}) {
    const Tracks tracks = track_of(y);
    const double expected = oracle::log_likelihood(oracle::homogeneous(model, tracks), tracks);
    REQUIRE(std::isfinite(expected));
    CHECK_THAT(log_likelihood(model, tracks), close_to(expected, 1e-14));
    CHECK(viterbi(model, tracks)[1] == 1);
    CHECK_THAT(smoothed_probabilities(model, tracks)(1, 1), near(1, 1e-12));
  }
}

TEST_CASE("a row that only a nearly impossible state explains", "[inference]") {
  for (const double logit : {-97.0, -400.0, -800.0, 800.0}) {
    CAPTURE(logit);
    Model model = two_normals();
    model.set_initial({1, 0});
    model.set_logits(0, 1, {logit});
    model.set_logits(1, 0, {logit});
    const Tracks tracks = track_of({100, 90, 700, 100, missing, 105, 650, 95, 100, 101});
    conformance::matches_enumeration(model, tracks, oracle::homogeneous(model, tracks));
    conformance::gradient_matches_differences(model, tracks);
  }
}

TEST_CASE("a state that fades below the range of a double and then returns", "[inference]") {
  Model model = two_normals();
  model.set_transition_matrix({{0.99, 0.01}, {0, 1}});
  Numbers y(100, 200.0);
  y.resize(1500, 100.0);
  const Tracks tracks = track_of(y);
  CHECK_THAT(log_likelihood(model, tracks),
             close_to(oracle::log_likelihood(oracle::homogeneous(model, tracks), tracks)));
  CHECK_THAT(smoothed_probabilities(model, tracks)(99, 0), near(1, 1e-9));
  CHECK(std::ranges::count(viterbi(model, tracks), 0) == 1500);
  conformance::gradient_matches_differences(model, tracks);
}

TEST_CASE("an impossible path stays impossible", "[inference]") {
  Model model = two_normals();
  model.set_initial({1, 0});
  model.set_logits(0, 1, {-infinity});
  const Tracks tracks = track_of({200, 1e4, 200});
  CHECK(smoothed_probabilities(model, tracks).col(1).maxCoeff() == 0);
  CHECK(viterbi(model, tracks) == std::vector{0, 0, 0});
  CHECK(model.transition_matrix()(0, 1) == 0);

  Hmm no_zeros{2, ZeroInflated{Exponential{"y"}}};
  no_zeros.set("y", "rate", {1, 2});
  no_zeros.set("y", "zero_mass", {0});
  CHECK(log_likelihood(no_zeros, track_of({1, 0, 2})) == -infinity);
  CHECK_THROWS_WITH(viterbi(no_zeros, track_of({1, 0, 2})), mentions("probability 0"));
}

TEST_CASE("interleaved tracks keep their rows and share nothing", "[inference]") {
  const Model model = two_normals();
  const Table table{{"id", std::vector<std::string>{"b", "a", "b", "c", "a", "b", "a", "c"}},
                    {"part", {1, 1, 1, 1, 2, 1, 2, 1}},
                    {"y", {140, 150, 135, missing, 130, 145, 138, missing}}};
  const Tracks tracks{table, {.id = "id", .track = "part"}};
  CHECK(tracks.individuals() == std::vector<std::string>{"b", "a", "c"});
  CHECK(tracks.order() == RowList{0, 2, 5, 1, 4, 6, 3, 7});
  REQUIRE(tracks.tracks().size() == 4);
  conformance::matches_enumeration(model, tracks, oracle::homogeneous(model, tracks));
  CHECK_THAT(log_likelihood(model, tracks.individual("c")), near(0, 1e-15));
}

TEST_CASE("a missing value drops out of its own stream only", "[inference]") {
  Hmm model{1, Joint{Exponential{"step"}, Joint{Poisson{"count"}, VonMises{"angle"}}}};
  model.parameters().emission << 2, 3, pi, 0.5;
  const Tracks tracks{Table{{"count", {missing, 0, missing}},
                            {"angle", {missing, missing, 3.141593}},
                            {"step", {1, missing, missing}}}};
  const double turn =
      0.5 - std::log(2 * pi * boost::math::cyl_bessel_i(0, 0.5, detail::MathPolicy{}));
  CHECK_THAT(log_likelihood(model, tracks), close_to(std::log(2) - 2 - 3 + turn));
}

TEST_CASE("a set's result does not depend on the sets beside it", "[inference]") {
  const Problem problem{two_normals(), track_of({100, 90, 700, 100, 150})};
  std::vector<Evaluation> sets(2, Evaluation{problem.domain()});
  sets[0].point = sets[1].point = problem.point();
  detail::Sweep<Pack> pass{problem, Lanes::many_sets(), detail::Information::exact};
  pass.run(sets[0]);
  const Evaluation alone = sets[0];
  problem.coordinates.part(sets[1].point, problem.coordinates.transition_block(0, 0))[0] = -800;
  pass.run(std::array{detail::Request{&sets[1]}, detail::Request{sets.data()}});
  CHECK(sets[0].value == alone.value);
  CHECK(sets[0].gradient == alone.gradient);
}

TEST_CASE("a pass allocates nothing, and its room does not grow with the rows", "[inference]") {
  Hmm model{3, Weibull{"y"}, Sinusoidal{"hour"}, StationaryInitial{}};
  model.parameters().emission.setOnes();
  std::vector<std::size_t> workspace;
  for (const Index rows : {3000, 100000, 400000}) {
    const Problem problem{model, simulate(model, hourly_tracks({rows, 5}), 1).tracks};
    REQUIRE(problem.weave() != nullptr);
    const std::size_t start = allocated_bytes();
    Likelihood likelihood{problem};
    workspace.push_back(allocated_bytes() - start);
    Pass one{problem};
    detail::Sweep<Pack> many{problem, Lanes::many_sets(), detail::Information::exact};
    Viterbi decoder{problem};
    Evaluation at{problem.domain()};
    at.point = problem.point();
    std::vector<int> path(problem.rows());
    const std::size_t before = allocated_bytes();
#ifdef EIGEN_RUNTIME_NO_MALLOC
    Eigen::internal::set_is_malloc_allowed(false);
#endif
    likelihood(at.point);
    one.run(at);
    many.run(at);
    decoder(at.point, path);
#ifdef EIGEN_RUNTIME_NO_MALLOC
    Eigen::internal::set_is_malloc_allowed(true);
#endif
    const std::size_t after = allocated_bytes();
    CHECK(after == before);
  }
  CHECK(workspace[2] < 3 * workspace[1] / 2);
}
