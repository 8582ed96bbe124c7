#include <pugmark/location/locate.hpp>

namespace pugmark::inline PUGMARK_ISA::location_detail {

template BestWalk best_walk(std::span<const Route>, std::span<const ErrorKind>, double, double,
                            double);
template LocatedTracks locate_table(Table, const LocateOptions&);

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
