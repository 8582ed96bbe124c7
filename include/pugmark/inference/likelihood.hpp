#pragma once

#include <pugmark/detail/pass/forward.hpp>
#include <pugmark/detail/pass/stretches.hpp>

#include <memory>

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

/// The log-likelihood with the rows in turn.
inline double log_likelihood_by(Forward& forward, const Vector& point) {
  forward.load(0, point);
  double total = 0;
  forward.run_all(Arithmetic::scaled, [&](Range) { total += forward.outcome(0).log_likelihood; });
  return total;
}

/// For one evaluation, which would not repay laying the rows out in stretches.
inline double log_likelihood_once(const PreparedData& problem, const Vector& point) {
  Forward forward{problem, Lanes::one_set(), Forward::Memory::block};
  return log_likelihood_by(forward, point);
}

}  // namespace detail

/// Log-likelihoods at any number of points, without allocating.
class Likelihood {
 public:
  explicit Likelihood(const detail::PreparedData& problem)
      : stretches_(detail::Stretches::of(problem, 1)),
        forward_(problem, Lanes::one_set(), detail::Forward::Memory::block) {}

  double operator()(const Vector& point) {
    const auto value = stretches_ ? stretches_->log_likelihood(point) : std::nullopt;
    return value ? *value : detail::log_likelihood_by(forward_, point);
  }

 private:
  std::unique_ptr<detail::Stretches> stretches_;
  detail::Forward forward_;
};

}  // namespace pugmark::inline PUGMARK_ISA
