#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/detail/linear/slice.hpp>

#include <cmath>
#include <string>
#include <vector>

// Checks of what a caller hands to a model.

namespace pugmark::detail {

inline void expect_index(std::string_view what, Index index, Index count) {
  if (index >= 0 && index < count) return;
  throw InputError("the index `", what, "` is ", index, "; in this model it runs from 0 to ",
                   count - 1);
}

template <class Container>
void expect_size(std::string_view what, const Container& values, Index size) {
  if (std::ssize(values) == size) return;
  throw InputError(what, ": ", values.size(), " values were given where ", size, " are needed");
}

inline void expect_distribution(const std::string& what, const std::vector<double>& values,
                                Index size) {
  expect_size(what, values, size);
  const double total = sum({values.data(), size});
  const double least = std::ranges::min(values);
  if (least >= 0 && std::abs(total - 1) < 1e-6) return;
  throw InputError(what, " sums to ", total, " and its least value is ", least,
                   "; give probabilities that sum to 1");
}

}  // namespace pugmark::detail
