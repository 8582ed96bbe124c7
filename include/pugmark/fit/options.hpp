#pragma once

#include <pugmark/numeric/progress.hpp>

#include <cstdint>
#include <functional>

namespace pugmark::inline PUGMARK_ISA {

struct LocalOptions {
  double tolerance = 1e-7;  ///< the gain in log-likelihood below which the fit has converged
  int max_iterations = 20000;
  std::function<void(double log_likelihood)> on_iteration{};
  int threads = 0;        ///< 0 for one per core; the result is the same for any number
  OnProgress progress{};  ///< a stopped fit keeps the best values so far
};

struct FitOptions {
  int starts = 0;     ///< how many fits to run besides any given start; 0 lets the search decide
  double effort = 1;  ///< scales how long it goes on without finding anything better
  std::uint64_t seed = 1;
  int threads = 0;        ///< 0 for one per core; the result is the same for any number
  OnProgress progress{};  ///< a stopped search keeps the best fit so far
  /// Whether a state with a larger mean may have no more zeros than one with a smaller, so that a
  /// zero step is never evidence of faster movement. It applies to zero masses without constraints.
  bool ordered_zeros = false;
};

}  // namespace pugmark::inline PUGMARK_ISA
