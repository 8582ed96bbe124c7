#pragma once

#include <pugmark/detail/io/time_reader.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pugmark::io {

/// From the columns of a date (one; a year and its day; or a year, month and day), then any of a
/// clock (one; or an hour, minute and second). `order` reads all dates that do not open with a full
/// year; without it the cells decide.
inline Times read_times(const Sheet& sheet, std::vector<Index> columns,
                        std::optional<DateOrder> order = {}, const TimeOptions& options = {}) {
  return detail::TimeReader{sheet, std::move(columns), options}.read(order);
}

}  // namespace pugmark::io
