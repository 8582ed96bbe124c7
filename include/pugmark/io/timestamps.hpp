#pragma once

#include <pugmark/detail/io/time_reader.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pugmark::io {

/// From one column, a date and a clock time, or three to six columns from the year on. `order`
/// reads all dates that do not open with a full year. Without it the cells decide, and `likely`
/// is taken unless they contradict it.
inline Times read_times(const Sheet& sheet, std::vector<Index> columns,
                        std::optional<DateOrder> order = {}, std::optional<DateOrder> likely = {}) {
  return detail::TimeReader{sheet, std::move(columns)}.read(order, likely);
}

}  // namespace pugmark::io
