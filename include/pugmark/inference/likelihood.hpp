#pragma once

#include <pugmark/detail/pass/forward.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// Log-likelihoods at any number of points, with no memory per row and no allocation.
class Likelihood {
 public:
  explicit Likelihood(const detail::PreparedData& problem)
      : forward_(problem, Lanes::one_set(), detail::Forward::Memory::block) {}

  double operator()(const Vector& point) {
    forward_.load(0, point);
    double total = 0;
    forward_.run_all(detail::Arithmetic::scaled,
                     [&](Range) { total += forward_.outcome(0).log_likelihood; });
    return total;
  }

 private:
  detail::Forward forward_;
};

}  // namespace pugmark::inline PUGMARK_ISA
