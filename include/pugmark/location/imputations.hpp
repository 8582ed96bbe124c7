#pragma once

#include <pugmark/data/tracks.hpp>

#include <functional>

namespace pugmark {

/// Versions of the same rows, each drawn from what is known of them.
struct Imputations {
  int count = 0;
  std::function<Tracks(int number)> draw{};  ///< from 0; several threads call it at once
};

}  // namespace pugmark
