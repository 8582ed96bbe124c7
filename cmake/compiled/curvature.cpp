#include <pugmark/analysis/curvature.hpp>

namespace pugmark {

template Curvature curvature(const Problem&, int);

}  // namespace pugmark
