// pugmark's side of movement.R: fits the tables that it has left in a folder, and writes the
// starting values, results and times there.

#include "../work.hpp"
#include "folder.hpp"

#include <pugmark/io/read.hpp>

#include <iostream>

using namespace pugmark;

namespace {

/// One fit from the even start on one thread, and the default search on all.
void time_fits(const bench::Folder& folder, const std::string& name, const Model& model,
               const Tracks& tracks) {
  const Model start = fit_em(model, tracks, {.max_iterations = 0}).model;
  FitSummary one;
  FitSummary best;
  const double single =
      bench::median_seconds(9, [&] { one = fit_direct(start, tracks, {.threads = 1}); });
  const double search = bench::median_seconds(3, [&] { best = fit(model, tracks); });
  folder.numbers(name + "_emission", start.parameters().emission);
  folder.numbers(name + "_logits", bench::off_diagonal_logits(start));
  folder.numbers(name + "_fit", Vector{{log_likelihood(start, tracks), one.log_likelihood, single,
                                        best.log_likelihood, search}});
}

/// Simulated steps whose two means differ between 100 animals.
void time_herd(const bench::Folder& folder) {
  const Tracks tracks = bench::simulated_herd(100, 200);
  Model model = Hmm{2, Gamma{"step"}};
  model.add_effect("step", "mean", RandomIntercept{tracks});
  Fitted<> fitted{{}, model};
  const double seconds = bench::median_seconds(3, [&] {
    fitted = fit_direct(model, tracks, {.threads = 1});
    return Uncertainty{fitted.model, tracks, {.threads = 1}}.parameters();
  });
  const Vector means = fitted.model.get("step", "mean");
  folder.table("herd", tracks);
  folder.numbers("herd_fit", Vector{{std::log(means[0]), std::log(means[1]), fitted.smooths[0].sd(),
                                     fitted.smooths[1].sd(), seconds}});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: bench_movement FOLDER");
  const bench::Folder folder{argv[1]};
  const auto read = [&](const std::string& name, const Names& columns) {
    return io::read_tracks(concatenate(argv[1], "/", name, ".csv"), columns, {.id = "ID"});
  };
  const Hmm buffalo{3, Joint{Gamma{"step"}, VonMises{"angle"}},
                    Terms{Sinusoidal{"hour"}, Logistic{"heat"}}};
  for (const std::string name : {"buffalo", "cilla"})
    time_fits(folder, name, buffalo, read(name, {"step", "angle", "hour", "heat"}));
  time_fits(folder, "panther", Hmm{5, LogNormal{"step"}, Sinusoidal{"hour"}},
            read("panther", {"step", "hour"}));
  time_herd(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
