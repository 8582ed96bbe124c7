#include <pugmark/inference/new_levels.hpp>

namespace pugmark {

template detail::LevelEstimates detail::estimate_levels(Model&, const Tracks&, const Levels&, int,
                                                        const OnProgress&);

}  // namespace pugmark
