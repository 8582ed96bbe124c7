#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/numeric/objective.hpp>

#include <cmath>
#include <vector>

namespace pugmark::detail {

/// The inverse of a block-diagonal information matrix, damped in proportion to the gradient. Far
/// from a maximum a step stays within each coordinate's reach; near one it is Newton's.
class Preconditioner {
 public:
  explicit Preconditioner(const Domain& domain)
      : domain_(&domain), factors_(domain.blocks.size()) {}

  void update(const Evaluation& at, double least_damping) {
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      const Range block = domain_->blocks[b];
      const double* reach = &domain_->reach[block.first];
      double steepest = least_damping;
      for (Index k = 0; k < block.size; ++k) {
        if (std::isfinite(reach[k])) {
          steepest = std::max(steepest, std::abs(at.gradient[block.first + k]));
        }
      }
      Matrix damped = at.information[b];
      for (Index k = 0; k < block.size; ++k) {
        if (reach[k] == 0) {
          for (Index l = 0; l < block.size; ++l) damped(k, l) = damped(l, k) = 0;
          damped(k, k) = 1;
        } else {
          damped(k, k) += 1e-12 * damped(k, k) + (steepest + 1e-12) / reach[k];
        }
      }
      factors_[b].compute(damped);
    }
  }

  void apply(Vector& vector) const {
    for (std::size_t b = 0; b < factors_.size(); ++b)
      factors_[b].solve(slice(vector, domain_->blocks[b]));
  }

 private:
  const Domain* domain_;
  std::vector<Cholesky> factors_;
};

}  // namespace pugmark::detail
