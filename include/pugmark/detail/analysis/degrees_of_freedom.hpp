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
    for (const Penalty& penalty : problem.coordinates.penalties()) {
      const Smooth& smooth = penalty.smooth_in(problem.model);
      if (smooth.levels_of.empty() || !is_missing(smooth.penalty)) continue;
      Variance& own = variances_.emplace_back();
      own.loadings.resize(curvature.directions.cols(), std::ssize(penalty.coordinates));
      for (Index k = 0; const Index coordinate : penalty.coordinates)
        own.loadings.col(k++) =
            std::sqrt(penalty.strength) * curvature.directions.row(coordinate).transpose();
      // The identity less the intercepts' covariance over their variance is what the data says of
      // them.
      for (Index k = 0; k < own.loadings.cols(); ++k) {
        for (Index l = 0; l < own.loadings.cols(); ++l) {
          const double entry =
              (k == l ? 1 : 0) - dot(column_of(own.loadings, k), column_of(own.loadings, l));
          own.trace += k == l ? entry : 0;
          own.squares += entry * entry;
        }
      }
    }
  }

  /// The degrees of freedom of a value with these slopes along the curvature's directions.
  double operator()(ConstSlice slopes) const {
    double inverse = 0;
    for (const Variance& own : variances_) {
      double elasticity = 0;  // of the value's variance in this one
      for (Index k = 0; k < own.loadings.cols(); ++k)
        elasticity += square(dot(slopes, column_of(own.loadings, k))) / dot(slopes, slopes);
      if (own.squares > 0)
        inverse += std::min(square(elasticity) / own.squares, own.squares / square(own.trace));
    }
    return 1 / std::min(inverse, 1.0);
  }

 private:
  struct Variance {
    Matrix loadings;  // direction by intercept, in standard deviations between levels
    double trace = 0;
    double squares = 0;  // twice the information on the log of the variance
  };

  std::vector<Variance> variances_;
};

}  // namespace pugmark::detail
