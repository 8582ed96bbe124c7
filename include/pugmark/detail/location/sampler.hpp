#pragma once

#include <pugmark/detail/function_ref.hpp>
#include <pugmark/detail/location/estimation.hpp>
#include <pugmark/detail/location/hindsight.hpp>
#include <pugmark/numeric/random.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Draws of a route's marks and of its path. Each mark is drawn with the path integrated out
// (Gerlach, Carter and Kohn 2000): given a path, it could hardly change.

namespace pugmark::inline PUGMARK_ISA::location_detail {

inline constexpr int max_walk_states = 6;

/// A stream of random numbers for each element of a Pack.
class Dice {
 public:
  Dice(std::uint64_t seed, int first_stream) {
    for (int lane = 0; lane < pack_width; ++lane) streams_.emplace_back(seed, first_stream + lane);
  }

  Pack normal() {
    return each([](Random& random, int /*lane*/) { return random.normal(); });
  }
  Pack gamma(Pack shape) {
    return each([&](Random& random, int lane) { return random.gamma(shape[lane]); });
  }

  /// An index, from the logs of the odds, which it overwrites.
  Pack choose(std::span<Pack> odds) {
    Pack top = odds[0];
    for (const Pack& own : odds) top = larger(top, own);
    Pack total{};
    for (Pack& own : odds) own = total += detail::exp_without_overflow(own - top);
    const Pack mark = total * each([](Random& random, int /*lane*/) { return random.uniform(); });
    Pack chosen{};
    for (const Pack& own : odds) chosen += own < mark ? broadcast(1) : Pack{};
    return chosen;
  }

 private:
  template <class Draw>
  Pack each(Draw draw) {
    Pack values{};
    for (int lane = 0; lane < pack_width; ++lane) values[lane] = draw(streams_[lane], lane);
    return values;
  }

  std::vector<Random> streams_;
};

/// The entry that each element's index names.
inline Pack pick(Pack index, const Pack* entries, Index count, Index stride = 1) {
  Pack value = entries[0];
  for (Index k = 1; k < count; ++k)
    value = index == static_cast<double>(k) ? entries[k * stride] : value;
  return value;
}

/// One route under one set of parameters.
class RouteSampler {
 public:
  /// From this inflation on, a fix counts as an outlier.
  static constexpr double gross = 100;

  /// `room` is only memory to reuse.
  RouteSampler(const Route& route, const WalkParameters& walk, Marks& marks, Dice& dice,
               std::vector<Hindsight>& room)
      : route_(&route), walk_(&walk), marks_(&marks), dice_(&dice), later_(&room) {
    look_back();
  }

  /// Draws each inflation and state anew. `switches` has the log probabilities of going from each
  /// state to each, row by row.
  void draw_marks(std::span<const ErrorKind> kinds, std::span<const Pack> switches) {
    Belief belief = route_->start();
    for (Range cell; cell.end() < std::ssize(route_->stops);) {
      cell = {cell.end(), 1};
      while (cell.end() < std::ssize(route_->stops) && !route_->stops[cell.end() - 1].border)
        ++cell.size;
      Belief after = belief;
      cross(cell, marks_->states[route_->stops[cell.first].cell], after,
            [&](Index k) { draw_inflation(k, after, kinds); });
      belief = walk_->gaits.size() == 1 ? after : draw_state(cell, belief, switches);
    }
  }

  /// Gives `on_row` each row's number and position along one path.
  void draw_path(detail::FunctionRef<void(Index, const Two&)> on_row) {
    Belief belief = route_->start();
    belief.move(restart(gait(0), broadcast(1)));
    for (Index k = 0; const Route::Stop& stop : route_->stops) {
      belief.move(Stride{gait(stop.cell), stop.wait, Pack{}}.motion());
      if (stop.fix >= 0) belief.observe(sighting(stop.fix));
      if (stop.border) belief.move(restart_after(stop.cell, marks_->states[stop.cell]));
      if (stop.row >= 0) {
        const Four deviates{dice_->normal(), dice_->normal(), dice_->normal(), dice_->normal()};
        belief = {Posterior{belief, (*later_)[k]}.at(deviates)};
        on_row(stop.row, {belief.mean[0], belief.mean[1]});
      }
      ++k;
    }
  }

 private:
  [[nodiscard]] Gait gait(Index cell) const { return walk_->gait(marks_->states[cell]); }
  [[nodiscard]] Sighting sighting(Index fix) const {
    return walk_->sighting(route_->fixes[fix], marks_->inflations[fix]);
  }
  /// A new state starts with a velocity of its own.
  [[nodiscard]] Motion restart_after(Index cell, Pack state) const {
    return restart(gait(cell + 1), differs(state, marks_->states[cell + 1]));
  }

  /// What the later fixes say at each stop; at a border, that just after it.
  void look_back() {
    later_->resize(route_->stops.size());
    Hindsight hindsight;
    for (Index k = std::ssize(route_->stops) - 1; k >= 0; --k) {
      const Route::Stop& stop = route_->stops[k];
      (*later_)[k] = hindsight;
      if (stop.border) hindsight.move_back(restart_after(stop.cell, marks_->states[stop.cell]));
      if (stop.fix >= 0) hindsight.observe(sighting(stop.fix));
      hindsight.move_back(Stride{gait(stop.cell), stop.wait, Pack{}}.motion());
    }
  }

  /// Takes a belief over a cell's stops in some state, and calls `before_fix(stop)` on the way.
  void cross(Range stops, Pack state, Belief& belief,
             detail::FunctionRef<void(Index)> before_fix) const {
    const Index cell = route_->stops[stops.first].cell;
    const Gait own = walk_->gait(state);
    Pack fresh = cell == 0 ? broadcast(1) : differs(state, marks_->states[cell - 1]);
    for (Index k = stops.first; k < stops.end(); ++k) {
      const Route::Stop& stop = route_->stops[k];
      belief.move(Stride{own, stop.wait, std::exchange(fresh, Pack{})}.motion());
      if (stop.fix < 0) continue;
      before_fix(k);
      belief.observe(sighting(stop.fix));
    }
  }

  /// Errors are a mixture of normal ones, of which the widest allow any outlier. A fix is judged by
  /// where all the others put the animal.
  void draw_inflation(Index k, const Belief& belief, std::span<const ErrorKind> kinds) {
    static constexpr std::array inflations{1.0, 9.0, gross, 1e4, 1e6, 1e9};
    static const auto log_shares = [] {
      std::array shares{std::array{0.97, 0.025, 0.004, 0.0005, 0.00025, 0.00025},
                        std::array{0.85, 0.12, 0.025, 0.003, 0.001, 0.001}};
      for (auto& own : shares) {
        for (double& share : own) share = std::log(share);
      }
      return shares;
    }();
    const Index number = route_->stops[k].fix;
    const NoisyFix& fix = route_->fixes[number];
    const Posterior others{belief, (*later_)[k]};
    const Four mean = others.at();
    const Spread spread = others.position_spread();
    const Spread error = walk_->sighting(fix, broadcast(1)).error;
    std::array<Pack, inflations.size()> factors{};
    std::array<Pack, inflations.size()> odds{};
    for (std::size_t j = 0; j < odds.size(); ++j) {
      factors[j] = broadcast(inflations[j]);
      odds[j] = log_shares[kinds[fix.kind].heavy_tails ? 1 : 0][j] +
                (spread + error * factors[j]).log_density({fix.x - mean[0], fix.y - mean[1]});
    }
    marks_->inflations[number] = pick(dice_->choose(odds), factors.data(), std::ssize(factors));
  }

  /// Returns the belief at the cell's end, under the state that is drawn.
  Belief draw_state(Range stops, const Belief& before, std::span<const Pack> switches) {
    const Index n = std::ssize(walk_->gaits);
    const Route::Stop& last = route_->stops[stops.end() - 1];
    const Hindsight& later = (*later_)[stops.end() - 1];
    const Four there = later.slope_at(before.mean);
    std::array<Pack, max_walk_states> odds{};
    for (Index j = 0; j < n; ++j) {
      const Pack state = broadcast(static_cast<double>(j));
      Belief& belief = ends_[j] = before;
      cross(stops, state, belief,
            [&](Index k) { odds[j] += belief.log_density(sighting(route_->stops[k].fix)); });
      if (last.cell > 0) odds[j] += pick(marks_->states[last.cell - 1], &switches[j], n, n);
      if (!last.border) continue;
      Belief next = belief;
      next.move(restart_after(last.cell, state));
      odds[j] += pick(marks_->states[last.cell + 1], &switches[j * n], n) +
                 Posterior{next, later}.log_likelihood(before.mean, there);
    }
    const Pack drawn = marks_->states[last.cell] = dice_->choose(std::span{odds}.first(n));
    Belief after = ends_[0];
    for (Index j = 1; j < n; ++j) {
      const auto chosen = drawn == static_cast<double>(j);
      for (int k = 0; k < 4; ++k) {
        after.mean[k] = chosen ? ends_[j].mean[k] : after.mean[k];
        for_each(0, 4, [&](int l) {
          after.variance[k][l] = chosen ? ends_[j].variance[k][l] : after.variance[k][l];
        });
      }
    }
    return after;
  }

  const Route* route_;
  const WalkParameters* walk_;
  Marks* marks_;
  Dice* dice_;
  std::vector<Hindsight>* later_;
  std::array<Belief, max_walk_states> ends_{};
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
