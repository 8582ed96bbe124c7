#pragma once

#include <pugmark/data/table.hpp>

#include <cmath>

// Positions in a plane, with what is known of their errors.

namespace pugmark {

struct Covariance {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  static Covariance of_sds(double sd_x, double sd_y, double correlation = 0) {
    return {sd_x * sd_x, correlation * sd_x * sd_y, sd_y * sd_y};
  }

  /// Argos gives the half axes as the square root of 2 times the standard deviations (McClintock et
  /// al. 2015), and the longer one's bearing in degrees clockwise from north.
  static Covariance of_argos_ellipse(double semi_major, double semi_minor, double bearing) {
    return Covariance{semi_minor * semi_minor / 2, 0, semi_major * semi_major / 2}.rotated(
        -bearing * pi / 180);
  }

  /// Turned anticlockwise.
  [[nodiscard]] Covariance rotated(double angle) const {
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    return {c * c * xx - 2 * c * s * xy + s * s * yy, c * s * (xx - yy) + (c * c - s * s) * xy,
            s * s * xx + 2 * c * s * xy + c * c * yy};
  }
};

struct Position {
  double x = missing;
  double y = missing;
  Covariance error{};
};

struct NoisyFix : Position {
  double time = 0;  ///< in seconds
  /// Fixes of one kind, such as an Argos class, share two factors that locate() estimates: that of
  /// `error`, and that of `further`, which is error of a shape that the stated one leaves out.
  int kind = 0;
  Covariance further{};
};

}  // namespace pugmark
