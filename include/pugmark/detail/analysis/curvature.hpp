#pragma once

#include <pugmark/detail/pass/information.hpp>
#include <pugmark/inference/probabilities.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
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

  Matrix directions;  ///< coordinate by direction
  std::vector<Kind> kinds;
};

/// A template only so that the eigensolver is compiled where it is used.
template <class Square = Matrix>
Curvature curvature(const Problem& problem, int threads, const OnProgress& progress) {
  Evaluation at{problem.domain()};
  at.point = problem.point();
  Sweep<Pack>{problem, Lanes::one_set(), Information::exact}.run(at);
  require_possible(at.value);
  const FreeCoordinates free{problem, at};
  Curvature result{Matrix::Zero(at.point.size(), free.size()), {}};
  if (free.size() == 0) return result;
  const Eigen::SelfAdjointEigenSolver<Square> solver{
      observed_information(problem, at, free, threads, progress)};
  for (Index d = 0; d < free.size(); ++d) {
    const Vector direction = solver.eigenvectors().col(d);
    const double information = solver.eigenvalues()[d];
    const bool known =
        direction.dot(free.complete_information.lazyProduct(direction)) > 10 * Curvature::flat;
    result.kinds.push_back(information > Curvature::flat ? Curvature::Kind::measured
                                                         : (known ? Curvature::Kind::unidentified
                                                                  : Curvature::Kind::boundary));
    for (Index k = 0; k < free.size(); ++k) {
      result.directions(free.indices[k], d) =
          direction[k] * free.units[k] / std::sqrt(std::max(Curvature::flat, information));
    }
  }
  return result;
}

#ifdef PUGMARK_COMPILED
extern template Curvature curvature(const Problem&, int, const OnProgress&);
#endif

}  // namespace pugmark::detail
