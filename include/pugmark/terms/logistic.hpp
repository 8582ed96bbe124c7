#pragma once

#include <pugmark/terms/policy.hpp>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// Logits that are linear in numeric covariates.
struct Logistic {
  Names columns;

  Logistic(std::initializer_list<std::string> names) : columns(names) {}
  explicit Logistic(Names names) : columns(std::move(names)) {}

  [[nodiscard]] Names covariates() const { return columns; }
  [[nodiscard]] Names terms() const { return columns; }
  static void basis(std::span<const double> covariates, std::span<double> terms) {
    std::ranges::copy(covariates, terms.begin());
  }

  [[nodiscard]] std::string formula() const {
    std::string text;
    for (const std::string& column : columns)
      text.append(text.empty() ? "" : " + ").append(detail::formula_name(column));
    return text;
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
