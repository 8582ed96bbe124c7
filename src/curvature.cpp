#include <pugmark/analysis/degrees_of_freedom.hpp>

namespace pugmark {

template Curvature curvature(const Problem&, int);
template double student_quantile(double, double);

}  // namespace pugmark
