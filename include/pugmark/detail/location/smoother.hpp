#pragma once

#include <pugmark/detail/function_ref.hpp>
#include <pugmark/detail/location/route.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The log-likelihood of some routes, and its gradient in a walk's point.
class WalkScore {
 public:
  WalkScore(std::size_t size, Index stops)
      : gradient(size),
        information(size),
        block_(size),
        length_(std::max<Index>(stops / 200, 16)) {}

  Pack value{};
  std::vector<Pack> gradient;
  /// A rough diagonal: the scatter of the scores of blocks of stops, which are long enough to be
  /// about independent.
  std::vector<Pack> information;

  /// Takes out most of what the blocks' scores have in common, which far from the maximum would
  /// make every step tiny.
  void finish() {
    for (std::size_t k = 0; k < block_.size(); ++k)
      information[k] -= 0.95 * square(gradient[k]) / std::max(blocks_, 10.0);
  }

  void add(Index coordinate, Pack slope) { block_[coordinate] += slope; }

  void count_stop(bool ends_route) {
    if (++stops_ % length_ != 0 && !ends_route) return;
    ++blocks_;
    for (std::size_t k = 0; k < block_.size(); ++k) {
      gradient[k] += block_[k];
      information[k] += square(std::exchange(block_[k], Pack{}));
    }
  }

 private:
  std::vector<Pack> block_;
  Index length_;
  Index stops_ = 0;
  double blocks_ = 0;
};

/// Kalman's filter, then the smoother of de Jong (1989), which also gives the score (Koopman and
/// Shephard 1992).
class Smoother {
 public:
  /// Takes a row's number, and the mean and the covariance of its position.
  using OnRow = detail::FunctionRef<void(Index, const Two&, const Spread&)>;

  [[gnu::noinline]] void run(const Route& route, const WalkParameters& walk, const Marks& marks,
                             WalkScore& score, OnRow on_row) {
    const auto stride_to = [&](Index k, const Gait& gait) {
      const Route::Stop& stop = route.stops[k];
      return Stride{gait, stop.wait,
                    k == 0
                        ? broadcast(1)
                        : differs(marks.states[stop.cell], marks.states[route.stops[k - 1].cell])};
    };
    const auto sighting = [&](Index fix) {
      return walk.sighting(route.fixes[fix], marks.inflations[fix]);
    };
    beliefs_.assign(1, route.start());
    beliefs_.reserve(route.stops.size() + 1);
    for (Index k = 0; const Route::Stop& stop : route.stops) {
      Belief belief = beliefs_.back();
      belief.move(stride_to(k++, walk.gait(marks.states[stop.cell])).motion());
      if (stop.fix >= 0) {
        score.value += belief.log_density(sighting(stop.fix));
        belief.observe(sighting(stop.fix));
      }
      beliefs_.push_back(belief);
    }

    Quadratic later;  // the later fixes' log-likelihood, around the belief's mean
    for (Index k = std::ssize(route.stops) - 1; k >= 0; --k) {
      const Route::Stop& stop = route.stops[k];
      const Gait gait = walk.gait(marks.states[stop.cell]);
      const Stride stride = stride_to(k, gait);
      const Motion motion = stride.motion();
      if (stop.row >= 0) report(stop.row, beliefs_[k + 1], later, on_row);
      if (stop.fix >= 0) {
        Belief predicted = beliefs_[k];
        predicted.move(motion);
        const Spread by_error =
            take_in(predicted, sighting(stop.fix), later) * marks.inflations[stop.fix];
        const NoisyFix& fix = route.fixes[stop.fix];
        for (const int part : {0, 1}) {
          const Spread own = walk.error(fix, part);
          score.add(2 * (std::ssize(walk.gaits) + fix.kind) + part,
                    by_error.xx * own.xx + 2 * by_error.xy * own.xy + by_error.yy * own.yy);
        }
      }
      const Motion by = slopes(beliefs_[k], motion, later);
      const Pack by_variance = through_noise(by, motion);
      const Motion slope = stride.slope();
      const Pack by_rate = by.reach * slope.reach + by.kept * slope.kept +
                           through_noise(by, slope) + gait.variance_slope * by_variance;
      for (Index state = 0; state < std::ssize(walk.gaits); ++state) {
        const auto own = marks.states[stop.cell] == static_cast<double>(state);
        score.add(2 * state, own ? 2 * by_variance : Pack{});
        score.add(2 * state + 1, own ? by_rate : Pack{});
      }
      score.count_stop(k == 0);
      later.pull_back(motion);
    }
  }

 private:
  static Pack through_noise(const Motion& by, const Motion& change) {
    return by.position * change.position + by.both * change.both + by.velocity * change.velocity;
  }

  static void report(Index row, const Belief& belief, const Quadratic& later, OnRow on_row) {
    const auto covariance = [&](int a, int b) {
      Pack rest = belief.variance[a][b];
      for_each(0, 4, [&](int k) {
        rest -= belief.variance[a][k] * inner(later.bend[k], belief.variance[b]);
      });
      return rest;
    };
    on_row(row,
           {belief.mean[0] + inner(belief.variance[0], later.slope),
            belief.mean[1] + inner(belief.variance[1], later.slope)},
           {covariance(0, 0), covariance(0, 1), covariance(1, 1)});
  }

  /// Adds a fix to `later`, and returns twice the derivative in the fix's error.
  [[gnu::flatten]] static Spread take_in(const Belief& predicted, const Sighting& fix,
                                         Quadratic& later) {
    const Spread precision = predicted.spread(fix).inverse();
    const Two scaled = precision * predicted.surprise(fix);
    std::array<Four, 2> gains{};
    for_each(0, 4, [&](int k) {
      const Two own = predicted.gain(k, precision);
      gains[0][k] = own[0];
      gains[1][k] = own[1];
    });
    // What the update leaves of each coordinate's prediction. For the position that is 1 less the
    // gain, which as a difference would cancel.
    const Two of_x = fix.error * Two{precision.xx, precision.xy};
    const Two of_y = fix.error * Two{precision.xy, precision.yy};
    const std::array<Four, 2> left{Four{of_x[0], of_x[1], -gains[0][2], -gains[0][3]},
                                   Four{of_y[0], of_y[1], -gains[1][2], -gains[1][3]}};
    const auto bent = [&](const Four& v) -> Four {
      return {inner(later.bend[0], v), inner(later.bend[1], v), inner(later.bend[2], v),
              inner(later.bend[3], v)};
    };
    const auto form = [&](const std::array<Four, 2>& v, const std::array<Four, 2>& bent_v) {
      return precision +
             Spread{inner(v[0], bent_v[0]), inner(v[0], bent_v[1]), inner(v[1], bent_v[1])};
    };
    const Two u{scaled[0] - inner(gains[0], later.slope), scaled[1] - inner(gains[1], later.slope)};
    const Spread of_u = form(gains, {bent(gains[0]), bent(gains[1])});
    const std::array bent_left{bent(left[0]), bent(left[1])};
    const Spread corner = form(left, bent_left);
    const Four before = later.slope;
    for_each(0, 2, [&](int c) {
      later.slope[c] = scaled[c] + inner(left[c], before);
      for_each(2, 4, [&](int k) { later.bend[c][k] = later.bend[k][c] = bent_left[c][k]; });
    });
    later.bend[0][0] = corner.xx;
    later.bend[0][1] = later.bend[1][0] = corner.xy;
    later.bend[1][1] = corner.yy;
    return {u[0] * u[0] - of_u.xx, u[0] * u[1] - of_u.xy, u[1] * u[1] - of_u.yy};
  }

  /// The derivative in each part of a motion.
  [[gnu::flatten]] static Motion slopes(const Belief& before, const Motion& motion,
                                        const Quadratic& later) {
    const Four& r = later.slope;
    const auto twice = [&](int a, int b) { return r[a] * r[b] - later.bend[a][b]; };
    Motion by{};
    for_each(0, 2, [&](int c) {
      const Four& own = before.variance[c + 2];
      const Four moved{own[0] + motion.reach * own[2], own[1] + motion.reach * own[3],
                       motion.kept * own[2], motion.kept * own[3]};
      const Pack velocity = before.mean[c + 2] + inner(r, moved);  // smoothed
      by.reach += r[c] * velocity - inner(later.bend[c], moved);
      by.kept += r[c + 2] * velocity - inner(later.bend[c + 2], moved);
      by.position += 0.5 * twice(c, c);
      by.both += twice(c, c + 2);
      by.velocity += 0.5 * twice(c + 2, c + 2);
    });
    return by;
  }

  std::vector<Belief> beliefs_;  // at the start, then after each stop
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
