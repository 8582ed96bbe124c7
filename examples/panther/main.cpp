// Li and Bolker (2017), "Incorporating periodic variability in hidden Markov models for animal
// movement": the paper's figures as tables.

#include "arguments.hpp"
#include "panther/data.hpp"
#include "panther/experiment.hpp"
#include "panther/predictions.hpp"

#include <iostream>

namespace {

constexpr const char* usage = R"(usage: panther [FILE [ANIMAL]] [options]
Without a file, the panther is simulated. ANIMAL is 1 unless given.
  --figure N       1 simulation experiment, 2 families, 3 model types (the default),
                   4 mean step by hour, 5 autocorrelation, 6 state parameters,
                   7 semi-Markov against periodic models (not in the paper)
  --min-states N   3 unless given
  --max-states N   7 unless given, or 4 for the simulated panther
  --seed N, --threads N
For Figure 1, which takes no file:
  --replicates N   100 unless given
  --first N        the first replicate's index; counts from separate runs add up
  --starts N       per model, besides the smaller models' fits; 8 unless given
)";

void run(const examples::Arguments& arguments) {
  if (arguments["--figure"] == 1) {
    panther::figure_1(arguments.replicates(), arguments["--starts"]);
    return;
  }
  const auto& words = arguments.words;
  const int most =
      arguments["--max-states"] > 0 ? arguments["--max-states"] : (words.empty() ? 4 : 7);
  const panther::Settings settings{
      .fewest_states = std::min(arguments["--min-states"], most),
      .most_states = most,
      .fit = {.seed = arguments.seed(), .threads = arguments["--threads"]}};
  const std::map figures{std::pair{2, &panther::figure_2}, {3, &panther::figure_3},
                         {4, &panther::figure_4},          {5, &panther::figure_5},
                         {6, &panther::figure_6},          {7, &panther::compare_dwell_times}};
  if (!figures.contains(arguments["--figure"]) || words.size() > 2)
    throw pugmark::InputError(usage);
  if (words.empty())
    std::cout << "No file was given: this panther is simulated, from a 3-state sinusoidal model.\n";
  const pugmark::Tracks tracks =
      words.empty() ? panther::simulate_animal()
                    : panther::read_animal(words[0], words.size() > 1 ? words[1] : "1");
  figures.at(arguments["--figure"])(tracks, settings);
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run(argc, argv, usage,
                       {{"--figure", 3}, {"--min-states", 3}, {"--max-states", 0}, {"--starts", 8}},
                       run);
}
