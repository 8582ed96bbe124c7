#pragma once

#include <pugmark/terms/formula.hpp>

#include <algorithm>
#include <array>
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
      : sides_{Side{Transition{first}, margins.second}, Side{Transition{second}, margins.first}} {
    if (!sides_[0].transition.smooths().empty())
      std::swap(sides_[0], sides_[1]);  // keeps its terms together
    if (!sides_[0].transition.smooths().empty())
      throw InputError(formula(), ": only one side of an interaction can be a smooth");
    if (sides_[0].size() * sides_[1].size() > Transition::max_terms)
      throw InputError(formula(), " has more than ", Transition::max_terms,
                       " terms; use fewer levels");
    for (const Side& side : sides_) {
      const auto& cycle = side.transition.cycle();
      if (!cycle || cycle->period >= period) continue;
      period = cycle->period;
      covariates_ = {side.transition.covariates()[cycle->covariate]};
    }
    for (Side& side : sides_)
      side.inputs = detail::locate_covariates(side.transition.covariates(), covariates_);
  }

  double period = infinity;

  [[nodiscard]] Names covariates() const { return covariates_; }

  [[nodiscard]] Levels levels() const {
    Levels all = sides_[0].transition.levels();
    all.insert(sides_[1].transition.levels().begin(), sides_[1].transition.levels().end());
    return all;
  }

  [[nodiscard]] Interaction with_levels(const Levels& added) const {
    Interaction wider = *this;
    for (Side& side : wider.sides_) side.transition = side.transition.with_levels(added);
    return wider;
  }

  [[nodiscard]] Names terms() const {
    Names names;
    for (const auto& a : std::span{sides_[0].transition.terms()}.subspan(sides_[0].skipped)) {
      for (const auto& b : std::span{sides_[1].transition.terms()}.subspan(sides_[1].skipped))
        names.push_back(concatenate(a, ":", b));
    }
    return names;
  }

  /// A smooth becomes one for each term of the other side, each with its own penalty.
  [[nodiscard]] std::vector<Smooth> smooths() const {
    std::vector<Smooth> all;
    for (Index k = 0; k < sides_[0].size(); ++k) {
      for (Smooth smooth : sides_[1].transition.smooths()) {
        smooth.name =
            concatenate(sides_[0].transition.terms()[k + sides_[0].skipped], ":", smooth.name);
        smooth.terms.first += k * sides_[1].size() - sides_[1].skipped;
        all.push_back(std::move(smooth));
      }
    }
    return all;
  }

  void basis(std::span<const double> covariates, std::span<double> terms) const {
    const detail::RowBuffer firsts = sides_[0].terms(covariates);
    const detail::RowBuffer seconds = sides_[1].terms(covariates);
    auto next = terms.begin();
    for (auto a = firsts.begin() + sides_[0].skipped; a != firsts.end(); ++a) {
      for (auto b = seconds.begin() + sides_[1].skipped; b != seconds.end(); ++b) *next++ = *a * *b;
    }
  }

  [[nodiscard]] std::string formula() const {
    return concatenate(sides_[0].transition.formula(), ":", sides_[1].transition.formula());
  }

 private:
  struct Side {
    Transition transition;
    Index skipped;  // the intercept, or the reference level
    std::vector<Index> inputs;

    Side(Transition given, bool other_stands_alone)
        : transition(std::move(given)),
          skipped(transition.terms().front() == "intercept" || other_stands_alone ? 1 : 0) {}

    [[nodiscard]] Index size() const { return std::ssize(transition.terms()) - skipped; }

    [[nodiscard]] detail::RowBuffer terms(std::span<const double> covariates) const {
      detail::RowBuffer own;
      for (const Index input : inputs) own.push_back(covariates[input]);
      detail::RowBuffer all(transition.terms().size());
      transition.basis(own.data(), all.data(), [] { return "in an interaction"; });
      return all;
    }
  };

  std::array<Side, 2> sides_;
  Names covariates_;
};

}  // namespace pugmark::inline PUGMARK_ISA
