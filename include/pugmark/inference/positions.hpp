#pragma once

#include <pugmark/data/steps.hpp>
#include <pugmark/numeric/random.hpp>

#include <cmath>
#include <cstdint>
#include <string>

namespace pugmark::inline PUGMARK_ISA {

struct PositionOptions {
  std::string step = "step";
  std::string angle = "angle";  ///< without this column, headings are independent and uniform
  double gps_error = 0;         ///< the standard deviation of each coordinate's error
  std::uint64_t seed = 1;
};

/// Walks each track from the origin, and sets the columns `x` and `y` to the fixes as a collar
/// would record them. derive_steps() gives the steps and turns that an analyst would then see.
inline void add_positions(Tracks& tracks, const PositionOptions& options = {}) {
  if (!(options.gps_error >= 0 && options.gps_error < infinity)) {
    throw InputError("the GPS error is ", options.gps_error,
                     "; give a standard deviation, 0 or more");
  }
  const Table& table = tracks.table();
  const Numbers& steps = table.numbers(options.step);
  const Numbers turns =
      table.has(options.angle) ? table.numbers(options.angle) : Numbers(steps.size(), missing);
  Random headings{options.seed, 1};
  Random errors{options.seed, 2};  // apart, so that the true path is the same for any error
  Numbers xs(steps.size());
  Numbers ys(steps.size());
  for (const auto& track : tracks.tracks()) {
    double x = 0;
    double y = 0;
    double heading = headings.uniform(-pi, pi);
    for (const auto row : tracks.rows(track)) {
      if (is_missing(steps[row])) {
        throw InputError("column '", options.step, "', ", table.place(row),
                         ": the step is missing, so later positions are unknown");
      }
      xs[row] = x + options.gps_error * errors.normal();
      ys[row] = y + options.gps_error * errors.normal();
      heading =
          wrap_angle(heading + (is_missing(turns[row]) ? headings.uniform(-pi, pi) : turns[row]));
      x += steps[row] * std::cos(heading);
      y += steps[row] * std::sin(heading);
    }
  }
  tracks.set({"x", std::move(xs)});
  tracks.set({"y", std::move(ys)});
}

}  // namespace pugmark::inline PUGMARK_ISA
