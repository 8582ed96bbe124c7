#pragma once

#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/search/collapse.hpp>
#include <pugmark/detail/search/maxima.hpp>
#include <pugmark/detail/search/scouts.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace pugmark::detail {

/// One fit within a search.
struct Climb {
  enum class State : std::uint8_t {
    idle,
    new_start,
    climbing,
    arrived,
    abandoned,
    collapsed,
    failed
  };

  /// How its start is made.
  enum class Move : std::uint8_t { afresh, lead, states, transitions };

  explicit Climb(const Domain& domain) : ascent(domain) {}

  Ascent ascent;
  State state = State::idle;
  int number = 0;  ///< its place in the search, which seeds it
  Move move = Move::afresh;
  Vector origin;  ///< unless it starts afresh: its lead, or the maximum that it changes
  double origin_value = -infinity;  ///< of the maximum that either comes from

  double before = -infinity;  ///< its value one leg ago
  double height = -infinity;  ///< once it has arrived, its value in double precision

  [[nodiscard]] double value() const { return ascent.best().value; }

  /// Whether it is only to better the transitions of a maximum.
  [[nodiscard]] bool refines() const { return move == Move::lead || move == Move::transitions; }

  /// Decides, after a leg, whether to go on. Any maximum above `interesting` is worth having.
  void review(const CollapseRule& rule, double interesting) {
    const double bar = refines() ? origin_value - Maxima::resolution : interesting;
    const double gain = value() - std::exchange(before, value());
    if (rule.find(ascent.best().point)) {
      state = State::collapsed;
    } else if (ascent.outcome() == Ascent::Outcome::failed) {
      state = State::failed;
    } else if (!ascent.running() || gain < 0.01) {
      state = State::arrived;
    } else if (value() + 8 * gain < bar) {  // out of reach in eight more legs at this pace
      state = State::abandoned;
    }
  }
};

/// Takes up to a vector of climbs through one leg of passes.
inline void climb_leg(std::span<Climb* const> climbs, Scouts& scouts) {
  constexpr int passes = 10;
  for (int round = 0; round < passes; ++round) {
    std::array<Request, width_of<FloatPack>> requests;
    std::size_t count = 0;
    for (Climb* climb : climbs) {
      if (climb->ascent.running()) requests[count++] = {&climb->ascent.trial()};
    }
    if (count == 0) return;
    scouts.run(std::span{requests}.first(count));
    for (Climb* climb : climbs) {
      if (climb->ascent.running()) climb->ascent.advance();
    }
  }
}

}  // namespace pugmark::detail
