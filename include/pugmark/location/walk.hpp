#pragma once

#include <pugmark/detail/location/estimation.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

// The continuous-time correlated random walk of Johnson et al. (2008), in a plane, with errors that
// are normal and as stated. locate() starts from it, and relaxes all three.

namespace pugmark::inline PUGMARK_ISA {

struct Walk {
  double speed = 1;  ///< the standard deviation of the velocity on each axis, per second
  double rate = 1;   ///< at which the velocity is forgotten, per second
};

struct FittedWalk : Walk {
  double log_likelihood = -infinity;
  bool converged = false;
};

namespace location_detail {

/// The fixes, all of one kind.
inline std::vector<NoisyFix> checked(std::span<const NoisyFix> given) {
  std::vector<NoisyFix> fixes(given.begin(), given.end());
  if (fixes.size() < 2) throw InputError("a walk needs two fixes or more");
  for (std::size_t k = 0; NoisyFix & fix : fixes) {
    const Covariance& error = fix.error;
    if (!std::isfinite(fix.x + fix.y + fix.time + error.xx + error.yy) ||
        !(error.xx > 0 && error.xx * error.yy > error.xy * error.xy))
      throw InputError("fix ", k + 1,
                       " needs a finite time and position, and an error in every direction");
    if (k > 0 && fix.time < fixes[k - 1].time)
      throw InputError("fix ", k + 1, " is earlier than the one before it; sort them by time");
    fix.kind = 0;
    ++k;
  }
  return fixes;
}

inline double run_walk(const Walk& walk, std::span<const NoisyFix> given,
                       std::span<const double> times, Smoother::OnRow on_row) {
  if (!(walk.speed > 0 && walk.rate > 0))
    throw InputError("a walk's speed and rate must be positive");
  if (!std::ranges::is_sorted(times) ||
      !std::ranges::all_of(times, [](double time) { return std::isfinite(time); }))
    throw InputError("the times to predict must be finite, and in order");
  const std::vector<NoisyFix> fixes = checked(given);
  const Route route{fixes, times};
  WalkParameters parameters{std::vector<Pack>(4), 1, 1};
  parameters.gaits[0] = {broadcast(walk.rate), broadcast(walk.speed * walk.speed)};
  WalkScore score{4, 0};
  Smoother{}.run(route, parameters, Marks{route}, score, on_row);
  return score.value[0];
}

}  // namespace location_detail

/// Of one track's fixes, in order of time. The first position is vague, and the first velocity
/// stationary.
inline double log_likelihood(const Walk& walk, std::span<const NoisyFix> fixes) {
  return location_detail::run_walk(walk, fixes, {}, [](Index, const auto&, const auto&) {});
}

/// Where the animal was at some times, given all the fixes.
inline std::vector<Position> predict(const Walk& walk, std::span<const NoisyFix> fixes,
                                     std::span<const double> times) {
  std::vector<Position> positions(times.size());
  location_detail::run_walk(walk, fixes, times, [&](Index row, const auto& at, const auto& error) {
    positions[row] = {at[0][0], at[1][0], {error.xx[0], error.xy[0], error.yy[0]}};
  });
  return positions;
}

/// By maximum likelihood, with no starting values.
inline FittedWalk fit_walk(std::span<const NoisyFix> given) {
  using namespace location_detail;
  const std::vector<NoisyFix> fixes = checked(given);
  const double wait = (fixes.back().time - fixes[0].time) / static_cast<double>(fixes.size() - 1);
  if (wait == 0) throw InputError("a walk needs fixes at two times or more");
  const BestWalk best =
      best_walk(std::array{Route{fixes}}, std::array{ErrorKind{}}, wait, infinity, 1e-7);
  const Gait gait = Gait::of_step(broadcast(best.point[0]), broadcast(best.point[1]), wait);
  return {{std::sqrt(gait.variance[0]), gait.rate[0]}, best.value, best.converged};
}

}  // namespace pugmark::inline PUGMARK_ISA
