// Chains in continuous time.

#include "support/allocations.hpp"
#include "support/conformance.hpp"
#include "support/layouts.hpp"
#include "support/recovery.hpp"

#include <pugmark/io/model_file.hpp>

#include <unsupported/Eigen/MatrixFunctions>

using namespace pugmark;

namespace {

/// Waits of a wide range around `usual`, some of them 0.
Tracks irregular_tracks(const std::vector<Index>& lengths, double usual = 1) {
  Tracks tracks = covariate_tracks(lengths);
  Random random{5};
  Numbers waits(tracks.rows());
  for (double& wait : waits)
    wait = random.below(20) == 0 ? 0 : usual * std::exp(1.5 * random.normal());
  tracks.set({"elapsed", std::move(waits)});
  return tracks;
}

double known_log_rate(int from, int to, double heat) {
  return -2.2 + 0.3 * to - 0.2 * from + 0.4 * (from - to) * heat;
}

/// Its rates are per `unit`.
Model heated_rates(const Initial& initial = {}, double unit = 1) {
  Model model = Hmm{3, Normal{"y"}, ContinuousTime{"elapsed", Logistic{"heat"}}, initial};
  model.set("y", "mean", {0, 3, 6});
  model.set("y", "sd", {1});
  for (int move = 0; move < 9; ++move) {
    const int from = move / 3;
    const int to = move % 3;
    if (from != to)
      model.set_logits(from, to, {known_log_rate(from, to, 0) - std::log(unit), 0.4 * (from - to)});
  }
  return model;
}

}  // namespace

TEST_CASE("a chain in continuous time matches enumeration and finite differences", "[continuous]") {
  const Model model = heated_rates();
  const Tracks tracks = simulate(model, irregular_tracks({5, 1, 6}), 1).tracks;
  const Numbers& heat = tracks.table().numbers("heat");
  const Numbers& waits = tracks.table().numbers("elapsed");
  std::vector<Eigen::Matrix3d> matrices;
  for (Index row = 0; row < tracks.rows(); ++row) {
    Eigen::Matrix3d generator = Eigen::Matrix3d::NullaryExpr([&](Index from, Index to) {
      return std::exp(known_log_rate(static_cast<int>(from), static_cast<int>(to), heat[row]));
    });
    generator.diagonal() -= generator.rowwise().sum().eval();
    matrices.emplace_back((waits[row] * generator).exp());  // Eigen's is by Pade's approximants
    CHECK_THAT((model.transition_matrix({heat[row], waits[row]}) - matrices.back()).norm(),
               near(0, 1e-13));
  }
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.transition = [&](Index row, int from, int to) { return std::log(matrices[row](from, to)); };
  conformance::matches_enumeration(model, tracks, plain);

  Model blocked = heated_rates(Initial{StationaryInitial{}});
  blocked.forbid(0, 2);
  Model grouped = model;
  grouped.set_groups(2);
  const Tracks longer = simulate(model, irregular_tracks({2100, 301}), 1).tracks;
  for (const Tracks& some : {tracks, longer}) {
    for (const Model& one : {model, blocked, grouped})
      conformance::gradient_matches_differences(one, some);
  }

  Filter filter{model};
  const std::size_t before = allocated_bytes();
  for (int row = 0; row < 5; ++row)
    filter.push({tracks.table().numbers("y")[row], heat[row], waits[row]});
  CHECK(allocated_bytes() == before);
  CHECK_THAT(filter.log_likelihood(),
             close_to(oracle::log_likelihood(plain, tracks.rows(tracks.tracks()[0]))));
  CHECK_THROWS_WITH(filter.push({0, 0, -1}), mentions("-1 is negative"));
}

TEST_CASE("two states have their closed form, at any wait", "[continuous]") {
  Model model = Hmm{2, Normal{"y"}, ContinuousTime{"elapsed"}};
  model.set_logits(0, 1, {std::log(0.3)});
  model.set_logits(1, 0, {std::log(2e-9)});
  for (const double wait : {1e-12, 1e-3, 0.8, 0.84, 17.0, 1e4}) {
    const double mixed = -std::expm1(-(0.3 + 2e-9) * wait) / (0.3 + 2e-9);
    const Matrix moves = model.transition_matrix({wait});
    CHECK_THAT(moves(0, 1) / (0.3 * mixed), near(1, 1e-12));
    CHECK_THAT(moves(1, 0) / (2e-9 * mixed), near(1, 1e-12));
  }
}

TEST_CASE("at equal waits it is the discrete chain", "[continuous]") {
  Model discrete = Hmm{2, Normal{"y"}};
  discrete.set("y", "mean", {0, 2});
  discrete.set("y", "sd", {1});
  discrete.set_transition_matrix({{0.9, 0.1}, {0.25, 0.75}});
  Tracks tracks = simulate(discrete, hourly_tracks({1500}), 1).tracks;
  tracks.set({"elapsed", Numbers(1500, 600)});
  const Fitted<> own = fit<Model>(Hmm{2, Normal{"y"}, ContinuousTime{"elapsed"}}, tracks);
  const Fitted<> usual = fit(discrete, tracks);
  CHECK_THAT(own.log_likelihood, near(usual.log_likelihood, 1e-5));
  CHECK_THAT((own.model.transition_matrix({600}) - usual.model.transition_matrix()).norm(),
             near(0, 1e-4));
  CHECK(viterbi(own.model, tracks) == viterbi(usual.model, tracks));
}

TEST_CASE("a search recovers the rates, whatever the unit of time", "[continuous]") {
  Numbers maxima;
  for (const double unit : {1.0, 86400.0, 1e-4}) {
    const Model truth = heated_rates({}, unit);
    const Tracks tracks = simulate(truth, irregular_tracks({1000, 1000}, unit), 2).tracks;
    const Fitted<> fitted = check_recovery(truth, tracks);
    maxima.push_back(fitted.log_likelihood);
    const Uncertainty uncertainty{fitted.model, tracks};
    const Matrix rates = truth.rates_at(truth.terms_at({uncertainty.typical_cycle().held[0], 1}));
    for (const CurvePoint& one : rates_and_stays(uncertainty)) {
      const double rate = rates(one.state, one.to);
      CHECK(std::abs(one.value - (rate < 0 ? -1 / rate : rate)) < 4 * one.standard_error);
    }
    const Model loaded = io::parse_model(io::json_text(io::to_json(fitted)), "").model;
    CHECK(log_likelihood(loaded, tracks) == log_likelihood(fitted.model, tracks));
    if (unit == 1)
      CHECK_THAT(fit_em(truth, tracks).log_likelihood, near(fitted.log_likelihood, 1e-2));
  }
  CHECK_THAT(maxima[1], near(maxima[0], 1e-3));
  CHECK_THAT(maxima[2], near(maxima[0], 1e-3));
}

TEST_CASE("a state can be split without changing the likelihood of rates", "[continuous]") {
  const Model model = heated_rates();
  const Tracks tracks = simulate(model, irregular_tracks({50}), 3).tracks;
  Model larger = Hmm{4, Normal{"y"}, model.transition()};
  larger.parameters() = detail::with_states(model, model.parameters(), {0, 1, 2, 1});
  CHECK_THAT(log_likelihood(larger, tracks), close_to(log_likelihood(model, tracks)));
  CHECK_THROWS_WITH(larger.set_dwell(Poisson{"dwell"}), mentions("logit"));
}
