#pragma once

#include <pugmark/data/error.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace pugmark::io {

/// Where a written date has its year, month and day.
enum class DateOrder : std::uint8_t { ymd, dmy, mdy };

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 3> date_order_names{"ymd", "dmy", "mdy"};

}  // namespace pugmark::io
