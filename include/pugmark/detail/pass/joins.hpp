#pragma once

#include <pugmark/detail/linear/slice.hpp>
#include <pugmark/detail/simd/semiring.hpp>

#include <cmath>
#include <cstdint>

namespace pugmark::detail {

/// What each stretch assumed at its two ends, beside what its neighbours found there. If they all
/// agree, the stretches together are the recursion over the whole, to rounding (Maleki, Musuvathi
/// and Mytkowicz 2014).
class Joins {
 public:
  enum End : std::uint8_t { start, finish };

  Joins(Index states, Index stretches)
      : states_(states), assumed_(2 * states, stretches), found_(assumed_) {}

  /// Whether the margins give the assumptions, or else an earlier round.
  bool guessing = true;

  void clear() {
    guessing = true;
    assumed_.setZero();
    found_.setZero();
  }

  /// Notes a sheet's guess at one end, or replaces it by what an earlier round found.
  void assume(End end, Index sheet, Pack* vector, Index size) {
    each_entry(end, sheet, size, [&](Index entry, Index stretch, Index j, int lane) {
      if (guessing) assumed_(entry, stretch) = vector[j][lane];
      vector[j][lane] = assumed_(entry, stretch);
      if (stretch == (end == start ? 0 : found_.cols() - 1))
        found_(entry, stretch) = vector[j][lane];
    });
  }

  /// Tells the neighbours of a sheet's stretches what they should have assumed at that end.
  void report(End end, Index sheet, const Pack* vector, Index size) {
    each_entry(end, sheet, size, [&](Index entry, Index stretch, Index j, int lane) {
      const Index neighbour = stretch + (end == start ? 1 : -1);
      if (neighbour >= 0 && neighbour < found_.cols()) found_(entry, neighbour) = vector[j][lane];
    });
  }

  /// How many entries these sheets assumed wrongly. If any, they all take what was found instead.
  /// Each entry must agree, however small, as later rows may favour its state by any margin.
  Index correct(Range sheets, Arithmetic arithmetic) {
    const double least = arithmetic == Arithmetic::scaled ? 0 : 10;
    const Index first = sheets.first * pack_width * found_.rows();
    const Index count = sheets.size * pack_width * found_.rows();
    Index wrong = 0;
    for (Index k = first; k < first + count; ++k) {
      const double size = least + std::min(std::abs(found_(k)), std::abs(assumed_(k)));
      if (found_(k) != assumed_(k) && !(std::abs(found_(k) - assumed_(k)) <= 1e-12 * size)) ++wrong;
    }
    if (wrong > 0) std::copy_n(&found_(first), count, &assumed_(first));
    return wrong;
  }

 private:
  template <class Visit>
  void each_entry(End end, Index sheet, Index size, Visit visit) const {
    for (int lane = 0; lane < pack_width; ++lane) {
      for (Index j = 0; j < size; ++j) visit(end * states_ + j, sheet * pack_width + lane, j, lane);
    }
  }

  Index states_;
  Matrix assumed_;  // per stretch: the forward vector before it, then the backward one at its end
  Matrix found_;
};

}  // namespace pugmark::detail
