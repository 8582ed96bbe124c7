#pragma once

#include <pugmark/data/steps.hpp>

#include <boost/geometry/core/radius.hpp>
#include <boost/geometry/formulas/vincenty_direct.hpp>
#include <boost/geometry/formulas/vincenty_inverse.hpp>
#include <boost/geometry/srs/spheroid.hpp>

#include <array>
#include <cmath>

// Degrees of longitude and latitude, and metres on the WGS 84 ellipsoid.

namespace pugmark {

namespace detail {
inline constexpr double radians_per_degree = pi / 180;
}

/// Of latitude, or of longitude at the equator, to within 1%.
inline constexpr double metres_per_degree = 111'200;

/// The shortest way between two places. A turn lies between the arriving and the departing azimuth,
/// so a geodesic turns by 0.
inline Leg geodesic_leg(double lon0, double lat0, double lon1, double lat1) {
  using detail::radians_per_degree;
  using Inverse = boost::geometry::formula::vincenty_inverse<double, true, true, true>;
  const double east = std::remainder(lon1 - lon0, 360);
  const auto way =
      Inverse::apply(0.0, lat0 * radians_per_degree, east * radians_per_degree,
                     lat1 * radians_per_degree, boost::geometry::srs::spheroid<double>{});
  return {way.distance, -way.azimuth, -way.reverse_azimuth};  // azimuths run clockwise
}

/// The longitude and latitude so many metres east and north of an origin, along one geodesic.
inline std::array<double, 2> offset_from(double lon, double lat, double east, double north) {
  using detail::radians_per_degree;
  using Direct = boost::geometry::formula::vincenty_direct<double>;
  const auto place =
      Direct::apply(lon * radians_per_degree, lat * radians_per_degree, std::hypot(east, north),
                    std::atan2(east, north), boost::geometry::srs::spheroid<double>{});
  return {std::remainder(place.lon2 / radians_per_degree, 360), place.lat2 / radians_per_degree};
}

/// The point a `share` of the way from one place to another.
inline std::array<double, 2> geodesic_between(double lon0, double lat0, double lon1, double lat1,
                                              double share) {
  const Leg leg = geodesic_leg(lon0, lat0, lon1, lat1);
  if (leg.length == 0) return {lon0, lat0};  // exactly, so that the step stays 0
  return offset_from(lon0, lat0, -share * leg.length * std::sin(leg.departure),
                     share * leg.length * std::cos(leg.departure));
}

}  // namespace pugmark
