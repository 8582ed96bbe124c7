#pragma once

#include <pugmark/detail/location/chains.hpp>
#include <pugmark/detail/threads.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

// Running the chains of all the herds, and collecting what they find.

namespace pugmark::inline PUGMARK_ISA::location_detail {

struct Sampling {
  int draws = 0;
  std::uint64_t seed = 1;
  int threads = 0;
  OnProgress progress{};
};

/// One track's rows, in its plane.
struct RoutePosterior {
  std::vector<Position> means;
  std::vector<std::array<Numbers, 2>> draws;
};

struct HerdPosterior {
  std::vector<RoutePosterior> routes;
  Numbers point;        ///< its mean, with the states from the slowest
  double outliers = 0;  ///< how many fixes are expected to be
};

/// What one Pack of chains has summed.
struct Tally {
  std::vector<std::vector<std::array<double, 5>>> moments;  ///< by route and row: x, y, xx, xy, yy
  Numbers point;
  double outliers = 0;

  void add(Index route, Index row, const Two& mean, const Spread& spread) {
    const std::array terms{mean[0], mean[1], spread.xx + mean[0] * mean[0],
                           spread.xy + mean[0] * mean[1], spread.yy + mean[1] * mean[1]};
    for (std::size_t k = 0; k < terms.size(); ++k) moments[route][row][k] += detail::sum(terms[k]);
  }

  void add(const Chains& chains, int states) {
    point.resize(chains.point().size());
    for (int lane = 0; lane < pack_width; ++lane) {
      Numbers steps;
      for (int state = 0; state < states; ++state) steps.push_back(chains.point()[2 * state][lane]);
      const std::vector<int> order = detail::sort_order(steps);
      for (int k = 0; k < std::ssize(point); ++k)
        point[k] += chains.point()[k < 2 * states ? 2 * order[k / 2] + k % 2 : k][lane];
    }
    for (const Marks& marks : chains.marks()) {
      for (const Pack& inflation : marks.inflations)
        outliers += detail::sum(inflation >= RouteSampler::gross ? broadcast(1) : Pack{});
    }
  }
};

/// There are always eight chains, whatever a Pack holds. After a burn-in, each gives a draw in
/// turn.
class Posteriors {
 public:
  Posteriors(std::span<const Herd> herds, const Sampling& options)
      : herds_(herds),
        options_(&options),
        kept_(thinning * std::max((options.draws + chains - 1) / chains, 4)),
        tallies_(herds.size() * packs),
        counter_(options.progress, Progress::Stage::replicates,
                 std::ssize(tallies_) * (burn_in + kept_)) {
    for (const Herd& herd : herds) {
      HerdPosterior& own = results.emplace_back();
      for (const Route& route : herd.routes) {
        const auto rows = std::ranges::count_if(
            route.stops, [](const Route::Stop& stop) { return stop.row >= 0; });
        own.routes.push_back({std::vector<Position>(rows), {}});
        own.routes.back().draws.assign(options.draws, {Numbers(rows), Numbers(rows)});
      }
    }
    detail::parallel_for(std::ssize(tallies_), options.threads,
                         [&](Index task, int /*worker*/) { run(task); });
    for (std::size_t h = 0; h < herds.size(); ++h)
      average(std::span{tallies_}.subspan(h * packs, packs), results[h]);
  }

  std::vector<HerdPosterior> results;

 private:
  static constexpr int chains = 8;
  static constexpr int packs = chains / pack_width;
  static constexpr int burn_in = 80;
  static constexpr int thinning = 5;

  void run(Index task) {
    const Herd& herd = herds_[task / packs];
    const auto first = static_cast<int>(task % packs) * pack_width;
    std::vector<RoutePosterior>& routes = results[task / packs].routes;
    Tally& tally = tallies_[task];
    for (const RoutePosterior& route : routes) tally.moments.emplace_back(route.means.size());
    Chains own{herd, Random::derive(options_->seed, task / packs), first};
    for (int sweep = 1 - burn_in; sweep <= kept_; ++sweep) {
      own.advance([&](Index route, Index row, const Two& mean, const Spread& spread) {
        if (sweep > 0) tally.add(route, row, mean, spread);
      });
      counter_.finish_item();
      if (sweep <= 0) continue;
      tally.add(own, herd.states);
      if (sweep % thinning != 0) continue;
      const int draw = (sweep / thinning - 1) * chains + first;
      own.draw_paths([&](Index route, Index row, const Two& at) {
        for (int lane = 0; lane < std::min(pack_width, options_->draws - draw); ++lane) {
          for (const int axis : {0, 1})
            routes[route].draws[draw + lane][axis][row] = at[axis][lane];
        }
      });
    }
  }

  void average(std::span<const Tally> tallies, HerdPosterior& result) const {
    const auto mean = [&](auto of) {
      double total = 0;
      for (const Tally& tally : tallies) total += of(tally);
      return total / (chains * kept_);
    };
    result.outliers = mean([](const Tally& tally) { return tally.outliers; });
    for (std::size_t k = 0; k < tallies[0].point.size(); ++k)
      result.point.push_back(mean([&](const Tally& tally) { return tally.point[k]; }));
    for (std::size_t r = 0; r < result.routes.size(); ++r) {
      for (std::size_t row = 0; Position & position : result.routes[r].means) {
        const auto moment = [&](int k) {
          return mean([&](const Tally& tally) { return tally.moments[r][row][k]; });
        };
        const double x = moment(0);
        const double y = moment(1);
        position = {x, y, {moment(2) - x * x, moment(3) - x * y, moment(4) - y * y}};
        ++row;
      }
    }
  }

  std::span<const Herd> herds_;
  const Sampling* options_;
  int kept_;  // sweeps
  std::vector<Tally> tallies_;
  detail::ProgressCounter counter_;
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
