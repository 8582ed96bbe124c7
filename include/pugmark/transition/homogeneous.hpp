#pragma once

#include <pugmark/transition/policy.hpp>

namespace pugmark {

/// One transition matrix for all rows.
struct Homogeneous {
  static Names covariates() { return {}; }
  static Names terms() { return {}; }
  static void basis(std::span<const double> /*covariates*/, std::span<double> /*terms*/) {}
};

}  // namespace pugmark
