#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/location/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The plane on which one track is unrolled, as if the globe rolled along it. Lengths and turns
/// near the track are true, however far it goes: over a pole, or round the world.
class Plane {
 public:
  /// Moves the fixes onto it. Planar ones are only shifted, to start at the origin.
  Plane(std::span<NoisyFix> fixes, bool geographic)
      : charts_{{-infinity, fixes[0].x, fixes[0].y}}, geographic_(geographic) {
    for (std::size_t k = 0; k < fixes.size(); ++k) {
      NoisyFix& fix = fixes[k];
      Chart own = chart_at(charts_.back(), fix.x, fix.y);
      if (geographic && charts_.back().is_far_from(own)) {
        follow(fixes.subspan(k, std::min<std::size_t>(3, fixes.size() - k)));
        own = chart_at(charts_.back(), fix.x, fix.y);
      }
      fix.x = own.x;
      fix.y = own.y;
      fix.error = fix.error.rotated(own.turn);
      fix.further = fix.further.rotated(own.turn);
    }
  }

  /// A point that is near the track at some time, in the fixes' own coordinates.
  [[nodiscard]] std::array<double, 2> place_of(double time, double x, double y) const {
    const Chart& chart = chart_of(time);
    if (!geographic_) return {chart.lon + x, chart.lat + y};
    const double c = std::cos(chart.turn);
    const double s = std::sin(chart.turn);
    return offset_from(chart.lon, chart.lat, c * (x - chart.x) + s * (y - chart.y),
                       c * (y - chart.y) - s * (x - chart.x));
  }

  /// The same with its error, which is then to the east and north.
  [[nodiscard]] Position position_of(double time, const Position& own) const {
    const auto [lon, lat] = place_of(time, own.x, own.y);
    return {lon, lat, own.error.rotated(-chart_at(chart_of(time), lon, lat).turn)};
  }

 private:
  /// An azimuthal equidistant map, which serves from some time on.
  struct Chart {
    double from;
    double lon;
    double lat;
    double x = 0;  ///< where its centre is in the plane
    double y = 0;
    double turn = 0;  ///< of its east from the plane's x

    [[nodiscard]] double distance_to(const Chart& other) const {
      return std::hypot(other.x - x, other.y - y);
    }
    /// At 100 km, the map is out by 4 parts in 100,000.
    [[nodiscard]] bool is_far_from(const Chart& other) const { return distance_to(other) > 1e5; }
  };

  [[nodiscard]] const Chart& chart_of(double time) const {
    return *(std::ranges::upper_bound(charts_, time, {}, &Chart::from) - 1);
  }

  [[nodiscard]] Chart chart_at(const Chart& base, double lon, double lat) const {
    if (!geographic_) return {0, lon, lat, lon - base.lon, lat - base.lat};
    const Leg leg = geodesic_leg(base.lon, base.lat, lon, lat);
    const double heading = leg.departure + base.turn;  // anticlockwise from the plane's y
    return {0,
            lon,
            lat,
            base.x - leg.length * std::sin(heading),
            base.y + leg.length * std::cos(heading),
            leg.length > 0 ? heading - leg.arrival : base.turn};
  }

  /// Starts a chart at the nearest of the next few fixes, unless one is near: outliers must not.
  void follow(std::span<const NoisyFix> next) {
    const Chart base = charts_.back();
    Chart nearest{0, 0, 0, infinity};
    for (const NoisyFix& fix : next) {
      const Chart own = chart_at(base, fix.x, fix.y);
      if (base.distance_to(own) < base.distance_to(nearest)) nearest = own;
    }
    nearest.from = next[0].time;
    if (base.is_far_from(nearest)) charts_.push_back(nearest);
  }

  std::vector<Chart> charts_;
  bool geographic_;
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
