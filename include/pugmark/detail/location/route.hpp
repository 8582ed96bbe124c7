#pragma once

#include <pugmark/detail/location/gaussian.hpp>
#include <pugmark/location/fixes.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The times that a filter visits along one track: its fixes, the rows that are wanted, and the
/// borders between cells, in each of which the walk keeps one state.
struct Route {
  struct Stop {
    double wait;  ///< since the stop before
    std::int32_t cell;
    std::int32_t fix = -1;
    std::int32_t row = -1;
    bool border = false;  ///< it is its cell's last, and has no fix
  };

  /// Each list is in order of time. The fixes must outlive it.
  explicit Route(std::span<const NoisyFix> given, std::span<const double> rows = {},
                 std::span<const double> borders = {})
      : fixes(given), cells(std::ssize(borders) + 1) {
    std::int32_t fix = 0;
    std::int32_t row = 0;
    std::int32_t cell = 0;
    for (double before = missing;;) {
      const double next_fix = fix < std::ssize(fixes) ? fixes[fix].time : infinity;
      const double next_row = row < std::ssize(rows) ? rows[row] : infinity;
      const double next_border = cell < std::ssize(borders) ? borders[cell] : infinity;
      const double now = std::min({next_fix, next_row, next_border});
      if (now == infinity) break;
      Stop& stop = stops.emplace_back(Stop{stops.empty() ? 0 : now - before, cell});
      if (next_fix == now) {
        stop.fix = fix++;
      } else {
        stop.row = next_row == now ? row++ : -1;
        stop.border = next_border == now;
        cell += stop.border ? 1 : 0;
      }
      before = now;
    }
  }

  /// Anywhere near the first fixes, and at rest until the first stop draws a velocity.
  [[nodiscard]] Belief start() const {
    double variance = 0;
    for (const NoisyFix& fix : fixes.first(std::min<std::size_t>(fixes.size(), 10)))
      variance =
          std::max(variance, fix.error.xx + fix.error.yy +
                                 std::pow(std::hypot(fix.x - fixes[0].x, fix.y - fixes[0].y), 2));
    Belief belief{{broadcast(fixes[0].x), broadcast(fixes[0].y)}};
    belief.variance[0][0] = belief.variance[1][1] = broadcast(1e4 * variance);
    return belief;
  }

  std::span<const NoisyFix> fixes;
  Index cells;
  std::vector<Stop> stops;
};

/// What each element of a Pack supposes of a route.
struct Marks {
  std::vector<Pack> states;      ///< by cell
  std::vector<Pack> inflations;  ///< by fix, the factor of its variance

  explicit Marks(const Route& route, int state = 0)
      : states(route.cells, broadcast(state)), inflations(route.fixes.size(), broadcast(1)) {}
};

/// 1 where two states differ, and otherwise 0.
inline Pack differs(Pack state, Pack other) { return state != other ? broadcast(1) : Pack{}; }

/// A walk's parameters. Its point has each state's log step and log rate, as Gait::of_step takes
/// them, and then the logs of the two factors of each kind's standard deviations.
struct WalkParameters {
  std::vector<Gait> gaits;
  std::vector<Pack> error_factors;  ///< of the variances

  WalkParameters(std::span<const Pack> point, int states, double cell_seconds) {
    for (int state = 0; state < states; ++state)
      gaits.push_back(Gait::of_step(point[2 * state], point[2 * state + 1], cell_seconds));
    for (const Pack& factor : point.subspan(2 * states)) error_factors.push_back(exp(2 * factor));
  }

  [[nodiscard]] Gait gait(Pack state) const {
    Gait own = gaits[0];
    for (std::size_t k = 1; k < gaits.size(); ++k) {
      const auto chosen = state == static_cast<double>(k);
      own = {chosen ? gaits[k].rate : own.rate, chosen ? gaits[k].variance : own.variance,
             chosen ? gaits[k].variance_slope : own.variance_slope};
    }
    return own;
  }

  /// The stated part of a fix's error, or as part 1, the further.
  [[nodiscard]] Spread error(const NoisyFix& fix, int part) const {
    const Covariance& own = part == 0 ? fix.error : fix.further;
    const Pack factor = error_factors[2 * fix.kind + part];
    return {own.xx * factor, own.xy * factor, own.yy * factor};
  }

  [[nodiscard]] Sighting sighting(const NoisyFix& fix, Pack inflation) const {
    return {{broadcast(fix.x), broadcast(fix.y)}, (error(fix, 0) + error(fix, 1)) * inflation};
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
