// Time per row and parameter set of each kernel, on simulated tracks.

#include "cases.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>

using namespace pugmark;

namespace {

constexpr Index rows = 10000;

const Tracks& layout() {
  static const Tracks tracks = bench::layout(std::vector<Index>(20, rows / 20));
  return tracks;
}

/// `prepare(problem)` returns the work to be timed.
template <class Prepare>
void add(const std::string& label, const Model& model, Prepare prepare, Index ages = 0) {
  benchmark::RegisterBenchmark(label.c_str(), [=](benchmark::State& state) {
    const Problem problem{model, simulate(model, layout(), 3).tracks, {.ages = ages}};
    auto work = prepare(problem);
    for ([[maybe_unused]] auto run : state) work();
    double sets = 1;
    if constexpr (requires { work.sets(); }) sets = work.sets();
    using Counter = benchmark::Counter;
    state.counters["per_row"] =
        Counter(rows * sets, Counter::kIsIterationInvariantRate | Counter::kInvert);
  });
}

void add_passes(const std::string& name, const Model& model, Index ages = 0) {
  add("pass/" + name, model, [](const Problem& problem) { return bench::Gradient{problem}; }, ages);
  add(
      "scouting/" + name, model, [](const Problem& problem) { return bench::Scouting{problem}; },
      ages);
}

void add_sizes(int count) {
  const LogNormal y{"y"};
  const std::string size = concatenate("states:", count);
  const Model plain = bench::with_values(Hmm{count, y});
  add("likelihood/" + size, plain, [](const Problem& problem) {
    return [likelihood = Likelihood{problem}, point = problem.point()]() mutable {
      benchmark::DoNotOptimize(likelihood(point));
    };
  });
  add("viterbi/" + size, plain, [](const Problem& problem) {
    return [decoder = Viterbi{problem}, point = problem.point(),
            path = std::vector<int>(rows)]() mutable { decoder(point, path); };
  });
  add("online_filter/" + size, plain, [](const Problem& problem) {
    return [filter = std::make_shared<Filter>(problem.model),
            &logs = problem.observations.features[0]] {
      for (Index row = 0; row < rows; ++row) filter->push({std::exp(logs(row, 0))});
    };
  });
  add_passes("homogeneous/" + size, plain);
  add_passes("sinusoidal/" + size, bench::with_values(Hmm{count, y, Sinusoidal{"hour"}}));
  add_passes("continuous/" + size, bench::with_values(Hmm{count, y, Logistic{"heat"}}));
}

/// The processor's limit: the time of one vector multiply-add, among many that do not wait.
void multiply_add(benchmark::State& state) {
  constexpr int rounds = 1000;
  Packs<12> sums{};
  const Pack factor = broadcast(0.5);
  for ([[maybe_unused]] auto run : state) {
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
      for (Pack& sum : sums) sum = sum * factor + factor;
    }
    benchmark::DoNotOptimize(sums);
  }
  using Counter = benchmark::Counter;
  state.counters["each"] =
      Counter(rounds * sums.size(), Counter::kIsIterationInvariantRate | Counter::kInvert);
}

}  // namespace

int main(int argc, char** argv) try {
  for (const int count : {2, 3, 5, 8, 12, 20}) add_sizes(count);
  for (const auto& [name, model] : bench::family_cases()) add_passes("family/" + name, model);
  for (const auto& [name, model] : bench::feature_cases(layout())) {
    add_passes("feature/" + name, model);
    for (Index ages = 16; name == "poisson dwell" && ages <= 256; ages *= 2)
      add_passes(concatenate("dwell/ages:", ages), model, ages);
  }
  benchmark::RegisterBenchmark("multiply_add", multiply_add);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
