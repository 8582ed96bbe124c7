#pragma once

#include <pugmark/data/preparation.hpp>
#include <pugmark/detail/location/plane.hpp>
#include <pugmark/location/imputations.hpp>
#include <pugmark/numeric/progress.hpp>

#include <array>
#include <cstdint>
#include <vector>

// What locate() takes and gives.

namespace pugmark::inline PUGMARK_ISA {

struct LocateOptions {
  PrepareOptions fixes{};  ///< as for prepare(), but for `tolerance` and `interpolate`
  /// A standard deviation for the fixes that have no error of their own; estimated unless given.
  double error = missing;
  bool own_times = false;  ///< a row for each of the table's, and no regular ones
  int draws = 0;
  int states = 3;  ///< that the walk switches between
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 for one per core; the result is the same for any number
  OnProgress progress{};
};

namespace location_detail {

struct DrawnTrack {
  Plane plane;
  std::vector<std::array<Numbers, 2>> draws;
};

}  // namespace location_detail

/// Its tracks have the columns id, track, time, x, y, sd_x, sd_y, hour and inserted. The positions
/// are posterior means, whose steps are shorter and straighter than the animal's: take those of a
/// draw().
struct LocatedTracks : Prepared {
  /// Each of the table's rows that a track covers, in order of time, with the row of the tracks in
  /// whose step it falls.
  std::vector<std::array<std::int32_t, 2>> members{};
  /// The share of the steps' mean square by which draws differ; missing without draws.
  double error_share = missing;
  std::vector<bool> has_step{};  ///< false at the end of a track, and far from any fix
  std::vector<location_detail::DrawnTrack> drawn{};

  [[nodiscard]] int draws() const { return static_cast<int>(drawn.front().draws.size()); }

  /// The tracks with the `step` and `angle` of one draw and, unless `steps_only`, its `x` and `y`.
  [[nodiscard]] Tracks draw(int number, bool steps_only = false) const {
    if (number < 0 || number >= draws())
      throw InputError("there is no draw ", number, "; there are ", draws(), ", from 0");
    std::array<Numbers, 2> axes;
    for (const auto& track : drawn) {
      for (const int k : {0, 1})
        axes[k].insert(axes[k].end(), track.draws[number][k].begin(), track.draws[number][k].end());
    }
    Tracks own = tracks;
    own.set({"x", axes[0]});
    own.set({"y", axes[1]});
    derive_steps(own, planar_leg, [&](Index row, double /*length*/) { return has_step[row]; });
    const Table& means = tracks.table();
    const Numbers& time = means.numbers("time");
    const Numbers& track = means.numbers("track");
    for (Index row = 0; row < own.rows() && !steps_only; ++row) {
      const auto place = drawn[static_cast<Index>(track[row]) - 1].plane.place_of(
          time[row], axes[0][row], axes[1][row]);
      for (const int k : {0, 1}) axes[k][row] = place[k];
    }
    own.set(steps_only ? means.column("x") : Column{"x", std::move(axes[0])});
    own.set(steps_only ? means.column("y") : Column{"y", std::move(axes[1])});
    return own;
  }

  /// The steps and turns of all the draws. This object must outlive them.
  [[nodiscard]] Imputations imputations() const& {
    return {draws(), [this](int number) { return draw(number, true); }};
  }
  void imputations() && = delete;
};

}  // namespace pugmark::inline PUGMARK_ISA
