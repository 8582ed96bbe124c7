#pragma once

#include <pugmark/analysis/replicates.hpp>
#include <pugmark/numeric/special.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// How far a whole curve lies from those that a model simulates. Its points are not independent,
/// so counting those outside their bands would not say.
struct Discrepancy {
  double size = missing;  ///< the root mean square distance from the simulations' mean
  double p_value =
      missing;  ///< the chance of so large a distance, in standard deviations at each point
};

namespace detail {

/// The discrepancy of the points `part` of a curve. With `centred`, each curve's own mean is taken
/// from it first. Each simulation is measured against the others as the data is against them all,
/// and a gamma distribution with those distances' moments gives the tail.
inline Discrepancy discrepancy(const Vector& observed, const std::vector<Vector>& simulated,
                               Range part, bool centred) {
  const auto count = static_cast<double>(simulated.size());
  std::vector<Index> points;
  for (Index k = part.first; k < part.end(); ++k) {
    if (std::isfinite(observed[k]) &&
        std::ranges::all_of(simulated, [k](const Vector& one) { return std::isfinite(one[k]); }))
      points.push_back(k);
  }
  if (points.empty() || count < 4) return {};
  Matrix curves(std::ssize(points), std::ssize(simulated) + 1);  // the observed one is last
  for (Index r = 0; r < curves.cols(); ++r) {
    for (Index k = 0; k < curves.rows(); ++k)
      curves(k, r) = (r < std::ssize(simulated) ? simulated[r] : observed)[points[k]];
    if (centred) curves.col(r).array() -= curves.col(r).mean();
  }
  Numbers distances(simulated.size());
  double distance = 0;
  double squares = 0;
  for (const auto point : curves.rowwise()) {
    const Numbers values(point.begin(), point.end() - 1);
    const Band band = band_of(values);
    const double deviation = point[std::ssize(values)] - band.mean;
    squares += square(deviation);
    if (!(band.sd > 0)) continue;
    distance += square(deviation / band.sd);
    for (std::size_t r = 0; r < values.size(); ++r) {
      const double apart = (values[r] - band.mean) * count / (count - 1);
      const double others =
          ((count - 1) * square(band.sd) - apart * (values[r] - band.mean)) / (count - 2);
      distances[r] += square(apart) / std::max(others, 1e-3 * square(band.sd));
    }
  }
  const Band chance = band_of(distances);
  const double rate = chance.mean / square(chance.sd);
  return {
      std::sqrt(squares / static_cast<double>(points.size())),
      rate > 0 ? boost::math::gamma_q(chance.mean * rate, distance * rate, MathPolicy{}) : missing};
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
