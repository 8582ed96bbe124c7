#pragma once

#include <pugmark/detail/model/levels.hpp>
#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/pass/level_intercepts.hpp>
#include <pugmark/inference/pass.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// The most probable intercepts of one level, given its rows and all the other parameters.
class LevelFit {
 public:
  LevelFit(const Model& model, const Tracks& own, const Level& level)
      : problem_(model, own),
        intercepts_(intercepts_by_level(problem_, level.column)[level.label]),
        pass_(problem_),
        whole_(problem_.domain()) {
    whole_.point = problem_.point();
    Numbers reach;
    for (const auto& one : intercepts_) reach.push_back(problem_.domain().reach[one.coordinate]);
    domain_.add_block(reach);
    best_ = Evaluation{domain_};
    for (Index k = 0; const auto& one : intercepts_)
      best_.point[k++] = whole_.point[one.coordinate];
    if (!reach.empty()) search(level);
  }

  /// Whether another start led to a better maximum than the model's own values did.
  [[nodiscard]] bool jumped() const { return jumped_; }

  /// What the log-likelihood at these intercepts loses when they are integrated out, by Laplace's
  /// method.
  [[nodiscard]] double integration_cost() const {
    double cost = 0;
    for (Index k = 0; const auto& one : intercepts_) {
      cost += (square(best_.point[k] / one.sd) +
               std::log(best_.information[0](k, k) * square(one.sd))) /
              2;
      ++k;
    }
    return cost;
  }

  void write(Model& target) {
    copy_intercepts(intercepts_, problem_.model, parameters_at(best_.point), target);
  }

 private:
  /// An individual that is far from the population has a maximum at which one state takes the rows
  /// of another, so the other starts move all its emission intercepts up or down together.
  void search(const Level& level) {
    constexpr double price_of_a_swap = 10;  // in log-likelihood
    const bool emissions = !std::ranges::all_of(intercepts_, &Intercept::of_transition);
    Ascent ascent{domain_};
    double record = -infinity;
    for (const double shift : {missing, 0.0, -1.25, 1.25, -2.5, 2.5}) {
      Vector start = best_.point;
      for (Index k = 0; k < start.size() && !is_missing(shift); ++k)
        start[k] = intercepts_[k].of_transition ? 0 : shift * intercepts_[k].sd;
      const Evaluation& end = ascent.maximise(start, {.tolerance = 1e-6, .max_evaluations = 200},
                                              [&](Evaluation& at) { evaluate(at); });
      const bool swaps =
          swapped_states(problem_.model, parameters_at(end.point), level).has_value();
      const double score = end.value - (swaps ? price_of_a_swap : 0);
      if (score > record + 0.01) {
        record = score;
        best_ = end;
        jumped_ = !is_missing(shift);
      }
      if (!emissions) break;
    }
  }

  void place(const Vector& point) {
    for (Index k = 0; const auto& one : intercepts_) whole_.point[one.coordinate] = point[k++];
  }
  Parameters parameters_at(const Vector& point) {
    place(point);
    return problem_.coordinates.parameters(whole_.point);
  }

  void evaluate(Evaluation& at) {
    place(at.point);
    pass_.run(whole_);
    at.value = whole_.value;
    for (Index k = 0; const auto& one : intercepts_) {
      at.gradient[k] = whole_.gradient[one.coordinate];
      at.information[0](k, k) = problem_.coordinates.diagonal(whole_, one.coordinate);
      ++k;
    }
  }

  PreparedData problem_;
  Intercepts intercepts_;
  Pass pass_;
  Evaluation whole_;
  Domain domain_;
  Evaluation best_;
  bool jumped_ = false;
};

}  // namespace pugmark::detail
