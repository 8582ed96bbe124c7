#pragma once

#include <pugmark/detail/pass/information.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// The principal directions of the observed information, each one standard error long.
struct Curvature {
  enum class Kind : std::uint8_t {
    measured,
    boundary,      ///< flat, and would be even if the states were known: a logit has run away
    unidentified,  ///< flat because the states are hidden, or not at a maximum at all
  };
  /// Below this information, a standard error on the link scale would exceed 10. Flat directions
  /// are given that length.
  static constexpr double flat = 0.01;

  /// One that moves a single branch of FreeCoordinates, with the common coordinates held.
  struct Local {
    std::vector<std::pair<Index, double>> moves;  ///< of some coordinates
    Kind kind;
  };

  Matrix directions;  ///< coordinate by direction
  std::vector<Kind> kinds;
  std::vector<Local> local;
};

/// A template only so that the eigensolver is compiled where it is used.
template <class Square = Matrix>
Curvature curvature(const Problem& problem, int threads, const OnProgress& progress) {
  using Kind = Curvature::Kind;
  Evaluation at{problem.domain()};
  at.point = problem.point();
  Sweep<Pack>{problem, Lanes::one_set(), Information::exact}.run(at);
  require_possible(at.value);
  const FreeCoordinates free{problem, at};
  const ObservedInformation observed{problem, at,      free, ObservedInformation::both_sides,
                                     threads, progress};
  Curvature result{Matrix::Zero(at.point.size(), free.size()), {}, {}};
  // Calls `visit(unit direction, its length, whether it is measured)`.
  const auto each_axis = [](const Square& information, auto visit) {
    if (information.size() == 0) return;
    const Eigen::SelfAdjointEigenSolver<Square> solver{information};
    for (Index d = 0; d < information.rows(); ++d) {
      const double own = solver.eigenvalues()[d];
      visit(Vector{solver.eigenvectors().col(d)}, 1 / std::sqrt(std::max(Curvature::flat, own)),
            own > Curvature::flat);
    }
  };
  each_axis(observed.common, [&](const Vector& axis, double length, bool measured) {
    const Slice direction = column_of(result.directions, std::ssize(result.kinds));
    const bool known = dot(axis, times(free.complete_information, axis)) > 10 * Curvature::flat;
    result.kinds.push_back(measured ? Kind::measured
                                    : (known ? Kind::unidentified : Kind::boundary));
    for (Index k = 0; const auto& one : free.common)
      direction[one.index] = axis[k++] * one.unit * length;
    for (std::size_t b = 0; b < free.branches.size(); ++b) {
      for (Index k = 0; const auto& one : free.branches[b])
        direction[one.index] =
            -dot(axis, column_of(observed.branches[b].response, k++)) * one.unit * length;
    }
  });
  for (std::size_t b = 0; b < free.branches.size(); ++b) {
    each_axis(observed.branches[b].own, [&](const Vector& axis, double length, bool measured) {
      result.local.push_back({{}, measured ? Kind::measured : Kind::unidentified});
      for (Index k = 0; const auto& one : free.branches[b])
        result.local.back().moves.emplace_back(one.index, axis[k++] * one.unit * length);
    });
  }
  return result;
}

#ifdef PUGMARK_COMPILED
extern template Curvature curvature(const Problem&, int, const OnProgress&);
#endif

}  // namespace pugmark::detail
