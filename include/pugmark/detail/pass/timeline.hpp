#pragma once

#include <pugmark/detail/terms/design.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pugmark::detail {

/// All rows in order, with idle ones (-1) before a track where that keeps a cycle in step.
struct Timeline {
  RowList rows;
  Index period = 1;  ///< after which the classes of transition matrices repeat

  explicit Timeline(const Design& design) : moves_(&design.moves) {
    std::vector<Range> tracks;
    for (Index row = 0; row < std::ssize(design.moves); ++row) {
      if (design.moves[row] < 0) tracks.push_back({row, 0});
      ++tracks.back().size;
    }
    const Range longest = std::ranges::max(tracks, {}, &Range::size);
    for (Index p = std::min<Index>(longest_period, longest.size / 4); p > 0 && !design.per_row;
         --p) {
      if (alike(longest.first, longest.first + p, std::min(2 * longest_period, longest.size / 2)))
        period = p;
    }
    rows.reserve(design.moves.size());
    for (const Range track : tracks) {
      for (Index idle = 0; idle < period && track.size > 2 * period; ++idle) {
        if (!alike(track.first, longest.first + (std::ssize(rows) + idle) % period, period))
          continue;
        rows.insert(rows.end(), idle, -1);
        break;
      }
      for (Index row = track.first; row < track.end(); ++row)
        rows.push_back(static_cast<std::int32_t>(row));
    }
  }

  /// The row at a place, which may be beyond either end.
  [[nodiscard]] std::int32_t at(Index place) const {
    return place >= 0 && place < std::ssize(rows) ? rows[place] : -1;
  }

 private:
  static constexpr Index longest_period = 288;  // a day of 5-minute rows

  /// Whether the rows after two others are of the same classes.
  [[nodiscard]] bool alike(Index a, Index b, Index count) const {
    const std::int32_t* const after = moves_->data() + 1;
    return std::equal(after + a, after + a + count, after + b);
  }

  const RowList* moves_;
};

}  // namespace pugmark::detail
