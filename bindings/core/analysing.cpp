// Intervals, curves, checks and tests.

#include "calls.hpp"
#include "inputs.hpp"

#include <pugmark/report/curves.hpp>
#include <pugmark/study/checks.hpp>
#include <pugmark/study/comparisons.hpp>

namespace core {

namespace {

Table test_table(const LikelihoodRatio& test) {
  return {{"statistic", {test.statistic}},
          {"degrees_of_freedom", {test.degrees_of_freedom}},
          {"p_value", {test.p_value}}};
}

}  // namespace

void intervals(Call& call) {
  const study::Fit fit = fit_in(call);
  const double level = call.get("level", UncertaintyOptions{}.level);
  const auto smooths = call.get<bool>("smooths");
  const auto with_covariance = call.get<bool>("covariance");
  const study::Data data = Source{call}.replay(fit);
  const Uncertainty uncertainty = study::uncertainty(fit, data, level, call.begin());
  call.send("table", study::parameter_table(uncertainty.parameters(smooths)));
  if (!with_covariance) return;
  const Matrix covariance = uncertainty.covariance();
  call.send("covariance",
            {{"entry", Numbers(covariance.data(), covariance.data() + covariance.size())}});
}

void curves(Call& call) {
  const study::Fit fit = fit_in(call);
  const double level = call.get("level", UncertaintyOptions{}.level);
  std::map<std::string, Numbers> at;
  for (Index k = 0; call.table("at") != nullptr && k < call.table("at")->column_count; ++k) {
    const Table one{column_of(call.table("at")->columns[k])};
    at[one.columns()[0].name] = one.numbers(one.columns()[0].name);
  }
  const study::Data data = Source{call}.replay(fit);
  const study::Assessment assessment{fit, data, true, call.begin()};
  for (const auto& [name, tidy] : pugmark::report::curves(assessment, at, level, call.begin()))
    call.send(name, tidy.table);
}

void residuals(Call& call) {
  const study::Fit fit = fit_in(call);
  study::ResidualOptions options;
  call.read("within_state", options.within_state);
  call.read("seed", options.seed);
  call.read("force", options.force);
  const study::Data data = Source{call}.replay(fit);
  call.send("table", study::residuals(fit, data, options, call.begin()).table);
}

void check(Call& call) {
  const study::Fit fit = fit_in(call);
  const auto stream = call.get("stream", fit.model.layout().columns().front());
  const auto force = call.get<bool>("force");
  study::PredictiveOptions options;
  call.read("log", options.log);
  call.read("max_lag", options.max_lag);
  options.replicates = replicates_in(call, options.replicates.count);
  const study::Data data = Source{call}.replay(fit);
  const study::Assessment assessment{fit, data, force, call.begin()};
  const auto [points, whole] = study::predictive_check(assessment, stream, options, call.begin());
  call.send("points", points);
  call.send("curves", whole);
}

void bootstrap(Call& call) {
  const study::Fit fit = fit_in(call);
  const Replicates replicates = replicates_in(call, Replicates{}.count);
  const study::Data data = Source{call}.replay(fit);
  call.send("table", study::bootstrap(fit, data, replicates, call.begin()).table);
}

void percentiles(Call& call) {
  const study::Fit fit = fit_in(call);
  const double level = call.get("level", UncertaintyOptions{}.level);
  call.begin();
  const pugmark_table* draws = call.table("draws");
  if (draws == nullptr) throw InputError("the bootstrap's draws are lacking; give them");
  call.send("table", study::bootstrap_intervals(fit, table_of(*draws), level));
}

void compare(Call& call) {
  const study::Fit larger = fit_in(call);
  const study::Fit smaller = fit_in(call, "smaller");
  std::optional<Replicates> replicates = replicates_in(call, 0);
  if (replicates->count == 0) replicates.reset();
  const study::Data data = Source{call}.replay(larger);
  call.send("table", test_table(study::compare(smaller, larger, data, replicates, call.begin())));
}

void separately(Call& call) {
  const study::Fit fit = fit_in(call);
  const auto by = call.get<std::string>("by");
  const Source source{call};
  const io::Sheet sheet = source.sheet(fit.data.recipe);
  const study::Data data = source.replay(fit, sheet);
  const SeparateFits fits = study::fit_separately(fit, sheet, data, by, call.begin());
  Table each{{"label", fits.labels}};
  study::detail::add_column(each, "log_likelihood", fits.separate, &FitSummary::log_likelihood);
  study::detail::add_column(each, "free_parameters", fits.separate, &FitSummary::free_parameters);
  study::detail::add_column(each, "status", fits.separate,
                            [](const FitSummary& one) { return to_text(one.status); });
  call.send("test", test_table(fits.test));
  call.send("fits", each);
}

}  // namespace core
