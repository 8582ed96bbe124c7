#pragma once

#include <pugmark/numeric/instruction_set.hpp>

#include <cstdint>
#include <utility>
#include <vector>

// The distribution of the state in a track's first row.

namespace pugmark::inline PUGMARK_ISA {

/// One distribution for all tracks, fitted.
struct EstimatedInitial {};

struct FixedInitial {
  std::vector<double> probabilities;
};

/// Stationary under the first row's covariates; under a periodic policy, periodically stationary.
struct StationaryInitial {};

/// Any of the three.
struct Initial {
  enum class Kind : std::uint8_t { estimated, fixed, stationary };
  Kind kind = Kind::estimated;
  std::vector<double> probabilities;  ///< if fixed

  Initial() = default;
  explicit Initial(EstimatedInitial /*policy*/) {}
  explicit Initial(StationaryInitial /*policy*/) : kind(Kind::stationary) {}
  explicit Initial(FixedInitial policy)
      : kind(Kind::fixed), probabilities(std::move(policy.probabilities)) {}
};

}  // namespace pugmark::inline PUGMARK_ISA
