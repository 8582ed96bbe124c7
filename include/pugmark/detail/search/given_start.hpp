#pragma once

#include <pugmark/detail/model/parameters.hpp>

#include <cstdint>

namespace pugmark::detail {

/// A start that a search is handed.
struct GivenStart {
  enum class Change : std::uint8_t { none, separate_states, separate_groups };
  Parameters parameters;
  Change change = Change::none;
  int first = 0;  ///< the two copies of a split state
  int second = 0;
};

}  // namespace pugmark::detail
