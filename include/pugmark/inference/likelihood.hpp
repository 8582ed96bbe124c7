#pragma once

#include <pugmark/inference/forward.hpp>

namespace pugmark {

/// Log-likelihoods at any number of points, with no memory per row and no allocation.
class Likelihood {
 public:
  explicit Likelihood(const Problem& problem)
      : forward_(problem, Lanes::one_set(), Forward::Memory::block) {}

  double operator()(const Vector& point) {
    forward_.load(0, point);
    double total = 0;
    forward_.run_all(Arithmetic::scaled,
                     [&](Range) { total += forward_.outcome(0).log_likelihood; });
    return total;
  }

 private:
  Forward forward_;
};

inline double log_likelihood(const Model& model, const Tracks& tracks) {
  const Problem problem{model, tracks};
  return Likelihood{problem}(problem.point());
}

}  // namespace pugmark
