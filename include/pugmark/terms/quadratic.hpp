#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/terms/policy.hpp>

namespace pugmark::inline PUGMARK_ISA {

/// Logits that are quadratic in the fraction of the cycle, and jump where it starts again.
struct Quadratic {
  std::string column;
  double period = 24;

  static constexpr bool one_cycle = true;

  [[nodiscard]] Names covariates() const { return {column}; }

  [[nodiscard]] Names terms() const {
    return {concatenate(column, "/", period), concatenate("(", column, "/", period, ")^2")};
  }

  void basis(std::span<const double> time, std::span<double> terms) const {
    if (time[0] < 0 || time[0] > period) throw InputError("give a time from 0 to ", period);
    terms[0] = time[0] / period;
    terms[1] = terms[0] * terms[0];
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("quadratic(", detail::formula_name(column),
                       period == 24 ? "" : concatenate(", period=", period), ")");
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
