#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/detail/pass/free_coordinates.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/inference/pass.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace pugmark::detail {

/// The observed information in the units of FreeCoordinates, from differences of the exact
/// gradient. Independent levels all move in the same pass, so its cost does not grow with their
/// count.
class ObservedInformation {
 public:
  struct Branch {
    Matrix own;       ///< its information, given the common coordinates
    Matrix response;  ///< how far its maximum (across) falls as each common coordinate (down) rises
  };

  /// How many points a difference takes besides the maximum. One gives three digits, and two six.
  enum Sides : std::uint8_t { one_side = 1, both_sides = 2 };

  Matrix common;  ///< with the branches integrated out
  std::vector<Branch> branches;

  ObservedInformation(const Problem& problem, const Evaluation& at, const FreeCoordinates& free,
                      Sides sides, int threads, const OnProgress& progress)
      : common(free.size(), free.size()) {
    const Matrix falls = gradient_falls(problem, at, moves_of(free), sides, threads, progress);
    const auto slope = [&](Index move, const One& moved, const One& seen) {
      return falls(seen.index, move) * seen.unit / (step(moved) * static_cast<int>(sides));
    };
    const auto fill = [&](Matrix& square, const Some& some, Index first_move) {
      for (Index k = 0; k < square.rows(); ++k) {
        for (Index l = 0; l <= k; ++l) {
          square(k, l) = square(l, k) =
              (slope(first_move + k, some[k], some[l]) + slope(first_move + l, some[l], some[k])) /
              2;
        }
      }
    };
    fill(common, free.common, 0);
    for (const Some& some : free.branches) {
      const Index size = std::ssize(some);
      Matrix own = Matrix::Constant(size, size, some[0].information);
      if (std::ssize(branches) < free.levels) fill(own, some, free.size());
      Matrix cross(size, free.size());
      for (Index k = 0; k < cross.size(); ++k)
        cross(k) = slope(k / size, free.common[k / size], some[k % size]);
      eliminate(std::move(own), cross);
    }
  }

 private:
  using One = FreeCoordinates::One;
  using Some = FreeCoordinates::Some;

  static double step(const One& one) { return 1e-3 / std::sqrt(std::max(one.information, 1.0)); }

  /// Each common coordinate alone, then the first of every level, the second, and so on.
  static std::vector<Some> moves_of(const FreeCoordinates& free) {
    std::vector<Some> moves;
    for (const One& one : free.common) moves.push_back({one});
    for (const Some& level : std::span{free.branches}.first(free.levels)) {
      moves.resize(std::max(moves.size(), free.common.size() + level.size()));
      for (std::size_t k = 0; k < level.size(); ++k)
        moves[free.common.size() + k].push_back(level[k]);
    }
    return moves;
  }

  /// The gradient (down) at the maximum or a step before it, less that a step after, for each move.
  static Matrix gradient_falls(const Problem& problem, const Evaluation& at,
                               const std::vector<Some>& moves, int sides, int threads,
                               const OnProgress& progress) {
    // Many ages fill the lanes themselves, and for many sets would outgrow the cache.
    const Lanes lanes = problem.phases.ages > 48 ? Lanes::one_set() : Lanes::many_sets();
    const Index per_batch = std::max(lanes.sets() / sides, 1);
    const Index batches = (std::ssize(moves) + per_batch - 1) / per_batch;
    Matrix falls(at.point.size(), std::ssize(moves));
    std::vector<std::unique_ptr<Sweep<Pack>>> sweeps(thread_count(threads));
    ProgressCounter counter{progress, Progress::Stage::information, batches};
    parallel_for(batches, threads, [&](Index batch, int worker) {
      auto& sweep = sweeps[worker];
      if (!sweep) sweep = std::make_unique<Sweep<Pack>>(problem, lanes, Information::none);
      const Index first = batch * per_batch;
      std::vector<Evaluation> sets(sides * std::min(per_batch, falls.cols() - first), at);
      std::vector<Request> requests;
      for (Index k = 0; Evaluation & set : sets) {
        for (const One& one : moves[first + k / sides])
          set.point[one.index] += (k % sides == 0 ? 1 : -1) * step(one) * one.unit;
        requests.push_back({&set});
        ++k;
      }
      for (std::size_t k = 0; k < requests.size(); k += lanes.sets())
        sweep->run(
            std::span{requests}.subspan(k, std::min<std::size_t>(lanes.sets(), requests.size())));
      for (Index k = 0; k < std::ssize(sets); k += sides) {
        assign(column_of(falls, first + k / sides),
               sides == 2 ? sets[k + 1].gradient : at.gradient);
        add_scaled(column_of(falls, first + k / sides), -1, sets[k].gradient);
      }
      counter.finish_item();
    });
    return falls;
  }

  /// `cross` is the information between the branch (down) and the common coordinates.
  void eliminate(Matrix own, const Matrix& cross) {
    Cholesky solver;
    solver.compute(own);
    Matrix response(cross.cols(), cross.rows());
    for (Index k = 0; k < cross.cols(); ++k) {
      Vector solved = to_vector(column_of(cross, k));
      solver.solve(solved);
      for (Index l = 0; l < solved.size(); ++l) response(k, l) = solved[l];
    }
    for (Index k = 0; k < cross.size(); ++k)
      add_scaled(column_of(common, k / cross.rows()), -cross(k),
                 column_of(response, k % cross.rows()));
    branches.push_back({std::move(own), std::move(response)});
  }
};

}  // namespace pugmark::detail
