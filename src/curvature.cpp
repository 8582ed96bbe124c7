#include <pugmark/detail/analysis/degrees_of_freedom.hpp>

namespace pugmark {

template detail::Curvature detail::curvature(const Problem&, int, const OnProgress&);
template double detail::student_quantile(double, double);

}  // namespace pugmark
