#pragma once

// What the recursions take and give. P is the vector type, a Pack or a FloatPack.

#include <pugmark/detail/simd/bouts.hpp>

#include <cstdint>

namespace pugmark::detail {

inline constexpr int max_states = 64;

/// The input of a recursion over one block of rows. Tables are laid out as PackTables.
template <class P>
struct ChainBlockOf {
  Phases phases;
  Index rows = 0;
  /// Per row, the matrix that leads into it; on a track's first row, ~(its initial distribution).
  const std::int32_t* moves = nullptr;
  Index first_matrix = 0;  ///< the number of the first one in `matrices`
  const ElementOf<P>* matrices = nullptr;
  const ElementOf<P>* initials = nullptr;
  const ElementOf<P>* dwells = nullptr;  ///< the tables of Phases
  /// Per row and set: the forward vector before the row, then the row's rescaled densities.
  ElementOf<P>* history = nullptr;
};

template <class P>
struct ForwardSumsOf {
  /// What can underflow between two rescalings, times a margin of more than 1e20. Single precision
  /// has no room for a bound, and only notices a vector that is nearly gone.
  static constexpr ElementOf<P> fresh_doubt = single_precision<P> ? 1e-30 : 1e-280;

  P removed{};    ///< the sum of what each row's log densities are measured from
  P log_scale{};  ///< the log of all that rescaling has removed
  P total{};      ///< of the last forward vector
  /// A bound on what scaled arithmetic has lost to underflow. Rescaling enlarges it. It is settled
  /// at a row where every state's probability exceeds it, as the loss is then below rounding.
  P doubt{};

  [[nodiscard]] bool exact(int set) const { return total[set] >= doubt[set] + fresh_doubt; }
};

template <class P>
struct BackwardSumsOf {
  ElementOf<P>* backward = nullptr;  ///< the backward vector, carried from block to block
  ElementOf<P>* weights = nullptr;   ///< receives the smoothed probabilities
  /// Where each row has a matrix of its own, this receives each row's expected transitions.
  ElementOf<P>* row_counts = nullptr;
  /// Otherwise they are added up here, for each matrix, whose rows each fill whole packs. They are
  /// yet to be multiplied by their probabilities, as are the two that follow.
  P* transition_sums = nullptr;
  ElementOf<P>* initial_sums = nullptr;
  ElementOf<P>* dwell_sums = nullptr;
};

using ChainBlock = ChainBlockOf<Pack>;
using ForwardSums = ForwardSumsOf<Pack>;

}  // namespace pugmark::detail
