#pragma once

#include <pugmark/detail/data/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

// Fixes that an animal cannot have reached, by a given speed or by what its own moves show.

namespace pugmark::detail {

/// Drops a fix that is too far from the one before it, unless the track then stays over there.
inline void drop_too_fast(Trail& trail, const PrepareOptions& options, Account& account) {
  const LegBetween leg = options.geographic ? geodesic_leg : planar_leg;
  const auto too_fast = [&](const Fix* a, const Fix* b) {
    return a != nullptr && b != nullptr &&
           leg(a->x, a->y, b->x, b->y).length > options.max_speed * (b->time - a->time);
  };
  std::vector<Fix*> located;
  for (Fix& fix : trail.fixes) {
    if (!fix.failed()) located.push_back(&fix);
  }
  const Index count = std::ssize(located);
  located.resize(count + 2);
  const Fix* before = nullptr;
  for (Index k = 0; k < count; ++k) {
    const bool onward = too_fast(located[k], located[k + 1]);
    const bool spike = before == nullptr ? onward && !too_fast(located[k + 1], located[k + 2])
                                         : too_fast(before, located[k]) &&
                                               (onward || !too_fast(before, located[k + 1]));
    if (spike) {
      located[k]->row = -1;
    } else {
      before = located[k];
    }
  }
  account.too_fast += trail.drop_marked();
}

struct Located {
  Fix* fix;
  Spot spot;

  [[nodiscard]] double to(const Located& other) const { return spot.to(other.spot); }
};

/// The fixes of a trail that have positions.
using Path = std::vector<Located>;

/// Some neighbouring fixes that look wrong.
struct Finding {
  enum class Kind : std::uint8_t {
    spike,    ///< one fix far out, between two that are close
    stretch,  ///< a few that impossible jumps cut off
    jump,     ///< the two ends of an impossible jump between long stretches
    travel,   ///< the ends of a move that is far beyond the usual, but that others bear out
  };

  Kind kind;
  std::int32_t individual;
  Fix first;
  Fix last;
  Index fixes;
  double distance;
};

/// How far an individual can move, as its own paths show. Travel that goes on in one direction
/// vouches for itself, so a migration is possible however small the other steps are.
class Reach {
 public:
  explicit Reach(const std::vector<Path>& paths) {
    Numbers values;
    for (const Path& path : paths) {
      for (std::size_t k = 1; k < path.size(); ++k)
        values.push_back(path[k].fix->time - path[k - 1].fix->time);
    }
    wait_ = order_statistic(values, 0.5);
    values.clear();
    for (const Path& path : paths) {
      for (std::size_t k = 0; k + 1 < path.size(); ++k) measure(path, k, values);
    }
    if (values.size() < 10) return;
    const auto count = static_cast<double>(values.size());
    usual = order_statistic(values, 0.95 * (count - 3) / (count - 1));
    const double habitual = order_statistic(values, 1 - (5 + count / 200) / count);
    shown_ = std::max(habitual, sustained);
    ordinary_ = order_statistic(values, 0.75);
  }

  double usual = infinity;              ///< 95% of the moves in one usual wait are shorter
  double sustained = 0;                 ///< the longest that was made twice running, and onward
  std::array<const Fix*, 2> fastest{};  ///< where that was

  /// A move's length, as a multiple of the longest that could be real. Over a gap that grows as a
  /// random walk's range does, or else as a straight journey's.
  [[nodiscard]] double excess(const Located& from, const Located& to, double limit) const {
    const double n = waits(from, to);
    const double cruising = sustained > 5 * usual ? 3 * sustained : usual;
    return from.to(to) / std::max(limit * std::sqrt(n), cruising * (n - 1));
  }

  /// Whether the move to fix k and one of the three on either side go the same way at a like speed.
  [[nodiscard]] bool is_part_of_journey(const Path& path, Index k) const {
    const auto speed = [&](Index to) {
      return path[to - 1].to(path[to]) / waits(path[to - 1], path[to]);
    };
    return std::ranges::any_of(
        std::array{k - 1, k + 1, k - 2, k + 2, k - 3, k + 3}, [&](Index other) {
          if (other < 1 || other >= std::ssize(path)) return false;
          const double onward = path[std::min(k, other) - 1].to(path[std::max(k, other)]);
          return speed(other) > 10 * ordinary_ && 10 * speed(other) > speed(k) &&
                 onward > path[k - 1].to(path[k]);
        });
  }

  // The longest real move in one usual wait. The closer the track comes back, the less it takes to
  // be false.
  [[nodiscard]] double jump_limit() const { return std::max(20 * usual, 4 * shown_); }
  [[nodiscard]] double spike_limit(double out, double apart) const {
    return 20 * apart < out ? std::max(std::min(10 * usual, 40 * ordinary_), 2 * shown_)
                            : std::max(10 * usual, 4 * shown_);
  }

 private:
  [[nodiscard]] double waits(const Located& from, const Located& to) const {
    return std::max((to.fix->time - from.fix->time) / wait_, 1.0);
  }

  void measure(const Path& path, std::size_t k, Numbers& moves) {
    const Located& a = path[k];
    const Located& b = path[k + 1];
    const double length = a.to(b);
    const double skipping_start = k > 0 ? path[k - 1].to(b) : infinity;
    const double skipping_end = k + 2 < path.size() ? a.to(path[k + 2]) : infinity;
    // The legs of a spike say nothing of the animal.
    const double shortcut = std::min(skipping_start, skipping_end);
    if (length > 0)
      moves.push_back((4 * shortcut < length ? shortcut : length) / std::sqrt(waits(a, b)));
    if (k + 2 >= path.size() || length <= sustained) return;
    const Located& c = path[k + 2];
    const double speed = std::min(length / waits(a, b), b.to(c) / waits(b, c));
    const bool onward = skipping_end >= std::max(length, b.to(c)) &&
                        (k == 0 || 2 * path[k - 1].to(c) >= skipping_end) &&
                        (k + 3 >= path.size() || 2 * a.to(path[k + 3]) >= skipping_end);
    if (!onward || speed <= sustained) return;
    sustained = speed;
    fastest = {a.fix, c.fix};
  }

  double wait_ = missing;
  double ordinary_ = infinity;  // three quarters of the moves are shorter
  double shown_ = infinity;     // the longest move that is no accident
};

/// Finds one individual's outliers, and unless they are to be kept, drops them.
class OutlierFinder {
 public:
  OutlierFinder(std::span<Trail> trails, const PrepareOptions& options,
                std::vector<Finding>& findings)
      : individual_(trails.front().individual),
        keep_(options.keep_outliers),
        paths_(paths_of(trails, options.geographic)),
        reach_(paths_),
        findings_(&findings) {
    if (reach_.sustained > 20 * reach_.usual)
      findings.push_back({Finding::Kind::travel, individual_, *reach_.fastest[0],
                          *reach_.fastest[1], 3, reach_.sustained});
    for (Path& path : paths_) {
      remove_spikes(path);
      cut_stretches(path, jumps_of(path));
    }
  }

 private:
  static std::vector<Path> paths_of(std::span<Trail> trails, bool geographic) {
    std::vector<Path> paths;
    for (const Trail& trail : trails) {
      Path& path = paths.emplace_back();
      path.reserve(trail.fixes.size());
      for (Fix& fix : trail.fixes) {
        if (!fix.failed()) path.push_back({&fix, {fix.x, fix.y, geographic}});
      }
    }
    return paths;
  }

  void leave_out(Finding::Kind kind, std::span<const Located> fixes, double distance) {
    findings_->push_back(
        {kind, individual_, *fixes.front().fix, *fixes.back().fix, std::ssize(fixes), distance});
    for (const Located& one : fixes) one.fix->row = keep_ ? one.fix->row : -1;
  }

  void remove_spikes(Path& path) {
    std::size_t kept = std::min<std::size_t>(path.size(), 1);
    for (std::size_t k = 1; k < path.size(); ++k) {
      const Located& before = path[kept - 1];
      const Located& after = path[std::min(k + 1, path.size() - 1)];
      const double out = std::min(before.to(path[k]), path[k].to(after));
      const double apart = before.to(after);
      const double limit = reach_.spike_limit(out, apart);
      if (4 * apart < out && out > limit / 2 &&
          std::max(reach_.excess(before, path[k], limit), reach_.excess(path[k], after, limit)) >
              1) {
        leave_out(Finding::Kind::spike, {&path[k], 1}, out);
      } else {
        path[kept++] = path[k];
      }
    }
    path.resize(kept);
  }

  /// The fixes that impossible jumps lead to, then the path's end. With no return to give it away,
  /// a jump must also stand well clear of the moves that are possible.
  [[nodiscard]] std::vector<Index> jumps_of(const Path& path) const {
    std::vector<std::pair<double, Index>> far;
    for (Index k = 1; k < std::ssize(path); ++k) {
      if (const double excess = reach_.excess(path[k - 1], path[k], reach_.jump_limit());
          excess > 0.5 && !reach_.is_part_of_journey(path, k))
        far.emplace_back(excess, k);
    }
    std::ranges::sort(far);
    std::vector<Index> jumps;
    for (double possible = 0.5; const auto& [excess, k] : far) {
      if (jumps.empty() && excess <= 2 * possible) {
        possible = excess;
      } else {
        jumps.push_back(k);
      }
    }
    std::ranges::sort(jumps);
    jumps.push_back(std::ssize(path));
    return jumps;
  }

  /// Drops short excursions, then short stretches at the ends. Other jumps only break the track.
  void cut_stretches(const Path& path, const std::vector<Index>& ends) {
    const Index size = std::ssize(path);
    const auto is_short = [&](Index fixes, double share) {
      return static_cast<double>(fixes) <= std::max(1.0, share * static_cast<double>(size));
    };
    const auto cut = [&](Index first, Index end, double distance) {
      leave_out(Finding::Kind::stretch, std::span{path}.subspan(first, end - first), distance);
    };
    const auto length = [&](Index k) { return path[k - 1].to(path[k]); };
    std::vector<Index> left;
    for (std::size_t k = 0; k + 1 < ends.size(); ++k) {
      const auto returns = [&](Index end) {
        return end < size && is_short(end - ends[k], 0.1) &&
               4 * path[ends[k] - 1].to(path[end]) < length(ends[k]);
      };
      const auto later =
          std::span{ends}.subspan(k + 1, std::min<std::size_t>(4, ends.size() - k - 1));
      const auto back = std::ranges::find_if(later, returns);
      if (back == later.end()) {
        left.push_back(ends[k]);
        continue;
      }
      cut(ends[k], *back, length(ends[k]));
      k += back - later.begin() + 1;
    }
    const auto body = std::ranges::find_if_not(left, [&](Index k) { return is_short(k, 0.15); });
    const auto tail =
        std::find_if(body, left.end(), [&](Index k) { return is_short(size - k, 0.15); });
    if (body != left.begin()) cut(0, *(body - 1), path.front().to(path[*(body - 1)]));
    if (tail != left.end()) cut(*tail, size, path[*tail - 1].to(path.back()));
    for (const Index k : std::span{body, tail}) {
      findings_->push_back(
          {Finding::Kind::jump, individual_, *path[k - 1].fix, *path[k].fix, 2, length(k)});
      path[k].fix->after_jump = !keep_;
    }
  }

  std::int32_t individual_;
  bool keep_;
  std::vector<Path> paths_;
  Reach reach_;
  std::vector<Finding>* findings_;
};

}  // namespace pugmark::detail
