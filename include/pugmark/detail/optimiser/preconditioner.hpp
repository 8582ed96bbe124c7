#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/numeric/objective.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// A coordinate's reach at a value. A logit that is running to infinity gains less and less, so its
/// steps must grow with it.
inline double reach_at(double reach, double value) {
  return reach * std::max(1.0, std::abs(value) / 10);
}

/// The inverse of a block-diagonal information matrix, damped in proportion to the gradient. Far
/// from a maximum a step stays within each coordinate's reach; near one it is Newton's.
class Preconditioner {
 public:
  explicit Preconditioner(const Domain& domain)
      : domain_(&domain),
        factors_(domain.blocks.size()),
        lone_inverses_(domain.size()),
        gathered_(domain.size()) {}

  void update(const Evaluation& at, double least_damping) {
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      const Range block = domain_->blocks[b];
      double steepest = least_damping;
      for (Index k = block.first; k < block.end(); ++k) {
        if (std::isfinite(domain_->reach[k]))
          steepest = std::max(steepest, std::abs(at.gradient[k]));
      }
      Matrix damped = at.information[b];
      for (Index k = block.first; k < block.end(); ++k) {
        const double reach = reach_at(domain_->reach[k], at.point[k]);
        const auto damp = [&](double own) {
          return reach == 0 ? 1 : own + (1e-12 * own + (steepest + 1e-12) / reach);
        };
        const Index place = domain_->places[k];
        if (place < 0) {
          const double own = damp(at.lone_information[k]);
          lone_inverses_[k] = own > 0 ? 1 / own : 0;
          continue;
        }
        for (Index l = 0; l < damped.rows() && reach == 0; ++l)
          damped(place, l) = damped(l, place) = 0;
        damped(place, place) = damp(damped(place, place));
      }
      factors_[b].compute(damped);
    }
  }

  void apply(Vector& vector) {
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      const Range block = domain_->blocks[b];
      const Index* const places = domain_->places.data();
      Index size = 0;
      for (Index k = block.first; k < block.end(); ++k) {
        if (places[k] >= 0) gathered_[size++] = vector[k];
      }
      factors_[b].solve({gathered_.data(), size});
      for (Index k = block.first; k < block.end(); ++k)
        vector[k] = places[k] < 0 ? vector[k] * lone_inverses_[k] : gathered_[places[k]];
    }
  }

 private:
  const Domain* domain_;
  std::vector<Cholesky> factors_;
  Vector lone_inverses_;
  Vector gathered_;  // a block's other coordinates
};

}  // namespace pugmark::detail
