#pragma once

#include <pugmark/numeric/pack.hpp>

#include <cstdint>
#include <functional>

namespace pugmark {

struct LocalOptions {
  double tolerance = 1e-7;  ///< the gain in log-likelihood below which the fit has converged
  int max_iterations = 20000;
  std::function<void(double log_likelihood)> on_iteration{};
  int threads = 0;  ///< 0 for one per core; the result is the same for any number
};

struct Progress {
  int fits = 0;     ///< finished so far
  int planned = 0;  ///< where the search will stop unless it finds something better
  double log_likelihood = -infinity;  ///< the best so far
};

struct FitOptions {
  int starts = 0;     ///< how many fits to run besides any given start; 0 lets the search decide
  double effort = 1;  ///< scales how long it goes on without finding anything better
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 for one per core; the result is the same for any number
  /// Called often, on the calling thread. Return false to stop, and keep the best so far.
  std::function<bool(const Progress&)> progress{};
  /// Whether a state with a larger mean may have no more zeros than one with a smaller, so that a
  /// zero step is never evidence of faster movement. It applies to zero masses without constraints.
  bool ordered_zeros = false;
};

}  // namespace pugmark
