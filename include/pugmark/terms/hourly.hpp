#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/terms/policy.hpp>

#include <algorithm>

namespace pugmark::inline PUGMARK_ISA {

inline constexpr int hours_per_day = 24;

namespace detail {

/// The hour, 0 to 23, that a time of day in hours falls in.
inline int hour_of(double time) {
  if (!(time >= 0 && time <= hours_per_day)) throw InputError("give an hour from 0 to 24");
  return static_cast<int>(time + 1e-9) % hours_per_day;  // 6.999999999999999 was meant as 7
}

}  // namespace detail

/// A transition matrix for each hour of the day.
struct Hourly {
  std::string column;

  static constexpr bool indicators = true;
  static constexpr double period = hours_per_day;
  static constexpr bool one_cycle = true;

  [[nodiscard]] Names covariates() const { return {column}; }

  static Names terms() {
    Names names;
    for (int hour = 0; hour < hours_per_day; ++hour) names.push_back(concatenate("hour ", hour));
    return names;
  }

  static void basis(std::span<const double> time, std::span<double> terms) {
    std::ranges::fill(terms, 0);
    terms[detail::hour_of(time[0])] = 1;
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("hourly(", detail::formula_name(column), ")");
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
