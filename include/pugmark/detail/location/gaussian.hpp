#pragma once

#include <pugmark/detail/location/motion.hpp>

#include <array>

// Normal distributions of (x, y, x's velocity, y's velocity).

namespace pugmark::inline PUGMARK_ISA::location_detail {

using Two = std::array<Pack, 2>;
using Four = std::array<Pack, 4>;
using Square = std::array<Four, 4>;

/// A loop that is unrolled, so that small matrices can stay in registers.
template <class Body>
[[gnu::always_inline]] inline void for_each(int first, int end, Body body) {
#pragma GCC unroll 4
  for (int k = first; k < end; ++k) body(k);
}

inline Pack inner(const Four& a, const Four& b) {
  return a[0] * b[0] + a[1] * b[1] + (a[2] * b[2] + a[3] * b[3]);
}

/// A symmetric 2 by 2 matrix.
struct Spread {
  Pack xx{};
  Pack xy{};
  Pack yy{};

  static Spread corner_of(const Square& all) { return {all[0][0], all[0][1], all[1][1]}; }

  Spread operator+(const Spread& other) const {
    return {xx + other.xx, xy + other.xy, yy + other.yy};
  }
  Spread operator*(Pack factor) const { return {xx * factor, xy * factor, yy * factor}; }
  Two operator*(const Two& v) const { return {xx * v[0] + xy * v[1], xy * v[0] + yy * v[1]}; }

  [[nodiscard]] Pack determinant() const { return xx * yy - xy * xy; }
  [[nodiscard]] Spread inverse() const { return Spread{yy, -xy, xx} * (1 / determinant()); }

  /// Of a deviation that has this covariance.
  [[nodiscard]] Pack log_density(const Two& deviation) const {
    const Two scaled = inverse() * deviation;
    return -log_two_pi -
           0.5 * (log(determinant()) + deviation[0] * scaled[0] + deviation[1] * scaled[1]);
  }
};

/// A fix, with the error that each element supposes.
struct Sighting {
  Two at;
  Spread error;
};

/// What the fixes up to some time say of it: the state of a Kalman filter.
struct Belief {
  Four mean{};
  Square variance{};

  [[gnu::flatten]] void move(const Motion& motion) {
    const auto carry = [&](Pack& position, Pack& velocity) {
      position += motion.reach * velocity;
      velocity *= motion.kept;
    };
    for_each(0, 2, [&](int c) {
      carry(mean[c], mean[c + 2]);
      for_each(0, 4, [&](int k) { carry(variance[c][k], variance[c + 2][k]); });
    });
    for_each(0, 2, [&](int c) {
      for_each(0, 4, [&](int k) { carry(variance[k][c], variance[k][c + 2]); });
      variance[c][c] += motion.position;
      variance[c][c + 2] += motion.both;
      variance[c + 2][c] += motion.both;
      variance[c + 2][c + 2] += motion.velocity;
    });
  }

  [[nodiscard]] Two surprise(const Sighting& fix) const {
    return {fix.at[0] - mean[0], fix.at[1] - mean[1]};
  }
  [[nodiscard]] Spread spread(const Sighting& fix) const {
    return Spread::corner_of(variance) + fix.error;
  }
  [[nodiscard]] Pack log_density(const Sighting& fix) const {
    return spread(fix).log_density(surprise(fix));
  }
  /// Kalman's gain for one of the four, given the inverse of spread().
  [[nodiscard]] Two gain(int k, const Spread& precision) const {
    return precision * Two{variance[k][0], variance[k][1]};
  }

  /// The position's new covariances are products, as differences would cancel after a vague start.
  [[gnu::flatten]] void observe(const Sighting& fix) {
    const Spread precision = spread(fix).inverse();
    const Two off = surprise(fix);
    const Belief before = *this;
    for_each(0, 4, [&](int k) {
      const Two own = before.gain(k, precision);
      const Two left = fix.error * own;
      mean[k] += own[0] * off[0] + own[1] * off[1];
      for_each(0, k + 1, [&](int l) {
        variance[k][l] = variance[l][k] = l < 2 ? left[l]
                                                : before.variance[k][l] -
                                                      own[0] * before.variance[l][0] -
                                                      own[1] * before.variance[l][1];
      });
    });
  }
};

/// A quadratic that is carried back in time, by its slope and minus its curvature.
struct Quadratic {
  Four slope{};
  Square bend{};

  /// As a function of the state before a motion, without the motion's noise.
  [[gnu::flatten]] void pull_back(const Motion& motion) {
    const auto carry = [&](Pack position, Pack& velocity) {
      velocity = motion.reach * position + motion.kept * velocity;
    };
    for_each(0, 2, [&](int c) {
      carry(slope[c], slope[c + 2]);
      for_each(0, 4, [&](int k) { carry(bend[c][k], bend[c + 2][k]); });
    });
    for_each(0, 2,
             [&](int c) { for_each(0, 4, [&](int k) { carry(bend[k][c], bend[k][c + 2]); }); });
  }

  [[nodiscard]] Four slope_at(const Four& state) const {
    return {slope[0] - inner(bend[0], state), slope[1] - inner(bend[1], state),
            slope[2] - inner(bend[2], state), slope[3] - inner(bend[3], state)};
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
