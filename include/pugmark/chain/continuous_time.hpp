#pragma once

#include <pugmark/detail/chain/generator_rule.hpp>
#include <pugmark/terms/homogeneous.hpp>

#include <memory>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// A chain for rows at irregular times. The terms give the log of each move's rate, per unit of the
/// column `elapsed`: the time since the row before. A row's covariates hold through that time. A
/// track's first row needs a value too, which is not used.
template <class TermPolicy = Homogeneous>
struct ContinuousTime {
  std::string elapsed;
  TermPolicy terms;

  explicit ContinuousTime(std::string column, TermPolicy given = {})
      : elapsed(std::move(column)), terms(std::move(given)) {}

  static auto rule() { return std::make_shared<const detail::GeneratorRule>(); }
};

}  // namespace pugmark::inline PUGMARK_ISA
