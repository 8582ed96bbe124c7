// pugmark's side of irregular.R: fits the tables that it has left in a folder, and writes the
// results and times there.

#include "../work.hpp"
#include "folder.hpp"

#include <pugmark/io/read.hpp>
#include <pugmark/location/walk.hpp>

#include <iostream>

using namespace pugmark;

namespace {

/// The plain walk behind some Argos fixes, and where it puts the animal at other times.
void time_walk(const bench::Folder& folder, const Table& argos, const Numbers& times) {
  std::vector<NoisyFix> fixes;
  for (Index row = 0; row < argos.rows(); ++row) {
    const auto cell = [&](const char* name) { return argos.numbers(name)[row]; };
    fixes.push_back({{cell("x"), cell("y"),
                      Covariance::of_argos_ellipse(cell("major"), cell("minor"), cell("bearing"))},
                     cell("seconds")});
  }
  FittedWalk walk;
  const double seconds = bench::median_seconds(9, [&] { walk = fit_walk(fixes); });
  folder.numbers("walk_fit", Vector{{walk.speed, walk.rate, walk.log_likelihood, seconds,
                                     location_detail::Route{fixes}.start().variance[0][0][0]}});
  Matrix places(4, std::ssize(times));
  for (Index k = 0; const Position& one : predict(walk, fixes, times))
    places.col(k++) << one.x, one.y, std::sqrt(one.error.xx), std::sqrt(one.error.yy);
  folder.numbers("walk_places", places);
  for (NoisyFix& fix : fixes) fix.error.xy = 0;
  walk = fit_walk(fixes);
  folder.numbers("walk_uncorrelated", Vector{{walk.speed, walk.rate}});
}

/// Simulated normal observations at random times, under rates that depend on a covariate.
void time_chain(const bench::Folder& folder) {
  const Tracks layout = bench::layout(std::vector<Index>(20, 250));
  Random random{4};
  Model truth = Hmm{3, Normal{"y"}, ContinuousTime{"elapsed", Logistic{"heat"}},
                    FixedInitial{{0.4, 0.3, 0.3}}};
  truth.set("y", "mean", {0, 3, 6});
  truth.set("y", "sd", {1});
  for (int move = 0; move < 9; ++move) {
    if (move % 4 != 0)
      truth.set_logits(move / 3, move % 3, {-2 + 0.3 * random.normal(), 0.5 * random.normal()});
  }
  const Tracks tracks = simulate(truth, layout, 1).tracks;
  const Hmm blank{3, Normal{"y"}, truth.transition()};
  Fitted<> fitted{{}, truth};
  FitSummary best;
  const double single =
      bench::median_seconds(9, [&] { fitted = fit_direct(truth, tracks, {.threads = 1}); });
  const double search = bench::median_seconds(3, [&] { best = fit(blank, tracks); });
  folder.table("chain", tracks);
  folder.numbers("chain_start", bench::off_diagonal_logits(truth));
  folder.numbers("chain_rates", bench::off_diagonal_logits(fitted.model));
  folder.numbers("chain_fit", Vector{{log_likelihood(truth, tracks), fitted.log_likelihood, single,
                                      best.log_likelihood, search}});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: bench_irregular FOLDER");
  const bench::Folder folder{argv[1]};
  const auto read = [&](const std::string& name, const Names& columns) {
    return io::read_tracks(concatenate(argv[1], "/", name, ".csv"), columns).table();
  };
  time_walk(folder, read("argos", {"seconds", "x", "y", "major", "minor", "bearing"}),
            read("gps", {"seconds"}).numbers("seconds"));
  time_chain(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
