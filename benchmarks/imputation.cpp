// A seeded study of location error: simulated Argos fixes of an animal with two known states,
// fitted by interpolation, by imputation, and without the error.

#include "../tests/support/argos.hpp"

#include <pugmark/data/prepare.hpp>
#include <pugmark/io/text_table.hpp>
#include <pugmark/location/locate.hpp>
#include <pugmark/location/pooling.hpp>

#include <iostream>

using namespace pugmark;

namespace {

constexpr Index hours = 500;

/// The means and standard deviations of the steps, and the probabilities of leaving each state.
Vector studied(const Model& model) {
  const Vector means = model.get("step", "mean");
  const Vector sds = model.get("step", "sd");
  const Matrix moves = model.transition_matrix();
  return Vector{{means[0], means[1], sds[0], sds[1], moves(0, 1), moves(1, 0)}};
}

/// Those, then the first state's budget.
struct Outcome {
  std::vector<Estimate> estimates;
  double agreement;
};

Outcome taken_as_exact(const Model& blank, const SimulatedArgos& animal, const Tracks& tracks,
                       const Numbers& times) {
  const Model model = fit(blank, tracks).model;
  Outcome outcome{Uncertainty{model, tracks}.delta(studied, Link::log),
                  animal.agreement(times, viterbi(model, tracks))};
  const Band budget = time_budget_bands(model, tracks)[0][0];
  outcome.estimates.push_back({budget.mean, budget.sd, budget.lower, budget.upper});
  return outcome;
}

Outcome imputed(const Model& blank, const SimulatedArgos& animal, LocateOptions options) {
  options.fixes.interval = 3600;
  options.draws = 32;
  const LocatedTracks located = locate(animal.fixes, options);
  const Model model = fit(blank, located.imputations()).model;
  const ImputedFits fits{model, located.imputations()};
  const ImputedStates states = decode(model, located.imputations());
  const Tracks first = located.draw(0);
  Outcome outcome{fits.uncertainty().delta(studied, Link::log),
                  animal.agreement(first.table().numbers("time"), states.path)};
  outcome.estimates.push_back(fits.time_budgets(
      state_counts(states.probabilities, observed_rows(model, first), first))[0][0]);
  return outcome;
}

/// For each method (down): each estimate's relative error, whether its interval holds the truth,
/// and the share of rows that are decoded rightly.
Matrix one_animal(std::uint64_t seed, double per_hour, double error) {
  const SimulatedArgos animal{hours, seed, per_hour, error};
  Model blank = SimulatedArgos::truth();
  Numbers truth;
  for (const double value : studied(blank)) truth.push_back(value);
  truth.push_back(static_cast<double>(std::ranges::count(animal.hourly.states, 0)) / hours);
  blank.forget_values();
  Numbers times;
  for (Index hour = 0; hour < hours; ++hour) times.push_back(3600 * static_cast<double>(hour));
  const Tracks lines = prepare(animal.fixes, {.interval = 3600, .interpolate = true}).tracks;
  const std::array outcomes{taken_as_exact(blank, animal, animal.hourly.tracks, times),
                            taken_as_exact(blank, animal, lines, lines.table().numbers("time")),
                            imputed(blank, animal, {.states = 1, .seed = seed}),
                            imputed(blank, animal, {.seed = seed})};
  const Index count = std::ssize(truth);
  Matrix scores(outcomes.size(), 2 * count + 1);
  for (Index method = 0; const auto& [estimates, agreement] : outcomes) {
    for (Index k = 0; k < count; ++k) {
      scores(method, k) = estimates[k].value / truth[k] - 1;
      scores(method, count + k) =
          estimates[k].lower <= truth[k] && truth[k] <= estimates[k].upper ? 1 : 0;
    }
    scores(method++, 2 * count) = agreement;
  }
  return scores;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw InputError("usage: bench_imputation ANIMALS FIXES_PER_HOUR ERROR_SCALE");
  const int animals = std::stoi(argv[1]);
  const double per_hour = std::stod(argv[2]);
  const double error = std::stod(argv[3]);
  const std::vector<Matrix> all = replicate(
      {.count = animals}, [&](std::uint64_t seed) { return one_animal(seed, per_hour, error); });
  Matrix mean = Matrix::Zero(all[0].rows(), all[0].cols());
  for (const Matrix& one : all) mean += 100 * one / animals;
  io::TextTable table{{"% bias; % covered", "mean 1", "mean 2", "sd 1", "sd 2", "leaving 1",
                       "leaving 2", "budget 1", "% decoded rightly"}};
  const Index count = mean.cols() / 2;
  for (Index method = 0;
       const char* name : {"without error", "interpolated", "imputed, one state", "imputed"}) {
    table.row(name);
    for (Index k = 0; k < count; ++k)
      table.add(
          concatenate(io::fixed(mean(method, k), 0), "; ", io::fixed(mean(method, count + k), 0)));
    table.add(io::fixed(mean(method++, 2 * count), 1));
  }
  std::cout << table;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
