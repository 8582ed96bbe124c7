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

inline Leg planar_leg(double x0, double y0, double x1, double y1) {
  const double heading = std::atan2(y1 - y0, x1 - x0);
  return {std::hypot(x1 - x0, y1 - y0), heading, heading};
}

/// Sets the columns `step` and `angle` from `x` and `y`. Row t holds the step from fix t to fix
/// t + 1 and the turn at fix t. A zero step has no heading, so both of its turns are missing.
/// So are those of a step for which `counts(row, length)` is false, and the step itself.
inline void derive_steps(Tracks& tracks,
                         Leg (*leg_between)(double, double, double, double) = planar_leg,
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

}  // namespace pugmark
