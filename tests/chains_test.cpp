// Chain policies: the library's own, and some that are written outside it.

#include "support/allocations.hpp"
#include "support/conformance.hpp"
#include "support/layouts.hpp"

#include <pugmark/io/model_file.hpp>
#include <pugmark/io/summaries.hpp>

using namespace pugmark;

namespace {

/// The multinomial logit, written the short way.
struct OwnLogit {
  Transition terms;

  static constexpr std::string_view name = "own";
  static constexpr bool symmetric = true;

  template <class Number>
  static void row(int /*from*/, std::span<const Number> predictors, std::span<Number> next) {
    Number total = 0;
    for (const Number& predictor : predictors) total = total + exp(predictor);
    for (std::size_t to = 0; to < next.size(); ++to) next[to] = exp(predictors[to]) / total;
  }
};

/// Goes round the states in order, by a complementary log-log link.
struct Round {
  Logistic terms{"heat"};
  double flaw = 0;

  static constexpr std::string_view name = "round";

  static bool has_predictor(int from, int to, int count) { return to == (from + 1) % count; }

  template <class Number>
  void row(int from, std::span<const Number> predictors, std::span<Number> next) const {
    const std::size_t to = (from + 1) % next.size();
    next[from] = exp(-exp(predictors[to]));
    next[to] = 1 - next[from] + flaw;
  }
};

/// Never stays with certainty.
struct Restless {
  Homogeneous terms;

  static constexpr std::string_view name = "restless";

  template <class Number>
  static void row(int from, std::span<const Number> predictors, std::span<Number> next) {
    next[from] = 0.9 / (1 + exp(predictors[1 - from]));
    next[1 - from] = 1 - next[from];
  }
};

/// Its states go round against the order of their means.
template <class Chain>
Model going_round(const Chain& chain, const Initial& initial = {}) {
  Model model = Hmm{3, Normal{"y"}, chain, initial};
  model.set("y", "mean", {0, 6, 3});
  model.set("y", "sd", {1});
  for (int from = 0; from < 3; ++from)
    model.set_logits(from, (from + 1) % 3, {-1 - 0.4 * from, 0.5 - 0.5 * from});
  return model;
}

}  // namespace

TEST_CASE("a chain of one's own matches enumeration and finite differences", "[chains]") {
  const Model model = going_round(Round{});
  const Tracks tracks = simulate(model, covariate_tracks({5, 1, 6}), 1).tracks;
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.transition = [&](Index row, int from, int to) {
    const double rate =
        std::exp(-1 - 0.4 * from + (0.5 - 0.5 * from) * tracks.table().numbers("heat")[row]);
    return to == from ? -rate : (to == (from + 1) % 3 ? std::log(-std::expm1(-rate)) : -infinity);
  };
  conformance::matches_enumeration(model, tracks, plain);
  CHECK(Problem{model, tracks}.coordinates.free_parameters() == 6 + 6 + 2);

  const Tracks longer =
      simulate(model, covariate_tracks({2100, 301}), 1).tracks;  // a matrix per row
  for (const Tracks& some : {tracks, longer}) {
    conformance::gradient_matches_differences(model, some);
    conformance::gradient_matches_differences(
        going_round(Groups{2, Round{}}, Initial{StationaryInitial{}}), some);
  }

  Filter filter{model};
  const Numbers& y = tracks.table().numbers("y");
  const Numbers& heat = tracks.table().numbers("heat");
  const std::size_t before = allocated_bytes();
  for (int row = 0; row < 5; ++row) filter.push({y[row], heat[row]});
  CHECK(allocated_bytes() == before);
  CHECK_THAT(filter.log_likelihood(),
             close_to(oracle::log_likelihood(plain, tracks.rows(tracks.tracks()[0]))));
}

TEST_CASE("a search recovers such a chain, whose states keep their places", "[chains]") {
  const Model truth = going_round(Round{});
  const Tracks tracks = simulate(truth, covariate_tracks({2000, 2000}), 2).tracks;
  Model blank = truth;
  blank.forget_values();
  const Fitted<> fitted = fit(blank, tracks);
  REQUIRE(fitted.converged());
  CHECK(fitted.log_likelihood > log_likelihood(truth, tracks));
  CHECK_THAT(log_likelihood(fitted.model, tracks), close_to(fitted.log_likelihood, 1e-8));
  CHECK_THAT(fit_em(truth, tracks).log_likelihood, near(fitted.log_likelihood, 1e-2));

  const Fitted<> nearby = fit_direct(truth, tracks);
  const Vector expected = parameter_values(truth);
  int coefficients = 0;
  for (Index k = 0; const NamedParameter& one : Uncertainty{nearby.model, tracks}.parameters()) {
    const double error = one.value - expected[k++];
    if (one.part != NamedParameter::Part::transition) continue;
    CHECK_THAT(one.label(), mentions("round "));
    CHECK(std::abs(error) < 4 * one.standard_error);
    ++coefficients;
  }
  CHECK(coefficients == 6);

  const std::string text = io::json_text(io::to_json(fitted));
  CHECK(log_likelihood(io::parse_model(text, "", blank).model, tracks) ==
        log_likelihood(fitted.model, tracks));
  CHECK_THROWS_WITH(io::parse_model(text, ""), mentions("own policy"));
  CHECK_THROWS_WITH(io::parse_model(text, "", going_round(Logistic{"heat"})),
                    mentions("round(heat)"));
}

TEST_CASE("the logit written the short way is the built-in one", "[chains]") {
  const Transition terms{Logistic{"heat"}};
  Model built_in = going_round(Logit{terms});
  Model own = going_round(OwnLogit{terms});
  for (Model* model : {&built_in, &own}) model->forbid(0, 2);
  const Tracks tracks = simulate(built_in, covariate_tracks({1500}), 3).tracks;
  std::vector<Evaluation> results;
  for (const Model* model : {&built_in, &own}) {
    const Problem problem{*model, tracks};
    results.emplace_back(problem.domain()).point = problem.point();
    Pass{problem}.run(results.back());
  }
  CHECK_THAT(results[1].value, close_to(results[0].value));
  CHECK_THAT((results[1].gradient - results[0].gradient).norm(), near(0, 1e-8));
  for (std::size_t b = 0; b < results[0].information.size(); ++b)
    CHECK_THAT((results[1].information[b] - results[0].information[b]).norm(), near(0, 1e-7));
  CHECK_THAT(fit(own, tracks).bic(), near(fit(built_in, tracks).bic(), 1e-2));
}

TEST_CASE("a chain that cannot be right is refused", "[chains]") {
  CHECK_THROWS_WITH(going_round(Round{.flaw = 0.1}), mentions("sums to 1.1"));
  CHECK_THROWS_WITH(going_round(Round{}).set_logits(0, 2, {1, 0}), mentions("no predictor"));
  CHECK_THROWS_WITH(going_round(Round{}).set_dwell(Poisson{"dwell"}), mentions("need logit"));
  Model restless = Hmm{2, Normal{"y"}, Restless{}};
  CHECK_THROWS_WITH(restless.forbid(0, 1), mentions("cannot forbid"));
  CHECK_THROWS_WITH(restless.set_transition_matrix({{0.5, 0.5}, {0.5, 0.5}}),
                    mentions("set_logits"));
  const Transition grouped{Groups{2}};
  CHECK_THROWS_WITH(restless.add_effect("y", "mean", grouped), mentions("only terms"));
}

TEST_CASE("dwell times and groups are the same as policies and as calls", "[chains]") {
  Model composed = going_round(Groups{2, Dwell{Poisson{"dwell"}, Logistic{"heat"}}});
  Model called = going_round(Logistic{"heat"});
  called.set_dwell(Poisson{"dwell"});
  called.set_groups(2);
  for (Model* model : {&composed, &called}) {
    model->set("dwell", "lambda", {1, 4, 2});
    model->parameters().logits[1].setZero();
  }
  CHECK(io::to_json(composed) == io::to_json(called));
  const Tracks tracks = simulate(composed, covariate_tracks({50, 60}), 1).tracks;
  CHECK(log_likelihood(composed, tracks) == log_likelihood(called, tracks));
  const auto offered = Candidates{{3}, {called.streams()}, {called.transition()}}.models();
  CHECK(io::describe(offered.at(0)) == io::describe(composed));
}

TEST_CASE("a model keeps its policies, and gives their parameters by type", "[chains]") {
  Hmm model{states<2>, Joint{Rounded{Gamma{"step"}, 0.5}, Joint{VonMises{"angle"}}},
            Groups{3, Dwell{Poisson{"bout"}, Sinusoidal{"hour", 12}}}};
  CHECK(model.chain().inner.terms.period == 12);
  CHECK(model.family<1>().column == "angle");
  model.set<0, "mean">(30, 500);
  model.set<0, "sd">(20);
  model.set<2, "lambda">(2, 3);
  CHECK(model.get("step", "mean") == Vector{{30, 500}});
  CHECK(model.get<2, "lambda">() == std::array<double, 2>{2, 3});
  CHECK(model.values_of<0>(1) == Values<2>{500, 20});
  CHECK(Poisson::mean(model.values_of<2>(0)) == 2);
  CHECK_THROWS_WITH((model.set<0, "mean">(-1, 1)), mentions("positive"));

  Hmm any{3, Normal{"y"}};
  any.set<0, "mean">(1, 2, 3);
  CHECK(any.get<0, "mean">() == Vector{{1, 2, 3}});
}
