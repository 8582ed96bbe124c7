#pragma once

#include <pugmark/detail/data/fixes.hpp>
#include <pugmark/detail/data/schedule.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <vector>

// Putting one individual's fixes on regular times.

namespace pugmark::detail {

inline constexpr double max_padding = 10'000'000;

/// One regular time, and the fix that it takes.
struct Slot {
  double time;
  /// With its real time. In an inserted row that is missing, and `row` is the previous fix's.
  Fix fix;

  [[nodiscard]] bool inserted() const { return is_missing(fix.time); }
};

/// One track.
using Slots = std::vector<Slot>;

/// Divides fixes into tracks at long gaps, and gives each track a grid of regular times.
class Regulariser {
 public:
  /// The interval and the longest gap must be set in `options`.
  explicit Regulariser(const PrepareOptions& options) : options_(options) {}

  Index adjacent = 0;  ///< pairs of fixes in consecutive slots
  Index even = 0;      ///< those of them that are an interval apart

  /// The tracks of one trail.
  std::vector<Slots> operator()(std::span<const Fix> all) {
    Fixes located;
    located.reserve(all.size());
    std::ranges::remove_copy_if(all, std::back_inserter(located), &Fix::failed);
    std::vector<Slots> runs;
    for (auto first = located.begin(); first != located.end();) {
      const auto last = std::adjacent_find(first, located.end(), [&](const Fix& a, const Fix& b) {
        return b.after_jump || breaks_track(b.time - a.time);
      });
      const std::span<const Fix> fixes{first, last == located.end() ? last : last + 1};
      first += std::ssize(fixes);
      Slots run = options_.interpolate ? interpolate(fixes) : snap(fixes);
      if (run.empty()) continue;
      place_failed_fixes(run, all);
      runs.push_back(std::move(run));
    }
    return runs;
  }

  /// About how many rows would be inserted, worked out before any is.
  [[nodiscard]] double padding(const std::vector<Trail>& trails) const {
    double rows = 0;
    for (const auto& [individual, fixes] : trails) {
      double before = missing;
      for (const Fix& fix : fixes) {
        if (fix.failed()) continue;
        const double wait = fix.time - std::exchange(before, fix.time);
        if (wait > 0 && !breaks_track(wait)) rows += std::max(wait / options_.interval - 1, 0.0);
      }
    }
    return rows;
  }

  [[nodiscard]] bool gives_step(const Slot& a, const Slot& b) const {
    return options_.interpolate || std::abs(b.fix.time - a.fix.time - options_.interval) <=
                                       options_.tolerance * options_.interval;
  }

 private:
  [[nodiscard]] bool breaks_track(double wait) const {
    return wait > options_.max_gap + options_.tolerance * options_.interval;
  }

  /// Empty slots, numbered from the origin.
  [[nodiscard]] Slots slots(double origin, double first, double last) const {
    Slots run(static_cast<std::size_t>(last - first + 1));
    for (double k = first; Slot & slot : run)
      slot = {origin + k++ * options_.interval, {missing, missing, missing, -1}};
    return run;
  }

  /// Each slot takes the fix nearest its time. A collar's clock drifts and restarts, so a fix can
  /// be far from its slot and still be exactly an interval from the next.
  Slots snap(std::span<const Fix> fixes) {
    const double interval = options_.interval;
    const double origin = grid_origin(std::views::transform(fixes, &Fix::time), interval);
    Numbers places;
    for (const Fix* before = nullptr; const Fix& fix : fixes) {
      const double exact = (fix.time - origin) / interval;
      // Halfway between slots, jitter would send neighbours to the same one.
      const double in_step = before == nullptr
                                 ? missing
                                 : places.back() + std::round((fix.time - before->time) / interval);
      places.push_back(std::abs(exact - in_step) <= 0.55 ? in_step : std::floor(exact + 0.5));
      before = &fix;
    }
    const auto [first, last] = std::ranges::minmax(places);
    Slots run = slots(origin, first, last);
    for (std::size_t k = 0; k < fixes.size(); ++k) {
      Slot& slot = run[static_cast<std::size_t>(places[k] - first)];
      if (!(std::abs(slot.fix.time - slot.time) <= std::abs(fixes[k].time - slot.time)))
        slot.fix = fixes[k];
    }
    drop_strays(run);
    return run;
  }

  /// Drops fixes that are neither near their slot nor part of a step.
  void drop_strays(Slots& run) {
    std::vector<bool> steps(run.size() + 1);  // into each slot
    for (std::size_t k = 1; k < run.size(); ++k) {
      steps[k] = gives_step(run[k - 1], run[k]);
      adjacent += run[k - 1].inserted() || run[k].inserted() ? 0 : 1;
      even += steps[k] ? 1 : 0;
    }
    for (std::size_t k = 0; k < run.size(); ++k) {
      const bool off_time =
          std::abs(run[k].fix.time - run[k].time) > options_.tolerance * options_.interval;
      if (off_time && !steps[k] && !steps[k + 1]) run[k].fix = {missing, missing, missing, -1};
    }
    while (!run.empty() && run.back().inserted()) run.pop_back();
    run.erase(run.begin(), std::ranges::find_if_not(run, &Slot::inserted));
  }

  /// A straight line says little about a longer wait than three intervals, so those stay missing.
  [[nodiscard]] Slots interpolate(std::span<const Fix> fixes) const {
    const double interval = options_.interval;
    const double origin = grid_origin(std::views::transform(fixes, &Fix::time), interval);
    Slots run = slots(origin, std::ceil((fixes.front().time - origin) / interval),
                      std::floor((fixes.back().time - origin) / interval));
    std::int32_t used = -1;
    for (std::size_t k = 0; Slot & slot : run) {
      while (k + 1 < fixes.size() && fixes[k + 1].time <= slot.time) ++k;
      const Fix& a = fixes[k];
      const Fix& b = fixes[std::min(k + 1, fixes.size() - 1)];
      const double share = b.time > a.time ? (slot.time - a.time) / (b.time - a.time) : 0;
      const Fix& nearest = share < 0.5 ? a : b;
      const bool known = share == 0 || b.time - a.time <= 3 * interval;
      const bool own =
          known && std::abs(nearest.time - slot.time) <= interval / 2 && nearest.row != used;
      slot.fix = {own ? nearest.time : missing, share == 0 ? a.x : missing,
                  share == 0 ? a.y : missing, nearest.row};
      used = own ? nearest.row : used;
      if (share == 0 || !known) continue;
      const auto place = options_.geographic
                             ? geodesic_between(a.x, a.y, b.x, b.y, share)
                             : std::array{std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
      slot.fix.x = place[0];
      slot.fix.y = place[1];
    }
    return run;
  }

  /// A failed fix still has its other columns, so it takes its slot if that is empty.
  void place_failed_fixes(Slots& run, std::span<const Fix> all) const {
    const double start = run.front().time;
    for (auto fix = std::ranges::lower_bound(all, start, {}, &Fix::time);
         fix != all.end() && fix->time <= run.back().time; ++fix) {
      Slot& slot = run[std::llround((fix->time - start) / options_.interval)];
      if (fix->failed() && slot.inserted() && slot.fix.failed()) slot.fix = *fix;
    }
    for (std::size_t k = 1; k < run.size(); ++k) {
      if (run[k].fix.row < 0) run[k].fix.row = run[k - 1].fix.row;
    }
  }

  PrepareOptions options_;
};

}  // namespace pugmark::detail
