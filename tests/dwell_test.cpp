// Hidden semi-Markov models.

#include "support/conformance.hpp"
#include "support/layouts.hpp"
#include "support/recovery.hpp"

#include <boost/math/distributions/negative_binomial.hpp>

using namespace pugmark;

namespace {

Model bouts_model(const Initial& initial = {}) {
  Model model = Hmm{3, Normal{"y"}, Homogeneous{}, initial};
  model.set_dwell(NegativeBinomial{"dwell"});
  model.set("y", "mean", {0, 2, 5});
  model.set("y", "sd", {1, 0.7, 1.5});
  model.set("dwell", "mean", {6, 1.5, 3});
  model.set("dwell", "size", {5, 0.8, 2});
  model.set_transition_matrix({{0, 0.7, 0.3}, {0.4, 0, 0.6}, {0.8, 0.2, 0}});
  return model;
}

/// Of a path and its rows, bout by bout. The first bout has run for an unknown time, and the last
/// may go on.
double log_joint(const Model& model, const Vector& initial, const Numbers& y,
                 const std::vector<int>& path) {
  const Tracks rows{Table{{"y", Numbers(y.begin(), y.begin() + std::ssize(path))}}};
  double total = std::log(initial[path[0]]);
  const std::vector<Bout> all = bouts(path, rows);
  for (const Bout& bout : all) {
    const double mean = model.get("dwell", "mean")[bout.state];
    const double size = model.get("dwell", "size")[bout.state];
    const boost::math::negative_binomial extra{size, size / (size + mean)};
    const auto at_least = [&](Index length) {
      return length < 2 ? 1 : cdf(complement(extra, length - 2));
    };
    const bool first = &bout == all.data();
    const bool last = &bout == &all.back();
    double chance = first || last ? at_least(bout.length) : pdf(extra, bout.length - 1);
    if (first && last) {
      chance = 1 + mean;
      for (Index length = 1; length < bout.length; ++length) chance -= at_least(length);
    }
    total += std::log(first ? chance / (1 + mean) : chance);
    if (!last) total += std::log(model.transition_matrix()(bout.state, (&bout + 1)->state));
  }
  for (std::size_t t = 0; t < path.size(); ++t)
    total += model.streams()[0]->log_density(y[t], model.values(0, path[t]));
  return total;
}

struct Paths {
  double total = 0;
  double best = -infinity;
  Matrix smoothed;

  Paths(const Model& model, const Vector& initial, const Numbers& y, int rows)
      : smoothed(Matrix::Zero(rows, 3)) {
    for (int code = 0; code < std::pow(3, rows); ++code) {
      std::vector<int> path;
      for (int rest = code; std::ssize(path) < rows; rest /= 3) path.push_back(rest % 3);
      const double joint = log_joint(model, initial, y, path);
      best = std::max(best, joint);
      total += std::exp(joint);
      for (int t = 0; t < rows; ++t) smoothed(t, path[t]) += std::exp(joint);
    }
    smoothed /= total;
  }
};

}  // namespace

TEST_CASE("a semi-Markov model matches the enumeration of its bouts", "[dwell]") {
  const Numbers y{0.3, 1.2, 2.1, 3.4, 0.9, 4.2, 1.5};
  const Tracks tracks{Table{{"y", y}}};
  for (const Initial& kind : {Initial{}, Initial{StationaryInitial{}}}) {
    const Model model = bouts_model(kind);
    Vector initial = model.parameters().initial;
    if (kind.kind == Initial::Kind::stationary) {
      initial = detail::stationary_distribution(model.transition_matrix())
                    .cwiseProduct(Vector{{7, 2.5, 4}});
      initial /= initial.sum();
    }
    const Paths all{model, initial, y, 7};
    CHECK_THAT(log_likelihood(model, tracks), close_to(std::log(all.total)));
    CHECK((smoothed_probabilities(model, tracks) - all.smoothed).norm() < 1e-10);
    CHECK(
        (filtered_probabilities(model, tracks).row(4) - Paths{model, initial, y, 5}.smoothed.row(4))
            .norm() < 1e-10);
    CHECK_THAT(log_joint(model, initial, y, viterbi(model, tracks)), close_to(all.best));

    Matrix drawn = Matrix::Zero(7, 3);
    const Problem problem{model, tracks};
    Random random{1};
    for (int draw = 0; draw < 4000; ++draw) {
      for (Index t = 0; const int state : sample_path(problem, tracks, random))
        drawn(t++, state) += 1.0 / 4000;
    }
    CHECK((drawn - all.smoothed).cwiseAbs().maxCoeff() < 0.03);
  }
}

TEST_CASE("with geometric dwell times it is the ordinary model", "[dwell]") {
  Model ordinary = Hmm{3, Normal{"y"}};
  Model semi = bouts_model();
  ordinary.parameters().emission = semi.parameters().emission.topRows(2);
  ordinary.set_transition_matrix({{0.9, 0.07, 0.03}, {0.2, 0.5, 0.3}, {0.016, 0.004, 0.98}});
  semi.set("dwell", "mean", {9, 1, 49});
  semi.set("dwell", "size", {1});
  Tracks tracks = simulate(ordinary, hourly_tracks({3000, 1, 700}), 1).tracks;
  CHECK(Problem{semi, tracks}.phases.ages == 8);
  for (const bool outlier : {false, true}) {
    Numbers y = tracks.table().numbers("y");
    if (outlier) std::fill_n(y.begin() + 50, 3, -1e4);
    tracks.set({"y", y});
    CHECK_THAT(log_likelihood(semi, tracks), close_to(log_likelihood(ordinary, tracks)));
    CHECK(viterbi(semi, tracks) == viterbi(ordinary, tracks));
    CHECK((smoothed_probabilities(semi, tracks) - smoothed_probabilities(ordinary, tracks)).norm() <
          1e-8);
    CHECK(
        (predicted_probabilities(semi, tracks) - predicted_probabilities(ordinary, tracks)).norm() <
        1e-8);
  }
}

TEST_CASE("the gradient holds with covariates, groups, a stationary start and in logs", "[dwell]") {
  for (const Initial& initial : {Initial{}, Initial{StationaryInitial{}}}) {
    Model model = Hmm{3, Normal{"y"}, Logistic{"heat"}, initial};
    model.set_dwell(NegativeBinomial{"dwell"});
    model.parameters().emission = bouts_model().parameters().emission;
    model.set_logits(0, 2, {0.5, 1});
    model.set_groups(2);
    model.set_logits(1, 2, {-1, 0.3}, 1);
    Tracks tracks = simulate(model, covariate_tracks({300, 20, 1}), 1).tracks;
    conformance::gradient_matches_differences(model, tracks);
  }
  Model strict = bouts_model();
  strict.set_initial({1, 0, 0});
  strict.set_logits(0, 2, {-800});
  strict.set_logits(1, 2, {-800});
  conformance::gradient_matches_differences(
      strict, Tracks{Table{{"y", {0, 1, 60, 2, 0, 0, 1, 0, 0, 0, 1}}}});
}

TEST_CASE("the range grows until the tail no longer matters", "[dwell]") {
  Model model = Hmm{2, Normal{"y"}};
  model.set_dwell(Poisson{"dwell"});
  model.parameters().emission << 0, 2, 1, 1, 120, 4;
  const Simulation simulated = simulate(model, hourly_tracks({12000}), 1);
  const Tracks& tracks = simulated.tracks;
  Numbers lengths;
  for (const Bout& bout : bouts(simulated.states, tracks)) {
    if (bout.state == 0 && !bout.censored) lengths.push_back(static_cast<double>(bout.length));
  }
  CHECK_THAT(band_of(lengths).mean, near(121, 4.5));
  CHECK_THAT(band_of(lengths).sd, near(11, 3));

  const Problem wide{model, tracks, {.ages = 800}};
  CHECK_THAT(log_likelihood(model, tracks), near(Likelihood{wide}(wide.point()), 1e-5));
  // So long a history is worked out again block by block.
  CHECK((detail::expectations(wide, wide.point(), {.weights = true}).weights -
         smoothed_probabilities(model, tracks))
            .cwiseAbs()
            .maxCoeff() < 1e-5);
  check_recovery(model, tracks);
  model.set("dwell", "lambda", {5000});
  CHECK_THROWS_WITH(log_likelihood(model, tracks), mentions("more than 4096 rows"));
}

TEST_CASE("dwell times are recovered, and selection prefers them", "[dwell]") {
  Model truth = bouts_model();
  truth.set("y", "mean", {0, 3, 7});
  const Tracks tracks = simulate(truth, hourly_tracks({2000, 1000}), 2).tracks;
  CHECK(check_recovery(truth, tracks).free_parameters == 6 + 6 + 3 + 2);
  CHECK(normality(pseudo_residuals(truth, tracks)[0].overall) < 1);
  const Selection selection = select({.states = {3},
                                      .emissions = {truth.streams()},
                                      .dwells = {{}, streams_of(NegativeBinomial{"dwell"})}},
                                     tracks);
  CHECK(!selection.best()->model.transition().is_markov());
}

TEST_CASE("a bout far in the tail has its exact likelihood, and a search finds the best peak",
          "[dwell]") {
  // The states are so far apart that only the true path counts.
  const std::vector<int> lengths{4, 6, 5, 7, 90, 4, 3, 6, 5, 5};
  Model model = Hmm{2, Normal{"y"}};
  model.set_dwell(Poisson{"dwell"});
  model.parameters().emission << 0, 60, 1, 1, 4, 5;
  Numbers y;
  double exact = std::log(0.5);
  for (std::size_t k = 0; k < lengths.size(); ++k) {
    y.insert(y.end(), lengths[k], k % 2 == 0 ? 0 : 60);
    const double mean = k % 2 == 0 ? 4 : 5;
    const double at_least = boost::math::gamma_p(lengths[k] - 1, mean);
    exact += k == 0 ? std::log(at_least / (1 + mean))
                    : (k + 1 == lengths.size()
                           ? std::log(at_least)
                           : (lengths[k] - 1) * std::log(mean) - mean - log_gamma(lengths[k]));
    exact -= lengths[k] * std::log(2 * pi) / 2;
  }
  const Tracks tracks{Table{{"y", y}}};
  CHECK_THAT(log_likelihood(model, tracks), near(exact, 1e-6));
  const Problem short_range{model, tracks, {.ages = detail::ages_needed(model, tracks.longest())}};
  CHECK(Likelihood{short_range}(short_range.point()) > exact + 10);
  Filter filter{model};
  for (const double value : y) filter.push({value});
  CHECK_THAT(filter.log_likelihood(), near(exact, 1e-6));

  // Geometric bouts of about 60 rows, which no Poisson describes.
  Model truth = Hmm{2, Normal{"y"}};
  truth.parameters().emission << 0, 3, 1, 1;
  truth.set_transition_matrix({{0.985, 0.015}, {0.02, 0.98}});
  const Tracks long_bouts = simulate(truth, hourly_tracks({900}), 3).tracks;
  model.forget_values();
  const auto fitted = fit(model, long_bouts);
  const Problem whole{fitted.model, long_bouts, {.ages = 904}};
  CHECK_THAT(fitted.log_likelihood, near(Likelihood{whole}(whole.point()), 1e-5));
  for (const double first : {15, 40, 100}) {
    for (const double second : {15, 40, 100}) {
      Model start = fitted.model;
      start.set("dwell", "lambda", {first, second});
      CHECK(fit_direct(start, long_bouts).log_likelihood < fitted.log_likelihood + 0.1);
    }
  }
}
