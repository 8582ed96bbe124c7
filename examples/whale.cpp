// Quick et al. (2017), "Hidden Markov models reveal complexity in the diving behaviour of
// short-finned pilot whales".

#include "arguments.hpp"

#include <pugmark/io/io.hpp>
#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

constexpr const char* usage = R"(usage: whale [FILE] [--seed N] [--threads N]
FILE has a row per dive, with the columns Tag_ID, duration_min, max_depth_m and n_buzzes.
Without a file, the dives are simulated.
)";

Streams dive_streams() {
  return streams_of(Joint{Gamma{"duration_min"}, Gamma{"max_depth_m"}, Poisson{"n_buzzes"}});
}

/// The paper's Table 1 track lengths and Table 2 matrix, with its states 2 and 3 swapped into order
/// of duration. It prints no emission parameters: these follow its description of the states.
Tracks simulate_dives(std::uint64_t seed) {
  Hmm truth{4, dive_streams(), Homogeneous{}, StationaryInitial{}};
  truth.set("duration_min", "mean", {3.7, 9.6, 15, 19});
  truth.set("duration_min", "sd", {1.8, 2.8, 2.5, 2.5});
  truth.set("max_depth_m", "mean", {43, 200, 550, 900});
  truth.set("max_depth_m", "sd", {25, 110, 150, 120});
  truth.set("n_buzzes", "lambda", {0.07, 2, 10, 28});
  truth.set_transition_matrix({{0.527, 0.275, 0.168, 0.030},
                               {0.142, 0.730, 0.087, 0.041},
                               {0.040, 0.134, 0.714, 0.112},
                               {0.069, 0.140, 0.148, 0.643}});
  return simulate(truth,
                  hourly_tracks({4, 9, 7, 3, 17, 5, 2, 3, 34, 34, 3, 4, 32, 64, 7, 7, 3, 9, 10, 2}),
                  seed)
      .tracks;
}

void print_states(const Model& model, const Tracks& tracks) {
  std::vector<NamedParameter> emissions = Uncertainty{model, tracks}.parameters();
  std::erase_if(emissions, [](const NamedParameter& one) {
    return one.part != NamedParameter::Part::emission;
  });
  std::cout << io::parameter_table(emissions);
  for (int group = 0; group < model.groups(); ++group) {
    std::cout << "\nTable 2: transition probabilities";
    if (model.groups() > 1)
      std::cout << " in group " << group + 1 << ", of weight "
                << io::fixed(model.parameters().group_weights[group], 2);
    std::cout << ".\n\n" << io::state_table(model.transition_matrix({}, group), 3);
  }
}

void print_whales(const Model& model, const Tracks& tracks, const Replicates& draws) {
  const Matrix dives = state_counts(
      without_gaps(viterbi(model, tracks), observed_rows(model, tracks)), tracks, model.states());
  Names whales = tracks.individuals();
  whales.emplace_back("all");
  std::cout
      << "\nTable 1: dives per state and whale, on the Viterbi path.\n\n"
      << io::state_table(
             (Matrix(dives.rows() + 1, dives.cols()) << dives, dives.colwise().sum()).finished(), 0,
             "whale", whales);
  io::TextTable table{{"whale"}};
  for (int state = 0; state < model.states(); ++state) table.add(concatenate("state ", state + 1));
  for (std::size_t whale = 0;
       const auto& budget : time_budget_bands(model, tracks, "duration_min", draws)) {
    table.row(whales[whale++]);
    for (const Band& band : budget)
      table.add(io::with_interval({band.mean, band.sd, band.lower, band.upper}, 2));
  }
  std::cout
      << "\nFigure 6: shares of diving time, with 95% intervals over paths from the posterior.\n\n"
      << table;
}

void run(const examples::Arguments& arguments) {
  const auto& words = arguments.words;
  if (words.size() > 1) throw InputError(usage);
  if (words.empty())
    std::cout << "No file was given: these dives are simulated, from 4 states and 1 group.\n\n";
  const Tracks tracks = words.empty()
                            ? simulate_dives(arguments.seed())
                            : io::read_tracks(words[0], {"duration_min", "max_depth_m", "n_buzzes"},
                                              {.id = "Tag_ID"});
  const Selection selection =
      select({.states = {2, 3, 4},
              .emissions = {dive_streams()},
              .initial = Initial{StationaryInitial{}},
              .groups = {1, 2, 3, 4}},
             tracks, {.fit = {.seed = arguments.seed(), .threads = arguments["--threads"]}});
  std::cout << io::selection_table(selection);
  const Ranked* best = selection.best();
  if (best == nullptr) throw InputError(selection.rows.front().message);
  std::cout << "\nBIC chooses " << best->model.states() << " states and " << best->model.groups()
            << (best->model.groups() == 1 ? " group. " : " groups. ")
            << io::describe(best->evidence, best->log_likelihood) << "\n\n";
  print_states(best->model, tracks);
  print_whales(best->model, tracks,
               {.count = 1000, .seed = arguments.seed(), .threads = arguments["--threads"]});
}

}  // namespace

int main(int argc, char** argv) { return examples::run(argc, argv, usage, {}, run); }
