// The checks of a model against data: how often they cry wolf, and what they catch.

#include "support/catch.hpp"
#include "support/layouts.hpp"

using namespace pugmark;

namespace {

Model forager(double rhythm = 0) {
  Model model =
      Hmm{2, Joint{Gamma{"step"}, VonMises{"angle"}}, Sinusoidal{"hour"}, StationaryInitial{}};
  model.parameters().emission << 60, 700, 55, 450, 3, 0, 0.6, 1.7;
  model.set_logits(0, 1, {-2, rhythm, 0});
  model.set_logits(1, 0, {-1.5, -rhythm, 0});
  return model;
}

/// With `change(value, row)` for each value of a column.
template <class Change>
Tracks changed(Tracks tracks, const std::string& column, Change change) {
  Numbers values = tracks.table().numbers(column);
  for (Index row = 0; double& value : values) value = change(value, row++);
  tracks.set({column, std::move(values)});
  return tracks;
}

bool has(const std::vector<Misfit>& found, Misfit::Kind kind) {
  return std::ranges::any_of(
      found, [=](const Misfit& one) { return one.kind == kind && one.column == "step"; });
}

}  // namespace

TEST_CASE("on short tracks with gaps, 5% of the residual autocorrelations leave their band",
          "[checks]") {
  std::vector<Index> lengths(60, 10);
  lengths.push_back(200);
  const Numbers shares = replicate({.count = 100}, [&](std::uint64_t seed) {
    Tracks tracks = simulate(forager(), hourly_tracks(lengths), seed).tracks;
    tracks.erase("step", [](Index row) { return row % 5 == 0; });
    const Numbers residuals = pseudo_residuals(forager(), tracks)[0].overall;
    const Vector relative = autocorrelation(residuals, tracks, 48)
                                .cwiseQuotient(autocorrelation_limits(residuals, tracks, 48));
    return static_cast<double>((relative.tail(48).array().abs() > 1).count()) / 48;
  });
  CHECK_THAT(band_of(shares).mean, near(0.05, 0.012));
}

TEST_CASE("a true model is hardly ever flagged, and its p-values are uniform", "[checks]") {
  for (const auto& lengths : {std::vector<Index>{150}, std::vector<Index>(30, 20), {700, 500}}) {
    const auto results = bands_of(replicate({.count = 60}, [&](std::uint64_t seed) {
      const Tracks tracks = simulate(forager(1), hourly_tracks(lengths), seed).tracks;
      const PredictiveCheck check = predictive_check(forager(1), tracks, "step",
                                                     {.max_lag = 12,
                                                      .replicates = {.count = 40, .seed = seed},
                                                      .given_path = false,
                                                      .exact = false});
      return Vector{{find_misfits(forager(1), tracks, {"hour"}).empty() ? 0.0 : 1.0,
                     check.over_hours.p_value, check.over_lags.p_value}};
    }));
    CHECK(results[0].mean < 0.02);
    CHECK_THAT(results[1].mean, near(0.5, 0.12));
    CHECK_THAT(results[2].mean, near(0.5, 0.12));
  }
}

TEST_CASE("a missing cycle, a missing state and a wrong family are flagged", "[checks]") {
  const Tracks tracks = simulate(forager(1), hourly_tracks({1500, 1500}), 1).tracks;
  const auto misfits = [&](const Model& model) {
    return find_misfits(fit(model, tracks).model, tracks, {"hour"});
  };
  CHECK(misfits(Hmm{2, Gamma{"step"}, Sinusoidal{"hour"}}).empty());
  CHECK(has(misfits(Hmm{2, Gamma{"step"}}), Misfit::Kind::daily_cycle));
  CHECK(has(misfits(Hmm{2, Gamma{"step"}, Memoryless{Sinusoidal{"hour"}}}),
            Misfit::Kind::autocorrelation));
  CHECK(has(misfits(Hmm{1, Normal{"step"}}), Misfit::Kind::distribution));
}

TEST_CASE("a model is not applied to data in other units", "[checks]") {
  const Model model = forager();
  const Tracks tracks = simulate(model, hourly_tracks({200, 200, 200}), 1).tracks;
  const auto scaled = [&](double factor, Index from = 0) {
    return changed(tracks, "step",
                   [=](double step, Index row) { return row >= from ? step * factor : step; });
  };
  CHECK_THROWS_WITH(require_applicable(model, scaled(1000)),
                    mentions("too large") && mentions("metres where the model has kilometres"));
  CHECK_THROWS_WITH(require_applicable(model, scaled(0.001)),
                    mentions("too small") && mentions("kilometres where the model has metres"));
  CHECK_THROWS_WITH(require_applicable(model, scaled(1e-5)), mentions("degrees where"));
  CHECK_THROWS_AS(require_applicable(model, scaled(60)), Inapplicable);
  CHECK_THROWS_WITH(require_applicable(model, scaled(0.001, 400)), mentions("'step' of '3'"));

  // Other animals are not other units: faster, slower, always at rest, or with wild fixes.
  for (const double factor : {0.3, 1.0, 3.0})
    CHECK_NOTHROW(require_applicable(model, scaled(factor)));
  Model resting = model;
  resting.set_logits(0, 1, {-30, 0, 0});
  CHECK_NOTHROW(require_applicable(model, simulate(resting, tracks, 1).tracks));
  CHECK_NOTHROW(require_applicable(model, changed(tracks, "step", [](double step, Index row) {
                                     return row % 10 == 0 ? 1e7 : step;
                                   })));

  Model varied = model;
  varied.add_effect("step", "mean", RandomIntercept{"id", {"a", "b"}, 2});
  varied.parameters().emission_penalties.setConstant(2);
  CHECK_THROWS_WITH(require_applicable(varied, scaled(1000)), mentions("kilometres"));
}

TEST_CASE("nor to values or covariates from another origin", "[checks]") {
  Model model = Hmm{2, Joint{Normal{"y"}, Poisson{"count"}}, Logistic{"heat"}};
  model.parameters().emission << 10, 14, 1, 1, 1, 6;
  const Tracks tracks = simulate(model, covariate_tracks({300}), 1).tracks;
  const auto moved = [&](const char* column, double factor, double shift) {
    return changed(tracks, column, [=](double value, Index) { return factor * value + shift; });
  };
  CHECK_NOTHROW(require_applicable(model, tracks));
  CHECK_THROWS_WITH(require_applicable(model, moved("y", -1, 0)), mentions("cannot describe 'y'"));
  CHECK_THROWS_WITH(require_applicable(model, moved("y", 1.8, 32)), mentions("far outside"));
  CHECK_THROWS_WITH(require_applicable(model, moved("count", 60, 0)),
                    mentions("cannot describe 'count'"));
  const CovariateRanges ranges = covariate_ranges(model, tracks);
  CHECK_NOTHROW(require_familiar_covariates(ranges, moved("heat", 1, 4)));
  for (const auto& [factor, shift] : {std::pair{1.0, 273.0}, {1000.0, 0.0}, {0.001, 0.0}})
    CHECK_THROWS_WITH(require_familiar_covariates(ranges, moved("heat", factor, shift)),
                      mentions("covariate 'heat'"));
}
