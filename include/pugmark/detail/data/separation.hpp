#pragma once

#include <pugmark/detail/data/fixes.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

// Whether some labels tell individuals apart, by what the rows do when they are put in order of
// time.

namespace pugmark::detail {

struct Sighting {
  double time;
  Spot spot;           ///< the origin if there are no positions
  std::int32_t group;  ///< what is taken for one individual so far
  std::int32_t row;
};

/// In order of group and time.
using Sightings = std::vector<Sighting>;

/// What happens where the label changes from one row of a group to the next.
class Separation {
 public:
  Separation(const Sightings& rows, const Labels& labels, bool placed) : rows_(std::ssize(rows)) {
    const RowList& code = labels.codes;
    std::vector<Index> last(labels.levels.size() + 1, -1);
    std::vector<Index> next(rows_, -1);
    Numbers since(rows_, missing);  // the wait from the row before with the same label
    Numbers own_waits;
    for (Index k = 0; k < rows_; ++k) {
      const Index before = std::exchange(last[code[k] + 1], k);
      if (before < 0 || rows[before].group != rows[k].group) {
        ++groups_;
        continue;
      }
      next[before] = k;
      own_waits.push_back(since[k] = rows[k].time - rows[before].time);
      clashes_left_ += clash(rows[before], rows[k], placed) ? 1 : 0;
      if (const double move = rows[before].spot.to(rows[k].spot); move > 0) {
        log_moves_ += std::log(move);
        ++moves_;
      }
    }
    const double usual = order_statistic(own_waits, 0.5);
    for (Index k = 0; k + 1 < rows_; ++k) {
      const Sighting& here = rows[k];
      const Sighting& other = rows[k + 1];
      if (here.group != other.group) continue;
      if (code[k] == code[k + 1]) {
        within_ += other.time - here.time;
        continue;
      }
      pauses_.push_back(other.time - here.time);
      clashes_ += clash(here, other, placed) ? 1 : 0;
      if (next[k] < 0) continue;
      const double wait = since[next[k]];
      ++resumed_;
      zigzags_ +=
          wait <= 5 * usual && 3 * here.spot.to(rows[next[k]].spot) < here.spot.to(other.spot) ? 1
                                                                                               : 0;
      scheduled_ +=
          wait > 0 && std::abs((is_missing(since[k]) ? usual : since[k]) - wait) <= 0.1 * wait ? 1
                                                                                               : 0;
    }
  }

  /// Two rows of one time, that are not one fix written twice.
  static bool clash(const Sighting& a, const Sighting& b, bool placed) {
    return a.time == b.time && (!placed || a.spot.to(b.spot) > 0);
  }

  /// The rows leap to another label's place, and each label goes on from where it was.
  [[nodiscard]] bool undoes_zigzags() const {
    return resumed_ >= 8 && 100 * zigzags_ >= 65 * resumed_;
  }
  /// Each label keeps its schedule while another's rows come between.
  [[nodiscard]] bool interleaves_schedules() const {
    return resumed_ >= 3 && 2 * scheduled_ >= resumed_;
  }
  /// Times repeat from one label to another, and seldom within one.
  [[nodiscard]] bool resolves_clashes() const {
    return clashes_ > 0 && 10 * clashes_ >= 3 * std::ssize(pauses_) &&
           4 * clashes_left_ <= clashes_;
  }
  /// Lower where rows of one label repeat fewer times and make shorter moves; among equals, for
  /// more labels.
  [[nodiscard]] double roughness() const {
    return log_moves_ / std::max(moves_, 1.0) +
           (10 * static_cast<double>(clashes_left_) - 1e-3 * static_cast<double>(groups_)) /
               static_cast<double>(rows_);
  }

  /// The labels follow one another, and seldom come back.
  [[nodiscard]] bool is_sequence() const { return std::ssize(pauses_) <= 2 * groups_; }

  /// The labels number bursts of fixes, which take little of the time between them.
  [[nodiscard]] bool numbers_bursts() const {
    Numbers pauses = pauses_;
    const double pause = order_statistic(pauses, 0.5);
    const Index count = std::ssize(pauses);
    return count >= 5 && count * count >= rows_ && pause < seconds_per_day &&
           (pause < 6 * 3600 ? 3 : 10) * within_ < pause * static_cast<double>(count);
  }

 private:
  Index rows_;
  Index groups_ = 0;   // with the labels
  Index resumed_ = 0;  // changes after which the first label comes back
  Index zigzags_ = 0;
  Index scheduled_ = 0;
  Index clashes_ = 0;
  Index clashes_left_ = 0;
  double log_moves_ = 0;
  double moves_ = 0;
  double within_ = 0;  // the time between rows of one label
  Numbers pauses_;     // at each change
};

/// Whether most rows leap far, and a few rows later are back: several individuals, taken as one.
inline bool alternates(const Sightings& rows) {
  Index leaps = 0;
  for (std::size_t k = 0; k + 2 < rows.size(); ++k) {
    const auto later =
        std::span{rows}.subspan(k + 2, std::min<std::size_t>(30, rows.size() - k - 2));
    const double leap = rows[k].spot.to(rows[k + 1].spot);
    const auto is_back = [&](const Sighting& other) {
      return other.group == rows[k].group && 10 * rows[k].spot.to(other.spot) < leap;
    };
    leaps += std::ranges::any_of(later, is_back) ? 1 : 0;
  }
  return leaps >= 10 && 10 * leaps > 7 * std::ssize(rows);
}

}  // namespace pugmark::detail
