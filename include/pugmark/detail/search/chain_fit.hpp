#pragma once

#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/pass/expectations.hpp>
#include <pugmark/detail/pass/initial_table.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// The M-step for transitions that have no closed form: a regression on the expected
/// counts, with the first states of the tracks if their distribution is stationary.
class ChainFit {
 public:
  explicit ChainFit(const Problem& problem) : problem_(&problem), domain_(problem.domain()) {
    const Coordinates& coordinates = problem.coordinates;
    const auto begin = domain_.reach.begin();
    std::fill(begin, begin + coordinates.range(coordinates.transition_block(0, 0)).first, 0);
    std::fill(begin + coordinates.range(coordinates.initial_block()).first, domain_.reach.end(), 0);
    for (int group = 0; group < problem.model.groups(); ++group) {
      transitions_.push_back(problem.transition_table(group, lanes, problem.design.classes));
      initials_.emplace_back(problem, group, lanes);
    }
  }

  void maximise(const Expectations& expected, Vector& point) {
    for (std::size_t g = 0; g < transitions_.size(); ++g) {
      put(transitions_[g]->counts, expected.transitions[g]);
      put(initials_[g].counts, expected.first_states[g]);
    }
    const AscentOptions options{.tolerance = 1e-9, .max_evaluations = 100};
    point = Ascent{domain_}.maximise(point, options, [&](Evaluation& at) { evaluate(at); }).point;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  static void put(PackTable& table, const Matrix& counts) {
    for (Index item = 0; item < counts.cols(); ++item) {
      for (Index k = 0; k < counts.rows(); ++k) table.at(item, k, 0) = counts(k, item);
    }
  }

  /// Sums counts times log probabilities, and leaves the probabilities as plain numbers.
  static double weigh(const PackTable& counts, PackTable& logs, Index items) {
    Pack total{};
    for (Index k = 0; k < lanes.packs(items) * counts.entries(); ++k) {
      const Pack count = counts.pack(0)[k];
      Pack& probability = logs.pack(0)[k];
      total += count > 0 ? count * probability : Pack{};
      probability = exp(probability);
    }
    return sum(total);
  }

  void evaluate(Evaluation& at) {
    const Design& design = problem_->design;
    at.clear();
    for (const auto& own : transitions_) {
      TransitionTable& table = *own;
      table.load(0, at.point);
      table.fill({0, design.classes}, Arithmetic::log);
      at.value += weigh(table.counts, table.matrices, design.classes);
      table.clear_score();
      table.accumulate(table.items(), Information::exact);
      table.add_score(0, at);
    }
    if (problem_->model.initial_kind() != Initial::Kind::stationary) return;
    for (InitialTable& table : initials_) {
      table.load(0, at.point);
      table.fill(Arithmetic::log);
      at.value += weigh(table.counts, table.distributions, design.starts);
      table.accumulate();
      table.add_score(0, at);
    }
  }

  const Problem* problem_;
  Domain domain_;
  std::vector<std::unique_ptr<TransitionTable>> transitions_;
  std::vector<InitialTable> initials_;
};

}  // namespace pugmark::detail
