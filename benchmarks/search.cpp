// How often, and how fast, the default search reaches the best known maxima.

#include "arguments.hpp"
#include "panther/data.hpp"
#include "panther/models.hpp"
#include "work.hpp"

#include <iostream>

using namespace pugmark;

namespace {

constexpr const char* usage =
    R"(usage: bench_search panther.csv panther_best_known.csv   every known row, for each seed
       bench_search panther.csv --animal N               the same models, against the best seed
       bench_search panther.csv                          one thread against two; standard errors
       bench_search                                      recovery of simulated models
  --seeds N (10), --min-states N, --max-states N
)";

/// Within 0.5 of the target up to 5 states, and within 3 beyond.
void report_seeds(const std::string& name, const Model& model, const Tracks& tracks, double known,
                  int seeds) {
  Numbers found;
  int fits = 0;
  const double seconds = bench::median_seconds(1, [&] {
    for (int seed = 1; seed <= seeds; ++seed) {
      const auto fitted = fit(model, tracks, {.seed = static_cast<std::uint64_t>(seed)});
      found.push_back(fitted.converged() ? fitted.log_likelihood : -infinity);
      fits += fitted.evidence.fits;
    }
  });
  const double best = std::ranges::max(found);
  const double bar = (is_missing(known) ? best : known) - (model.states() <= 5 ? 0.5 : 3);
  std::cout << "| " << name << " | " << model.states() << " | "
            << std::ranges::count_if(found, [&](double value) { return value > bar; }) << " of "
            << seeds << " | " << io::fixed(best, 3) << " | " << io::fixed(best - known, 2) << " | "
            << fits / seeds << " | " << io::fixed(seconds / seeds, 2) << " |\n"
            << std::flush;
}

void real_data(const examples::Arguments& arguments) {
  const Tracks tracks = panther::read_animal(arguments.words[0], to_text(arguments["--animal"]));
  std::map<std::pair<std::string, int>, double> known;
  if (arguments.words.size() > 1) {
    const io::Sheet sheet = io::read_sheet(arguments.words[1]);
    const Numbers counts = io::numbers(sheet, sheet.index("states"));
    const Numbers values = io::numbers(sheet, sheet.index("log_likelihood"));
    for (Index row = 0; row < sheet.rows(); ++row) {
      known[{std::string{sheet.cell(row, sheet.index("transition"))},
             static_cast<int>(counts[row])}] = values[row];
    }
  }
  std::cout << "| transition | states | reached | best | above the known | fits | seconds "
               "|\n|---|---|---|---|---|---|---|\n";
  for (const auto& [name, transition, most] : panther::model_types()) {
    for (int count = arguments["--min-states"]; count <= std::min(most, arguments["--max-states"]);
         ++count) {
      const auto row = known.find({name, count});
      if (!known.empty() && row == known.end()) continue;
      report_seeds(name, Hmm{count, LogNormal{"step"}, transition}, tracks,
                   row == known.end() ? missing : row->second, arguments["--seeds"]);
    }
  }
}

void threads(const std::string& path) {
  const Tracks tracks = panther::read_animal(path, "1");
  const Hmm model{5, LogNormal{"step"}, Sinusoidal{"hour"}};
  std::array<double, 2> seconds{};
  std::array<Matrix, 2> logits;
  for (const int k : {0, 1}) {
    seconds[k] = bench::median_seconds(3, [&] {
      logits[k] = fit(model, tracks, {.threads = k + 1}).model.parameters().logits[0];
    });
  }
  std::cout << "one thread " << io::fixed(seconds[0], 2) << " s, two " << io::fixed(seconds[1], 2)
            << " s: " << io::fixed(seconds[0] / seconds[1], 2) << "x, "
            << (logits[0] == logits[1] ? "identical" : "DIFFERENT") << '\n';
  const Model best = fit(model, tracks).model;
  const double errors = bench::median_seconds(
      9, [&] { return Uncertainty{best, tracks, {.threads = 1}}.parameters(); });
  std::cout << "on one thread: standard errors " << io::fixed(1000 * errors, 1)
            << " ms, a fit from one start "
            << io::fixed(1000 * bench::median_seconds(9, [&] { fit_direct(model, tracks); }), 1)
            << " ms\n";
}

/// States spread over a family's range, with random persistence and daily cycles.
Model random_truth(const Streams& streams, int count, Random& random) {
  Model truth = Hmm{count, streams, Sinusoidal{"hour"}};
  const auto& about = streams.front()->about;
  for (int state = 0; state < count; ++state) {
    const double place = state + random.uniform(-0.2, 0.2);
    const double level = std::exp(1.3 * place);
    const std::map<std::string, Numbers> values{
        {"normal", {3 * place, random.uniform(0.5, 1.5)}},
        {"lognormal", {1.5 * place, random.uniform(0.3, 0.9)}},
        {"gamma", {level, level * random.uniform(0.3, 0.8), random.uniform(0, 0.3)}},
        {"weibull", {random.uniform(1.2, 4), level}},
        {"exponential", {1 / square(level)}},
        {"poisson", {level}},
        {"beta",
         {2 + 6 * state + random.uniform(), 2 + 6 * (count - 1 - state) + random.uniform()}},
        {"von_mises", {wrap_angle(2 * pi * place / count), random.uniform(2, 10)}},
        {"wrapped_cauchy", {wrap_angle(2 * pi * place / count), random.uniform(0.6, 0.9)}}};
    truth.parameters().emission.col(state) =
        detail::to_vector(values.at(about.family)).head(std::ssize(about.parameters));
    for (int to = 0; to < count; ++to) {
      if (to != state)
        truth.set_logits(
            state, to, {random.uniform(-3.5, -1.5), 0.7 * random.normal(), 0.7 * random.normal()});
    }
  }
  return truth;
}

/// A search recovers a model if it does as well as a fit that starts from the truth.
void recovery(std::uint64_t seed) {
  std::cout << "| family | recovered | largest shortfall | seconds |\n|---|---|---|---|\n";
  Random random{seed};
  for (const Streams& streams :
       {streams_of(Normal{"y"}), streams_of(LogNormal{"y"}), streams_of(Gamma{"y"}),
        streams_of(ZeroInflated{Gamma{"y"}}), streams_of(Weibull{"y"}),
        streams_of(Exponential{"y"}), streams_of(Poisson{"y"}), streams_of(Beta{"y"}),
        streams_of(VonMises{"y"}), streams_of(WrappedCauchy{"y"})}) {
    Numbers shortfalls;
    double seconds = 0;
    for (int count = 2; count <= 5; ++count) {
      for (const Index number : {1, 20, 500}) {
        Model model = random_truth(streams, count, random);
        const Tracks tracks =
            simulate(model, hourly_tracks(std::vector<Index>(number, 5000 / number)),
                     random.below(1 << 30))
                .tracks;
        const double target = fit_direct(model, tracks).log_likelihood;
        model.forget_values();
        seconds += bench::median_seconds(1, [&] {
          const auto found = fit(model, tracks);
          shortfalls.push_back(found.converged() ? target - found.log_likelihood : infinity);
        });
      }
    }
    std::cout << "| " << emission_name(Hmm{1, streams}) << " | "
              << std::ranges::count_if(shortfalls, [](double gap) { return gap < 0.1; }) << " of "
              << shortfalls.size() << " | " << io::fixed(std::ranges::max(shortfalls), 2) << " | "
              << io::fixed(seconds, 1) << " |\n"
              << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run(argc, argv, usage,
                       {{"--animal", 1}, {"--seeds", 10}, {"--min-states", 2}, {"--max-states", 7}},
                       [](const examples::Arguments& arguments) {
                         if (arguments.words.empty()) {
                           recovery(arguments.seed());
                         } else if (arguments.words.size() == 1 && arguments["--animal"] == 1) {
                           threads(arguments.words[0]);
                         } else {
                           real_data(arguments);
                         }
                       });
}
