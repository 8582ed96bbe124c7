#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <cstdint>
#include <functional>
#include <stdexcept>

namespace pugmark {

/// How far a long call has come.
struct Progress {
  enum class Stage : std::uint8_t {
    searching,    ///< many rough fits
    polishing,    ///< the best of them, or a single fit, to full precision
    smoothing,    ///< refits for penalties, random intercepts and long bouts
    information,  ///< the passes behind standard errors
    replicates,   ///< simulations, or a bootstrap's refits
  };

  int fits = 0;     ///< fits, or in the last two stages passes or replicates, finished so far
  int planned = 0;  ///< how many there will be; a search adds more when it finds something better
  double log_likelihood = -infinity;  ///< the best so far, in a fit
  Stage stage = Stage::searching;
};

/// Called often, and only on the thread that made the long call. Returning false stops that call.
using OnProgress = std::function<bool(const Progress&)>;

/// Thrown by a stopped call that has no partial result. A stopped fit has Status::cancelled
/// instead.
struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error("stopped by the progress callback") {}
};

}  // namespace pugmark
