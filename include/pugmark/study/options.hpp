#pragma once

#include <pugmark/io/message.hpp>

// The options that notes and errors refer to. Each has the name of the member that holds it.

namespace pugmark::inline PUGMARK_ISA::study::option {

using io::Option;

// Of a Recipe.
using io::option::date_order;
using io::option::encoding;
using io::option::missing_values;
using io::option::time;
using io::option::time_format;
using io::option::time_unit;
using io::option::time_zone;
inline constexpr Option layer{"layer"};
inline constexpr Option track{"track"};
inline constexpr Option max_gap{"max_gap"};
inline constexpr Option keep_outliers{"keep_outliers"};
inline constexpr Option id{"id"};
inline constexpr Option where{"where"};
inline constexpr Option lon{"lon"};
inline constexpr Option lat{"lat"};
inline constexpr Option x{"x"};
inline constexpr Option y{"y"};
inline constexpr Option interval{"interval"};
inline constexpr Option from{"from"};
inline constexpr Option to{"to"};
inline constexpr Option max_speed{"max_speed"};
inline constexpr Option interpolate{"interpolate"};
inline constexpr Option goal{"goal"};
inline constexpr Option imputations{"imputations"};
inline constexpr Option location_error{"location_error"};
inline constexpr Option zeros{"zeros"};
inline constexpr Option lengths{"lengths"};
inline constexpr Option fill{"fill"};
inline constexpr Option state_names{"state_names"};
inline constexpr Option units{"units"};

// Of a Specification.
inline constexpr Option streams{"streams"};
inline constexpr Option states{"states"};
inline constexpr Option transitions{"transitions"};
inline constexpr Option effects{"effects"};
inline constexpr Option continuous_time{"continuous_time"};
inline constexpr Option dwell{"dwell"};
inline constexpr Option groups{"groups"};
inline constexpr Option initial{"initial"};
inline constexpr Option fix{"fix"};
inline constexpr Option share{"share"};
inline constexpr Option forbid{"forbid"};

// Of a Search, and of single calls.
inline constexpr Option effort{"effort"};
inline constexpr Option seed{"seed"};
inline constexpr Option depth{"depth"};
inline constexpr Option force{"force"};
inline constexpr Option collar{"collar"};
inline constexpr Option replicates{"replicates"};
inline constexpr Option at{"at"};

// No options, but calls, which front ends also spell in their own ways.
inline constexpr Option dives{"dives"};
inline constexpr Option select{"select"};

}  // namespace pugmark::inline PUGMARK_ISA::study::option
