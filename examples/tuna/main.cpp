// Patterson, Basson, Bravington and Gunn (2009), "Classifying movement behaviour in relation to
// environmental conditions using hidden Markov models".

#include "arguments.hpp"
#include "tuna/application.hpp"
#include "tuna/study.hpp"

namespace {

constexpr const char* usage = R"(usage: tuna [FILE] [options]
Runs the simulation study, then the application to FILE, which has the columns id, distance_km and
anomaly. Without a file, the fish are simulated.
  --replicates N   of the study; 100 unless given, and 0 to leave it out
  --first N        the first replicate's index
  --list 1         print only each replicate's numbers, for runs that are to be joined
  --seed N, --threads N
)";

void run(const examples::Arguments& arguments) {
  using namespace tuna;
  const auto& words = arguments.words;
  if (words.size() > 1) throw InputError(usage);
  const PaperParameters published{{43.9, 79.37}, {2.622, 0.48}, {3.263, -2.0395}};
  const Tracks tracks = words.empty()
                            ? simulate_fish(published, {354, 385, 263}, arguments.seed()).tracks
                            : io::read_tracks(words[0], {"distance_km", "anomaly"}, {.id = "id"});
  if (arguments["--replicates"] > 0) study(arguments.replicates(), arguments["--list"] > 0);
  if (arguments["--list"] > 0) return;
  std::cout << (words.empty()
                    ? "\nNo file was given: three fish are simulated from the paper's shared model"
                    : "\nThe fish in " + words[0])
            << ".\n\n";
  application(tracks, {.seed = arguments.seed(), .threads = arguments["--threads"]});
}

}  // namespace

int main(int argc, char** argv) { return examples::run(argc, argv, usage, {{"--list", 0}}, run); }
