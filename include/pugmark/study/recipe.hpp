#pragma once

#include <pugmark/io/date_order.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// What becomes of the zeros in a positive stream.
enum class Zeros : std::uint8_t {
  ordered,  ///< they get a mass that never rises with a state's mean
  mass,     ///< they get a free mass in each state
  missing,  ///< they are left out
};

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 3> zeros_names{"ordered", "mass", "missing"};

/// In place of a column, a condition or a date: have none, whatever the table or a model has.
inline constexpr std::string_view none = "none";

/// The way from a table to tracks. What a user leaves empty is taken from the model's own recipe,
/// when a model is applied, and is otherwise worked out from the table.
struct Recipe {
  using Words = std::vector<std::string>;

  std::string encoding{};  ///< of a file; UTF-8 unless given
  std::string layer{};     ///< the sheet or layer, in a file that has several
  Words missing_values{};  ///< cells that are missing besides NA and its like, or `none`
  std::string id{};        ///< the individual's column, or columns A,B; or `none`
  std::string track{};     ///< the same for the trips or deployments that split its rows
  Words time{};            ///< the columns of a date, then any of a clock; or `none`
  std::optional<io::DateOrder> date_order{};
  std::string time_format{};  ///< this and the next two are as in io::TimeOptions, or `none`
  std::string time_zone{};
  std::string time_unit{};
  Words where{};  ///< each COLUMN=VALUE, or with !=, <, >, <= or >=; `none` drops a model's own

  // Giving any of these asks for the table's fixes to be prepared, if it has positions.
  std::string lon{};
  std::string lat{};
  std::string x{};
  std::string y{};
  std::optional<double> interval{};   ///< in seconds
  std::optional<double> max_gap{};    ///< in seconds
  std::optional<double> tolerance{};  ///< as a share of the interval
  std::string from{};                 ///< the first date or time to keep, or `none`
  std::string to{};                   ///< the last
  std::optional<double> max_speed{};  ///< in metres, or units of x, per second
  std::optional<bool> interpolate{};
  std::string goal{};  ///< a place X,Y, or a compass bearing, or a column of bearings
  /// How many tracks to draw from behind the fixes; 0 takes the fixes as exact. Unless it is given,
  /// 32 are drawn if the fixes have Argos errors or standard deviations, or are too irregular.
  std::optional<int> imputations{};
  /// A standard deviation, or its column, or its columns X,Y; `none` ignores the table's own.
  std::string location_error{};

  std::optional<std::uint64_t> seed{};  ///< of those draws
  std::optional<bool> keep_outliers{};  ///< the marked ones, and impossible spikes and jumps
  std::optional<Zeros> zeros{};
  Words lengths{};  ///< the streams whose zeros mean that the animal has not moved, or `none`
  std::optional<bool> fill{};  ///< whether missing covariates repeat the row before
  Words state_names{};
  std::map<std::string, std::string> units{};  ///< by column, for a report's axes
};

}  // namespace pugmark::inline PUGMARK_ISA::study
