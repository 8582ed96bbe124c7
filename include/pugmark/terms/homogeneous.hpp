#pragma once

#include <pugmark/terms/policy.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// No terms besides the intercept: one transition matrix for all rows.
struct Homogeneous {
  static Names covariates() { return {}; }
  static Names terms() { return {}; }
  static void basis(std::span<const double> /*covariates*/, std::span<double> /*terms*/) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
