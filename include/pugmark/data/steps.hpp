#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/numeric/special.hpp>

#include <cmath>
#include <functional>

namespace pugmark {

/// The way from one fix to the next. Headings run anticlockwise, so that left turns are positive.
struct Leg {
  double length;
  double departure;
  double arrival;
};

using LegBetween = Leg (*)(double x0, double y0, double x1, double y1);

inline Leg planar_leg(double x0, double y0, double x1, double y1) {
  const double heading = std::atan2(y1 - y0, x1 - x0);
  return {std::hypot(x1 - x0, y1 - y0), heading, heading};
}

/// Sets the columns `step` and `angle` from `x` and `y`. Row t holds the step from fix t to fix
/// t + 1 and the turn at fix t. A zero step has no heading, so both of its turns are missing.
/// So are those of a step for which `counts(row, length)` is false, and the step itself.
inline void derive_steps(Tracks& tracks, LegBetween leg_between = planar_leg,
                         const std::function<bool(Index, double)>& counts = {}) {
  const Numbers& x = tracks.table().numbers("x");
  const Numbers& y = tracks.table().numbers("y");
  Numbers steps(x.size(), missing);
  Numbers turns(x.size(), missing);
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    double arrival = missing;
    for (std::size_t t = 0; t + 1 < rows.size(); ++t) {
      const auto from = rows[t];
      const auto to = rows[t + 1];
      const bool known = !is_missing(x[from] + y[from] + x[to] + y[to]);
      Leg leg =
          known ? leg_between(x[from], y[from], x[to], y[to]) : Leg{missing, missing, missing};
      if (counts && !counts(from, leg.length)) leg.length = missing;
      steps[from] = leg.length;
      if (leg.length > 0) turns[from] = wrap_angle(leg.departure - arrival);
      arrival = leg.length > 0 ? leg.arrival : missing;
    }
  }
  tracks.set({"step", std::move(steps)});
  tracks.set({"angle", std::move(turns)});
}

/// For each row, the turn that would set off from its fix on a compass bearing, which
/// `bearing(row)` gives in degrees clockwise from north (or from the y axis). Missing where there
/// is no step into the fix.
template <class Bearing>
Numbers turns_toward(const Tracks& tracks, Bearing bearing, LegBetween leg_between = planar_leg) {
  const Numbers& x = tracks.table().numbers("x");
  const Numbers& y = tracks.table().numbers("y");
  const double north = leg_between(0, 0, 0, 1).departure;
  Numbers turns(x.size(), missing);
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (std::size_t t = 1; t < rows.size(); ++t) {
      const auto from = rows[t - 1];
      const auto to = rows[t];
      if (is_missing(x[from] + y[from] + x[to] + y[to])) continue;
      const Leg leg = leg_between(x[from], y[from], x[to], y[to]);
      if (leg.length > 0) turns[to] = wrap_angle(north - bearing(to) * pi / 180 - leg.arrival);
    }
  }
  return turns;
}

/// The same for the way to one place.
inline Numbers turns_toward(const Tracks& tracks, double goal_x, double goal_y,
                            LegBetween leg_between = planar_leg) {
  const Numbers& x = tracks.table().numbers("x");
  const Numbers& y = tracks.table().numbers("y");
  const double north = leg_between(0, 0, 0, 1).departure;
  const auto bearing = [&](Index row) {
    const Leg way = leg_between(x[row], y[row], goal_x, goal_y);
    return way.length > 0 ? (north - way.departure) * 180 / pi : missing;
  };
  return turns_toward(tracks, bearing, leg_between);
}

}  // namespace pugmark
