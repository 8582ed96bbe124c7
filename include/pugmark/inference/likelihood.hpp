#pragma once

#include <pugmark/inference/forward.hpp>

namespace pugmark {

/// Log-likelihoods at any number of points, with no memory per row and no allocation.
class Likelihood {
 public:
  explicit Likelihood(const BareProblem& problem)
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

}  // namespace pugmark
