#pragma once

#include <pugmark/detail/model/levels.hpp>
#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/inference/pass.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// Where one level's random intercepts are, among a problem's coordinates and its parameters.
class LevelIntercepts {
 public:
  struct Intercept {
    Index coordinate;
    double sd;  ///< between levels
    bool of_transition;
    Index row;  ///< of Parameters::logits, or of Parameters::emission
  };

  LevelIntercepts(const PreparedData& problem, const Level& level) {
    for (const Penalty& penalty : problem.coordinates.penalties()) {
      if (penalty.smooth_in(problem.model).levels_of == level.column)
        find(problem.model, penalty, level);
    }
  }

  std::vector<Intercept> all;

  void copy(const Parameters& from, Parameters& to) const {
    const auto copy_row = [](const Matrix& source, Matrix& target, Index row) {
      for (Index k = 0; k < source.cols(); ++k) target(row, k) = source(row, k);
    };
    for (const Intercept& one : all) {
      if (!one.of_transition) copy_row(from.emission, to.emission, one.row);
      for (std::size_t g = 0; one.of_transition && g < to.logits.size(); ++g)
        copy_row(from.logits[g], to.logits[g], one.row);
    }
  }

 private:
  void find(const Model& model, const Penalty& penalty, const Level& level) {
    const Layout& layout = model.layout();
    const bool moves = penalty.of_transition;
    const Formula& terms = moves ? model.transition()
                                 : layout.effects()[layout.smooths()[penalty.smooth].effect].terms;
    const Range rows =
        moves ? penalty.smooth_in(model).terms : layout.smooths()[penalty.smooth].rows;
    const Names labels = terms.random_levels(level.column);
    for (Index k = 0; const Index coordinate : penalty.coordinates) {
      // A transition has all its terms once for each group.
      const Index row =
          moves ? rows.first + k++ % rows.size : coordinate % std::ssize(layout.rows());
      if (labels[row - rows.first] == level.label)
        all.push_back({coordinate, 1 / std::sqrt(penalty.strength), moves, row});
    }
  }
};

/// The most probable intercepts of one level, given its rows and all the other parameters.
class LevelFit {
 public:
  LevelFit(const Model& model, const Tracks& own, const Level& level)
      : problem_(model, own),
        intercepts_(problem_, level),
        pass_(problem_, Lanes::one_set()),
        whole_(problem_.domain()) {
    whole_.point = problem_.point();
    Numbers reach;
    for (const auto& one : intercepts_.all)
      reach.push_back(problem_.domain().reach[one.coordinate]);
    domain_.add_block(reach);
    best_ = Evaluation{domain_};
    for (Index k = 0; const auto& one : intercepts_.all)
      best_.point[k++] = whole_.point[one.coordinate];
    if (!reach.empty()) search(level);
  }

  /// Whether another start led to a better maximum than the model's own values did.
  [[nodiscard]] bool jumped() const { return jumped_; }

  /// What the log-likelihood at these intercepts loses when they are integrated out, by Laplace's
  /// method.
  [[nodiscard]] double integration_cost() const {
    double cost = 0;
    for (Index k = 0; const auto& one : intercepts_.all) {
      cost += (square(best_.point[k] / one.sd) +
               std::log(best_.information[0](k, k) * square(one.sd))) /
              2;
      ++k;
    }
    return cost;
  }

  void write(Parameters& target) { intercepts_.copy(parameters_at(best_.point), target); }

 private:
  /// An individual that is far from the population has a maximum at which one state takes the rows
  /// of another, so the other starts move all its emission intercepts up or down together.
  void search(const Level& level) {
    constexpr double price_of_a_swap = 10;  // in log-likelihood
    const bool emissions =
        !std::ranges::all_of(intercepts_.all, &LevelIntercepts::Intercept::of_transition);
    Ascent ascent{domain_};
    double record = -infinity;
    for (const double shift : {missing, 0.0, -1.25, 1.25, -2.5, 2.5}) {
      Vector start = best_.point;
      for (Index k = 0; k < start.size() && !is_missing(shift); ++k)
        start[k] = intercepts_.all[k].of_transition ? 0 : shift * intercepts_.all[k].sd;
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
    for (Index k = 0; const auto& one : intercepts_.all) whole_.point[one.coordinate] = point[k++];
  }
  Parameters parameters_at(const Vector& point) {
    place(point);
    return problem_.coordinates.parameters(whole_.point);
  }

  void evaluate(Evaluation& at) {
    place(at.point);
    pass_.run(whole_);
    at.value = whole_.value;
    for (Index k = 0; const auto& one : intercepts_.all) {
      at.gradient[k] = whole_.gradient[one.coordinate];
      at.information[0](k, k) = problem_.coordinates.diagonal(whole_, one.coordinate);
      ++k;
    }
  }

  PreparedData problem_;
  LevelIntercepts intercepts_;
  Pass pass_;
  Evaluation whole_;
  Domain domain_;
  Evaluation best_;
  bool jumped_ = false;
};

}  // namespace pugmark::detail
