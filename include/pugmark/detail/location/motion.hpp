#pragma once

#include <pugmark/numeric/pack_functions.hpp>

#include <array>

// The correlated random walk of Johnson et al. (2008): on each axis, velocity is an
// Ornstein-Uhlenbeck process, and position its integral. Each element of a Pack is a walk of its
// own.

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// With z = rate * time, the functions of z that a move needs. Written out, they cancel for small
/// z.
struct Decay {
  Pack z;
  Pack kept;     ///< exp(-z)
  Pack first;    ///< (1 - exp(-z)) / z
  Pack second;   ///< (exp(-z) - 1 + z) / z^2
  Pack scatter;  ///< 2 second - first^2

  explicit Decay(Pack given) : z(given), kept(detail::exp_without_overflow(-given)) {
    static constexpr auto series = [] {
      std::array<double, 12> terms{1.0 / 6};
      for (int k = 1; k < 12; ++k) terms[k] = -terms[k - 1] / (k + 3);
      return terms;
    }();
    const auto small = z < 0.5;
    const Pack inverse = 1 / larger(z, broadcast(0.5));
    const Pack third = detail::polynomial(smaller(z, broadcast(0.5)), series);
    second = small ? 0.5 - z * third : (1 - (1 - kept) * inverse) * inverse;
    first = small ? 1 - z * second : (1 - kept) * inverse;
    scatter = small ? z * (2 * (second - third) - z * second * second) : 2 * second - first * first;
  }
};

/// How an animal moves in one state.
struct Gait {
  Pack rate{};            ///< at which its velocity is forgotten, per second
  Pack variance{};        ///< of the velocity on each axis
  Pack variance_slope{};  ///< of its log in the log of the rate, while the step stays as it is

  /// From the logs of the root mean square step on one axis in some seconds, and of the rate per
  /// those. Fixes measure that step whether the walk is straight or diffusive.
  static Gait of_step(Pack log_step, Pack log_rate, double seconds) {
    const Decay decay{exp(log_rate)};
    return {decay.z / seconds, exp(2 * log_step) / (2 * seconds * seconds * decay.second),
            2 - decay.first / decay.second};
  }
};

/// What some time does to one axis: the velocity's share in the next position and velocity, and
/// the covariance of the noise in those.
struct Motion {
  Pack reach;
  Pack kept;
  Pack position;
  Pack both;
  Pack velocity;
};

/// A gait over some time. Where `fresh` is 1 and not 0, the velocity is first drawn anew.
class Stride {
 public:
  Stride(const Gait& gait, double seconds, Pack fresh)
      : decay_(gait.rate * seconds), variance_(gait.variance), fresh_(fresh), seconds_(seconds) {}

  [[nodiscard]] Motion motion() const {
    const auto& [z, kept, first, second, scatter] = decay_;
    const Pack old = 1 - fresh_;
    return {old * seconds_ * first, old * kept,
            variance_ * (seconds_ * seconds_) * (scatter + fresh_ * first * first),
            variance_ * seconds_ * first * (z * first + fresh_ * kept),
            variance_ * (z * first * (1 + kept) + fresh_ * kept * kept)};
  }

  /// Its derivative in the log of the rate.
  [[nodiscard]] Motion slope() const {
    const auto& [z, kept, first, second, scatter] = decay_;
    const Pack old = 1 - fresh_;
    const Pack fall = kept - first;
    return {old * seconds_ * fall, -old * z * kept,
            variance_ * (2 * seconds_ * seconds_) * (first - 2 * second - old * first * fall),
            variance_ * seconds_ * (old * z * first * (kept + fall) + fresh_ * fall),
            old * 2 * variance_ * z * kept * kept};
  }

 private:
  Decay decay_;
  Pack variance_;
  Pack fresh_;
  double seconds_;
};

/// The motion that takes no time, and only draws the velocity anew where `fresh` is 1.
inline Motion restart(const Gait& gait, Pack fresh) {
  return {Pack{}, 1 - fresh, Pack{}, Pack{}, fresh * gait.variance};
}

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
