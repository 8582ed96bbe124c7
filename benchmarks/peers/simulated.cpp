// pugmark's side of simulated.R: writes simulated data, and its own results and times, to a folder.

#include "../work.hpp"
#include "folder.hpp"

#include <iostream>

using namespace pugmark;

namespace {

using bench::Folder;

void effects(const Folder& folder) {
  Model model = Hmm{2, Joint{Normal{"y"}, Poisson{"count"}}};
  model.add_effect("y", "mean", Logistic{"heat", "depth"});
  model.add_effect("count", "lambda", Logistic{"heat"});
  Model truth = model;
  truth.parameters().emission << 0, 3, 1, 1.5, 0.5, -0.3, 0, 1, 1, 6, 0.4, -0.2;
  truth.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  const Tracks tracks = simulate(truth, bench::layout({3000}), 1).tracks;
  model.set_centres(0, {0, 0});
  model.set_centres(1, {0});
  Fitted<> fitted = fit(model, tracks);
  const double seconds = bench::median_seconds(9, [&] { fit_direct(model, tracks); });
  folder.table("effects", tracks);
  folder.numbers("effects_emission", fitted.model.parameters().emission);
  folder.numbers("effects_fit", Vector{{fitted.log_likelihood, seconds}});
}

void random_intercepts(const Folder& folder) {
  const Tracks layout = hourly_tracks(std::vector<Index>(30, 300));
  Model model = Hmm{2, Normal{"y"}, RandomIntercept{layout}, FixedInitial{{0.5, 0.5}}};
  model.add_effect("y", "mean", RandomIntercept{layout});
  Model truth = model;
  Random random{1};
  const auto draw = [&](double sd) {
    return sd * Matrix::NullaryExpr(30, 2, [&] { return random.normal(); }).eval();
  };
  truth.parameters().emission << Matrix{{0, 4}, {1, 1}}, draw(0.4);
  truth.parameters().logits[0].middleCols(1, 2) << Matrix{{-2, -1}}, draw(0.6);
  const Tracks tracks = simulate(truth, layout, 1).tracks;
  Fitted<> fitted = fit(model, tracks);
  const double seconds =
      bench::median_seconds(3, [&] { fit_direct(model, tracks, {.threads = 1}); });
  Numbers results{fitted.model.get("y", "mean")[0], fitted.model.get("y", "mean")[1],
                  fitted.model.logits(0, 1)[0], fitted.model.logits(1, 0)[0]};
  for (const FittedSmooth& smooth : fitted.smooths) results.push_back(smooth.sd());
  results.push_back(seconds);
  folder.table("random", tracks);
  folder.numbers("random_fit", detail::to_vector(results));
}

void write_point(const Folder& folder, const std::string& name, const Model& model) {
  Matrix emission = model.parameters().emission;
  for (const int row : {0, 1, 3}) emission.row(row) = emission.row(row).array().log();
  folder.numbers(name + "_emission", emission);
  folder.numbers(name + "_logits", bench::off_diagonal_logits(model));
}

void movement(const Folder& folder) {
  const Hmm model{states<3>, Joint{Gamma{"step"}, VonMises{"angle"}}, Logistic{"heat", "depth"},
                  FixedInitial{{1.0 / 3, 1.0 / 3, 1.0 / 3}}};
  Model truth = model;
  truth.parameters().emission << 20, 150, 900, 18, 90, 400, 3, 0.1, 0, 0.4, 1, 5;
  Random random{1};
  for (int k = 0; k < 9; ++k) {
    if (k % 4 != 0)
      truth.set_logits(k / 3, k % 3, {-2, 0.6 * random.normal(), 0.6 * random.normal()});
  }
  const Tracks tracks = simulate(truth, bench::layout({10000}), 1).tracks;
  const Model start = fit_em(model, tracks, {.max_iterations = 0}).model;
  const Problem problem{start, tracks};
  Pass pass = detail::climbing_pass(problem, 1);
  Evaluation at{problem.domain()};
  at.point = problem.point();
  const double gradient = bench::median_seconds(201, [&] { pass.run(at); });
  const double seconds =
      bench::median_seconds(21, [&] { fit_direct(start, tracks, {.threads = 1}); });
  folder.table("movement", tracks);
  write_point(folder, "start", start);
  folder.numbers("movement_fit",
                 Vector{{at.value, fit_direct(start, tracks).log_likelihood, gradient, seconds}});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: bench_simulated FOLDER");
  const Folder folder{argv[1]};
  effects(folder);
  random_intercepts(folder);
  movement(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
