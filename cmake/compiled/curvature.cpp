#include <pugmark/analysis/information.hpp>

namespace pugmark {

template Curvature curvature(const Problem&, int);

}  // namespace pugmark
