#pragma once

#include <pugmark/fit/result.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// The different maxima that a search has found, from the best.
class Maxima {
 public:
  /// Fits that end closer than this have found the same maximum, for any practical purpose.
  static constexpr double resolution = 0.1;

  struct Entry : Maximum {
    Vector point;
  };

  void add(double value, const Vector& point, int fits = 1) {
    auto place = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.log_likelihood < value + resolution; });
    if (place == entries_.end() || place->log_likelihood <= value - resolution) {
      place = entries_.insert(place, {{value, 0}, point});
    }
    place->fits += fits;
    if (value > place->log_likelihood) *place = {{value, place->fits}, point};
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] Index size() const { return std::ssize(entries_); }

  /// The value at a rank, from 0; minus infinity if there are not that many.
  [[nodiscard]] double value(Index rank) const {
    return rank < size() ? entries_[rank].log_likelihood : -infinity;
  }

 private:
  std::vector<Entry> entries_;
};

/// What a search comes back with.
struct Findings {
  Maxima maxima{};
  Evidence evidence{};
  Vector last_resort{};  ///< what to report if no fit arrived
  bool cancelled = false;
};

}  // namespace pugmark::detail
