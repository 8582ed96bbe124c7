#include <pugmark/numeric/recursion.hpp>

namespace pugmark {

template const Recursions& recursions_for<>(int);

}  // namespace pugmark
