#pragma once

#include <pugmark/detail/terms/formula.hpp>

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// The products of two policies' terms. A set of indicators loses its first, as the reference, if
/// the model also has the other policy on its own.
class Interaction {
 public:
  struct Margins {
    bool first = true;  ///< whether the model has the first policy on its own
    bool second = true;
  };

  template <class First, class Second>
  Interaction(const First& first, const Second& second, Margins margins = {true, true})
      : sides_{Side{detail::Formula{first}, margins.second},
               Side{detail::Formula{second}, margins.first}} {
    if (!sides_[0].sum.smooths().empty())
      std::swap(sides_[0], sides_[1]);  // keeps its terms together
    if (!sides_[0].sum.smooths().empty())
      throw InputError(formula(), ": only one side of an interaction can be a smooth");
    if (sides_[0].size() * sides_[1].size() > detail::max_terms)
      throw InputError(formula(), " has more than ", detail::max_terms, " terms; use fewer levels");
  }

  /// The first side's, then the second's.
  [[nodiscard]] detail::Inputs inputs() const {
    detail::Inputs all = sides_[0].sum.inputs();
    all.insert(all.end(), sides_[1].sum.inputs().begin(), sides_[1].sum.inputs().end());
    return all;
  }

  [[nodiscard]] Names covariates() const {
    Names all = sides_[0].sum.covariates();
    detail::locate_names(sides_[1].sum.covariates(), all);
    return all;
  }

  [[nodiscard]] Interaction with_levels(const detail::LevelChange& change) const {
    Interaction wider = *this;
    for (Side& side : wider.sides_) side.sum.change_levels(change);
    return wider;
  }

  [[nodiscard]] Names terms() const {
    Names names;
    for (const auto& a : std::span{sides_[0].sum.terms()}.subspan(sides_[0].skipped)) {
      for (const auto& b : std::span{sides_[1].sum.terms()}.subspan(sides_[1].skipped))
        names.push_back(concatenate(a, ":", b));
    }
    return names;
  }

  /// A smooth becomes one for each term of the other side, each with its own penalty.
  [[nodiscard]] std::vector<Smooth> smooths() const {
    std::vector<Smooth> all;
    for (Index k = 0; k < sides_[0].size(); ++k) {
      for (Smooth smooth : sides_[1].sum.smooths()) {
        smooth.name = concatenate(sides_[0].sum.terms()[k + sides_[0].skipped], ":", smooth.name);
        smooth.terms.first += k * sides_[1].size() - sides_[1].skipped;
        all.push_back(std::move(smooth));
      }
    }
    return all;
  }

  void basis(std::span<const double> given, std::span<double> terms) const {
    const auto& [first, second] = sides_;
    const auto place = [] { return "in an interaction"; };
    detail::RowBuffer a;
    detail::RowBuffer b;
    first.sum.basis(given.data(), a.data(), place);
    second.sum.basis(given.data() + first.sum.inputs().size(), b.data(), place);
    auto next = terms.begin();
    for (Index k = 0; k < first.size(); ++k) {
      for (Index l = 0; l < second.size(); ++l)
        *next++ = a[first.skipped + k] * b[second.skipped + l];
    }
  }

  [[nodiscard]] std::string formula() const {
    return concatenate(sides_[0].sum.formula(), ":", sides_[1].sum.formula());
  }

 private:
  struct Side {
    detail::Formula sum;
    Index skipped;  // the intercept, or the reference level

    Side(detail::Formula given, bool other_stands_alone)
        : sum(std::move(given)),
          skipped(sum.terms().front() == "intercept" || other_stands_alone ? 1 : 0) {}

    [[nodiscard]] Index size() const { return std::ssize(sum.terms()) - skipped; }
  };

  std::array<Side, 2> sides_;
};

}  // namespace pugmark::inline PUGMARK_ISA
