// pugmark's side of the comparison: prints its data, models, results and times as JSON.

#include "../work.hpp"
#include "panther/data.hpp"

#include <nlohmann/json.hpp>

#include <iostream>

using namespace pugmark;
using Json = nlohmann::json;

namespace {

constexpr int runs = 201;

Numbers flat(const Matrix& matrix) { return {matrix.data(), matrix.data() + matrix.size()}; }

Json describe(const Model& model) {
  return {{"emission", flat(model.parameters().emission)},
          {"logits", flat(model.parameters().logits[0])},
          {"initial", flat(model.parameters().initial)}};
}

/// hmmlearn takes no missing values and has no log-normal, so both get the observed log steps.
Tracks complete_rows(const Tracks& panther) {
  RowList rows;
  const Numbers& steps = panther.table().numbers("step");
  for (std::int32_t row = 0; row < panther.rows(); ++row) {
    if (!is_missing(steps[row])) rows.push_back(row);
  }
  Table table = panther.table().take(rows);
  Numbers logs = table.numbers("step");
  for (double& step : logs) step = std::log(step);
  table.set({"log_step", logs});
  return Tracks{table};
}

Json time_passes(int count, const Tracks& tracks) {
  const Normal y{"log_step"};
  const Model model = fit_em(Hmm{count, y}, tracks, {.max_iterations = 10}).model;
  const Problem problem{model, tracks};
  const Vector point = problem.point();
  Likelihood likelihood{problem};
  Viterbi decoder{problem};
  std::vector<int> path(tracks.rows());
  Json seconds{
      {"likelihood", bench::median_seconds(runs, [&] { likelihood(point); })},
      {"viterbi", bench::median_seconds(runs, [&] { decoder(point, path); })},
      {"likelihood_unprepared",
       bench::median_seconds(runs, [&] { log_likelihood(model, tracks); })},
      {"viterbi_unprepared", bench::median_seconds(runs, [&] { viterbi(model, tracks); })}};
  bench::EmIteration em{problem};
  bench::Gradient gradient{problem};
  bench::Scouting scouting{problem};
  Filter filter{model};
  seconds["em"] = bench::median_seconds(runs, [&] { em(); });
  seconds["gradient"] = bench::median_seconds(runs, [&] { gradient(); });
  seconds["scouting"] = bench::median_seconds(runs, [&] { scouting(); }) / scouting.sets();
  seconds["filter"] = bench::median_seconds(21, [&] {
    for (const double value : tracks.table().numbers("log_step")) filter.push({value});
  });
  return {{"states", count},
          {"model", describe(model)},
          {"log_likelihood", likelihood(point)},
          {"scouted", scouting.value()},
          {"after_em", likelihood(em.point())},
          {"path", path},
          {"seconds", seconds}};
}

Json time_fits(const Tracks& tracks) {
  const Hmm blank{3, LogNormal{"step"}, Sinusoidal{"hour"}};
  const auto fitted = fit_direct(blank, tracks);
  return {{"start", describe(fit_em(blank, tracks, {.max_iterations = 0}).model)},
          {"fitted", describe(fitted.model)},
          {"log_likelihood", fitted.log_likelihood},
          {"seconds", bench::median_seconds(21, [&] { fit_direct(blank, tracks); })},

          {"step", tracks.table().numbers("step")},
          {"hour", tracks.table().numbers("hour")}};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: bench_peers panther.csv");
  const Tracks panther = panther::read_animal(argv[1], "1");
  const Tracks complete = complete_rows(panther);
  std::cout << Json{{"log_step", complete.table().numbers("log_step")},
                    {"passes", {time_passes(3, complete), time_passes(5, complete)}},
                    {"fit", time_fits(panther)}};
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
