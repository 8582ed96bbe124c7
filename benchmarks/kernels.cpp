// Time per row and parameter set of each kernel, on simulated tracks.

#include "work.hpp"

#include <benchmark/benchmark.h>

#include <string>

using namespace pugmark;

namespace {

constexpr Index rows = 10000;

Tracks layout() {
  Tracks tracks = hourly_tracks({rows});
  Random random{1};
  Numbers heat(rows);
  for (double& value : heat) value = random.normal();
  tracks.set({"heat", heat});
  return tracks;
}

Model with_values(Model model) {
  Random random{2};
  for (double& value : model.parameters().emission.reshaped()) value = random.uniform(0.4, 0.9);
  for (Index column = 0; auto logits : model.parameters().logits[0].colwise()) {
    if (column++ % (model.states() + 1) == 0) continue;
    for (double& logit : logits) logit = random.uniform(-2, 0);
  }
  return model;
}

/// `prepare(problem)` returns the work to be timed.
template <class Prepare>
void add(const std::string& name, const Model& blank, int sets, Prepare prepare) {
  const std::string label = concatenate(name, "/", blank.streams()[0]->about.family, "/",
                                        blank.transition().formula(), "/states:", blank.states());
  benchmark::RegisterBenchmark(label.c_str(), [=](benchmark::State& state) {
    const Model model = with_values(blank);
    const Problem problem{model, simulate(model, layout(), 3).tracks};
    auto work = prepare(problem);
    for ([[maybe_unused]] auto run : state) work();
    using Counter = benchmark::Counter;
    state.counters["per_row"] = Counter(static_cast<double>(rows * sets),
                                        Counter::kIsIterationInvariantRate | Counter::kInvert);
  });
}

void add_passes(const Model& model) {
  for (const Lanes lanes : {Lanes::one_set(), Lanes::many_sets()}) {
    add(lanes.many() ? "pass_many" : "pass_one", model, lanes.sets(), [=](const Problem& problem) {
      return [iteration = bench::EmIteration{problem, lanes}]() mutable { iteration.pass(); };
    });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const LogNormal y{"y"};
  for (const int count : {2, 3, 5, 8, 12}) {
    add("likelihood", Hmm{count, y}, 1, [](const Problem& problem) {
      return [likelihood = Likelihood{problem}, point = problem.point()]() mutable {
        benchmark::DoNotOptimize(likelihood(point));
      };
    });
    add("viterbi", Hmm{count, y}, 1, [](const Problem& problem) {
      return [decoder = Viterbi{problem}, point = problem.point(),
              path = std::vector<int>(rows)]() mutable { decoder(point, path); };
    });
    add_passes(Hmm{count, y});
    add_passes(Hmm{count, y, Sinusoidal{"hour"}});
    add_passes(Hmm{count, y, Logistic{"heat"}});
  }
  for (const auto& stream :
       {streams_of(Gamma{"y"}), streams_of(Weibull{"y"}), streams_of(Poisson{"y"}),
        streams_of(VonMises{"y"}), streams_of(WrappedCauchy{"y"})}) {
    add_passes(Hmm{3, stream});
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
