#pragma once

#include <pugmark/model/parameters.hpp>

#include <cstdint>

namespace pugmark {

/// A start that a search is handed.
struct Seed {
  enum class Change : std::uint8_t { none, separate_states, separate_groups };
  Parameters parameters;
  Change change = Change::none;
  int first = 0;  ///< the two copies of a split state
  int second = 0;
};

}  // namespace pugmark
