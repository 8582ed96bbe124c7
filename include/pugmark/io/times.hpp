#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/io/date_order.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

// What reading times takes and gives. timestamps.hpp does it.

namespace pugmark::io {

struct TimeOptions {
  std::optional<DateOrder> likely{};  ///< the order of the dates, unless they contradict it
  std::string format{};               ///< as for strptime, of the columns' cells joined by spaces
  std::string zone{};  ///< that of the times that state none: such as Europe/Berlin, or +01:00
  std::string unit{};  ///< of times that are numbers: such as ms, d or 0.04s
};

struct Times {
  Numbers seconds;                   ///< since 1970, in UTC if their zone is known
  bool calendar = true;              ///< if not, they are seconds from any start
  std::string note{};                ///< about unreadable cells, which are missing
  std::optional<DateOrder> order{};  ///< how the dates were read, unless they open with the year
  std::string clock{};               ///< UTC, an ambiguous abbreviation, or empty if unknown
  bool in_zone = false;              ///< whether the options' zone was needed
  bool unitless = false;  ///< whether they are plain numbers, taken as seconds for want of a unit
  /// The rows in an hour that their zone repeats. `seconds` has the earlier time; this, the later.
  std::vector<std::pair<Index, double>> later{};
};

}  // namespace pugmark::io
