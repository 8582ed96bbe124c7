#pragma once

#include <pugmark/transition/transition.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace pugmark {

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
    for (const Side& side : sides_) {
      const auto& cycle = side.transition.cycle();
      if (!cycle || cycle->period >= period) continue;
      period = cycle->period;
      covariates_ = {side.transition.covariates()[cycle->covariate]};
    }
    for (Side& side : sides_)
      side.inputs = locate_covariates(side.transition.covariates(), covariates_);
  }

  double period = infinity;

  [[nodiscard]] Names covariates() const { return covariates_; }

  [[nodiscard]] Levels levels() const {
    Levels all = sides_[0].transition.levels();
    all.insert(sides_[1].transition.levels().begin(), sides_[1].transition.levels().end());
    return all;
  }

  [[nodiscard]] Names terms() const {
    Names names;
    for (const auto& a : std::span{sides_[0].transition.terms()}.subspan(sides_[0].skipped)) {
      for (const auto& b : std::span{sides_[1].transition.terms()}.subspan(sides_[1].skipped))
        names.push_back(concatenate(a, ":", b));
    }
    return names;
  }

  void basis(std::span<const double> covariates, std::span<double> terms) const {
    const Vector seconds = sides_[1].terms(covariates);
    for (auto next = terms.begin(); const double a : sides_[0].terms(covariates)) {
      for (const double b : seconds) *next++ = a * b;
    }
  }

  [[nodiscard]] std::string formula() const {
    return concatenate(sides_[0].transition.formula(), ":", sides_[1].transition.formula());
  }

 private:
  struct Side {
    Transition transition;
    std::size_t skipped;  // the intercept, or the reference level
    std::vector<Index> inputs;

    Side(Transition given, bool other_stands_alone)
        : transition(std::move(given)),
          skipped(transition.terms().front() == "intercept" || other_stands_alone ? 1 : 0) {}

    [[nodiscard]] Vector terms(std::span<const double> covariates) const {
      Matrix own(std::ssize(inputs), 1);
      for (Index k = 0; k < own.size(); ++k) own(k) = covariates[inputs[k]];
      const Vector all = transition.basis(own, [](Index) { return "in an interaction"; });
      return all.tail(all.size() - static_cast<Index>(skipped));
    }
  };

  std::array<Side, 2> sides_;
  Names covariates_;
};

}  // namespace pugmark
