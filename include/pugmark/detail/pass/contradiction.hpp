#pragma once

#include <pugmark/detail/pass/forward.hpp>

#include <cmath>
#include <string>

namespace pugmark::detail {

/// The first row of an impossible sequence, which `forward` has just run, that no path reaches.
inline Index first_impossible_row(const PreparedData& problem, Forward& forward, Range sequence) {
  Matrix joint(2 * problem.model.states(), problem.model.groups());
  Index found = sequence.end() - 1;
  each_block(sequence, Lanes::one_set(), [&](Range block) {
    for (int group = 0; group < problem.model.groups(); ++group) forward.enter(group, block);
    for (Index row = block.first; row < std::min(block.end(), found); ++row) {
      forward.filter(row, joint);
      if (!(sum(joint) > 0)) found = row;
    }
  });
  return found;
}

inline InputError contradiction_at(const PreparedData& problem, const Tracks& tracks, Index row) {
  const Numbers& known = problem.observations.known;
  const auto place = [&](Index t) { return tracks.table().place(tracks.order()[t]); };
  constexpr std::string_view cause =
      "a forbidden transition, a fixed value or the initial distribution rules it out";
  if (known.empty() || is_missing(known[row]))
    return InputError(place(row), " is impossible in every state: ", cause,
                      "; correct the row, or relax the constraint");
  std::string after;
  for (Index t = row; problem.design.moves[t] >= 0 && after.empty(); --t) {
    if (!is_missing(known[t - 1]))
      after = concatenate(" after state ", known[t - 1] + 1, " at ", place(t - 1));
  }
  return InputError("column '", problem.model.known_states, "', ", place(row), ": state ",
                    known[row] + 1, " is impossible", after, ": ", cause,
                    "; correct the state, or relax the constraint");
}

/// Throws, with the first row at fault, if the data has probability 0 at this point.
inline void refuse_contradiction(const PreparedData& problem, const Tracks& tracks,
                                 const Vector& point) {
  Forward forward{problem, Lanes::one_set(), Forward::Memory::sequence};
  forward.load(0, point);
  forward.run_all(Arithmetic::scaled, [&](Range sequence) {
    if (!std::isfinite(forward.outcome(0).log_likelihood))
      throw detail::contradiction_at(problem, tracks,
                                     detail::first_impossible_row(problem, forward, sequence));
  });
}

/// refuse_contradiction() if the tracks have known states. Otherwise it saves that pass.
inline void check_known_states(const PreparedData& problem, const Tracks& tracks,
                               const Vector& point) {
  if (!problem.observations.known.empty()) refuse_contradiction(problem, tracks, point);
}

}  // namespace pugmark::detail
