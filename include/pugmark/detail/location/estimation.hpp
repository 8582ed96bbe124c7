#pragma once

#include <pugmark/detail/location/smoother.hpp>
#include <pugmark/detail/optimiser/ascent.hpp>

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

// The walk with one state that fits some routes best.

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// How far to trust the errors that the fixes of one kind are given.
struct ErrorKind {
  std::string name{};
  /// The prior standard deviations of the logs of its two factors. At 0, a factor stays 1.
  std::array<double, 2> doubts{};
  bool heavy_tails = false;
  /// Whether the file states them. They are then never taken as smaller: Argos filters its
  /// positions, so neighbours share much of their error, and agree better than they are right.
  bool stated = false;
};

/// Independent normal priors on a walk's point.
struct WalkPrior {
  Numbers centres;
  Numbers sds;  ///< 0 for a coordinate that is fixed

  void add(double centre, double sd) {
    centres.push_back(centre);
    sds.push_back(sd);
  }
  void add(std::span<const ErrorKind> kinds) {
    for (const ErrorKind& kind : kinds) {
      for (const double doubt : kind.doubts) add(0, doubt);
    }
  }

  void apply(std::span<const Pack> point, WalkScore& score) const {
    score.finish();
    for (std::size_t k = 0; k < sds.size(); ++k) {
      if (sds[k] == 0) continue;
      const Pack off = (point[k] - centres[k]) / sds[k];
      score.value -= 0.5 * off * off;
      score.gradient[k] -= off / sds[k];
      score.information[k] += 1 / (sds[k] * sds[k]);
    }
  }
};

inline Index stops_of(std::span<const Route> routes) {
  Index stops = 0;
  for (const Route& route : routes) stops += std::ssize(route.stops);
  return stops;
}

/// The log of a typical step in some seconds, if the fixes were exact and the walk diffusive.
inline double rough_log_step(std::span<const Route> routes, double seconds) {
  double total = 0;
  double count = 0;
  for (const Route& route : routes) {
    for (std::size_t k = 1; k < route.fixes.size(); ++k) {
      const NoisyFix& a = route.fixes[k - 1];
      const NoisyFix& b = route.fixes[k];
      const double step = std::hypot(b.x - a.x, b.y - a.y) / std::sqrt((b.time - a.time) / seconds);
      if (!std::isnormal(step)) continue;
      total += step;
      count += 1;
    }
  }
  return count > 0 ? std::log(total / count) : 0;
}

struct BestWalk {
  Numbers point;
  double value = -infinity;
  bool converged = false;
};

/// Climbs from a straight walk and from a diffusive one, which share each pass. `doubt` is the
/// prior standard deviation of the walk's own two coordinates. A template only so that a build can
/// compile it once.
template <class = void>
BestWalk best_walk(std::span<const Route> routes, std::span<const ErrorKind> kinds,
                   double cell_seconds, double doubt, double tolerance) {
  WalkPrior prior;
  prior.add(rough_log_step(routes, cell_seconds), doubt);
  prior.add(0, doubt);
  prior.add(kinds);
  const std::size_t size = prior.sds.size();
  Domain domain;
  for (const double sd : prior.sds) domain.add_block({sd > 0 ? 1.0 : 0.0});
  std::array ascents{detail::Ascent{domain}, detail::Ascent{domain}};
  for (double rate = -1.5; detail::Ascent & ascent : ascents) {
    Vector start = detail::to_vector(prior.centres);
    start[1] = std::exchange(rate, -rate);
    ascent.start(start, {.tolerance = tolerance, .max_evaluations = 300});
  }
  const std::vector<Marks> marks(routes.begin(), routes.end());
  std::vector<Pack> point(size);
  Smoother smoother;
  while (ascents[0].running() || ascents[1].running()) {
    for (std::size_t k = 0; k < size * pack_width; ++k)
      point[k / pack_width][k % pack_width] = ascents[k % 2].trial().point[k / pack_width];
    const WalkParameters walk{point, 1, cell_seconds};
    WalkScore score{size, stops_of(routes)};
    for (std::size_t r = 0; r < routes.size(); ++r)
      smoother.run(routes[r], walk, marks[r], score, [](Index, const Two&, const Spread&) {});
    prior.apply(point, score);
    for (const int lane : {0, 1}) {
      if (!ascents[lane].running()) continue;
      Evaluation& trial = ascents[lane].trial();
      trial.value = score.value[lane];
      for (std::size_t k = 0; k < size; ++k) {
        trial.gradient[k] = score.gradient[k][lane];
        trial.information[k](0, 0) = score.information[k][lane];
      }
      ascents[lane].advance();
    }
  }
  const detail::Ascent& best = ascents[ascents[1].best().value > ascents[0].best().value ? 1 : 0];
  const Vector& found = best.best().point;
  return {{found.data(), found.data() + size},
          best.best().value,
          best.outcome() == detail::Ascent::Outcome::converged};
}

#ifdef PUGMARK_COMPILED
extern template BestWalk best_walk(std::span<const Route>, std::span<const ErrorKind>, double,
                                   double, double);
#endif

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
