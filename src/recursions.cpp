#include <pugmark/detail/simd/recursions.hpp>

namespace pugmark {

template const detail::Recursions& detail::recursions_for<>(int);
template const detail::Recursions& detail::semi_markov_recursions<>();

}  // namespace pugmark
