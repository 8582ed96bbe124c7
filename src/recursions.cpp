#include <pugmark/numeric/recursion.hpp>

namespace pugmark {

template const Recursions& recursions_for<>(int);
template const Recursions& semi_markov_recursions<>();

}  // namespace pugmark
