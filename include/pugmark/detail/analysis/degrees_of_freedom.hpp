#pragma once

#include <pugmark/detail/analysis/curvature.hpp>

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// A template only so that a build can compile it once.
template <class Number = double>
Number student_quantile(Number degrees, double probability) {
  if (degrees > 1e7) return normal_quantile(probability);
  return quantile(boost::math::students_t_distribution<Number, MathPolicy>{degrees}, probability);
}

#ifdef PUGMARK_COMPILED
extern template double student_quantile(double, double);
#endif

/// Satterthwaite's degrees of freedom of a standard error, given that the variances of random
/// intercepts are themselves estimates. Between two sexes of n animals in a balanced design, they
/// are n - 2.
class DegreesOfFreedom {
 public:
  DegreesOfFreedom(const Problem& problem, const Curvature& curvature) {
    Vector local = Vector::Zero(curvature.directions.rows());  // variances, given the common ones
    for (const Curvature::Local& direction : curvature.local) {
      for (const auto& [k, move] : direction.moves) local[k] += move * move;
    }
    for (const Penalty& penalty : problem.coordinates.penalties()) {
      const Smooth& smooth = penalty.smooth_in(problem.model);
      if (smooth.levels_of.empty() || !is_missing(smooth.penalty)) continue;
      // The identity less the intercepts' covariance over their variance is what the data says of
      // them. That is a diagonal less the outer products of their loadings on the directions.
      Variance own{penalty};
      Matrix gram = Matrix::Zero(curvature.directions.cols(), curvature.directions.cols());
      for (const Index k : penalty.coordinates) {
        const Vector loadings =
            std::sqrt(penalty.strength) * curvature.directions.row(k).transpose();
        const double diagonal = 1 - penalty.strength * local[k];
        own.trace += diagonal - dot(loadings, loadings);
        own.squares += diagonal * (diagonal - 2 * dot(loadings, loadings));
        for (Index d = 0; d < gram.cols(); ++d)
          add_scaled(column_of(gram, d), loadings[d], loadings);
      }
      own.squares += dot(gram, gram);
      variances_.push_back(std::move(own));
    }
  }

  /// Whether every standard error has infinitely many.
  [[nodiscard]] bool unlimited() const { return variances_.empty(); }

  /// The degrees of freedom of a value with this variance, and these covariances with the
  /// coordinates.
  double operator()(double variance, const Vector& covariances) const {
    double inverse = 0;
    for (const Variance& own : variances_) {
      double elasticity = 0;  // of the value's variance in this one
      for (const Index k : own.penalty.coordinates)
        elasticity += own.penalty.strength * square(covariances[k]) / variance;
      if (own.squares > 0)
        inverse += std::min(square(elasticity) / own.squares, own.squares / square(own.trace));
    }
    return 1 / std::min(inverse, 1.0);
  }

 private:
  struct Variance {
    Penalty penalty;
    double trace = 0;
    double squares = 0;  // twice the information on the log of the variance
  };

  std::vector<Variance> variances_;
};

}  // namespace pugmark::detail
