#pragma once

#include <pugmark/detail/search/boundaries.hpp>
#include <pugmark/detail/search/starts.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace pugmark::detail {

/// Random changes that carry a good solution into a neighbouring basin. Local maxima mostly differ
/// in how two states share their rows, or in a few transitions whose logits have run away.
class Perturbations {
 public:
  /// With `named` states, exchanging their numbers is a move too.
  Perturbations(const Problem& problem, const Starts& starts, bool named)
      : problem_(&problem), starts_(&starts), states_(problem.model.states()), named_(named) {}

  /// Changes how the states share the rows.
  [[nodiscard]] Parameters change_states(Parameters solution, Random& random) const {
    loosen(solution, random.uniform(4, 12));
    if (named_ && random.uniform() < 0.5) return renumber(solution, 1 + random.below(2), random);
    if (random.uniform() < 0.6) {
      replace_by_split(solution, random);
    } else {
      replace_by_new(solution, random);
    }
    return solution;
  }

  [[nodiscard]] Parameters change_transitions(Parameters solution, Random& random) const {
    loosen(solution, random.uniform(4, 12));
    const bool covariates = problem_->design.whitening.rank() > 1;
    const std::array<double, 5> shares{2, covariates ? 2.0 : 0, 1, 1,
                                       problem_->model.groups() > 1 ? 6.0 : 0};
    switch (random.choose(to_vector(shares))) {
      case 0:
        redraw_transitions(solution, random);
        break;
      case 1:
        confine_some(solution, random);
        break;
      case 2:
        rein_in(*problem_, solution, random.uniform(1, 3));
        break;
      case 3:
        shake(solution, random.uniform(0.5, 2), random);
        break;
      default:
        split_group(solution, random);
        break;
    }
    return solution;
  }

  /// Widens a lead's narrowest windows, so that the other transitions can follow the one that
  /// moved.
  [[nodiscard]] Parameters soften(Parameters lead, Random& random) const {
    loosen(lead, random.uniform(8, 30));
    return lead;
  }

  /// Exchanges the numbers of two states, up to `swaps` times.
  [[nodiscard]] Parameters renumber(const Parameters& solution, int swaps, Random& random) const {
    std::vector<int> source(states_);
    std::iota(source.begin(), source.end(), 0);
    for (int k = 0; k < swaps; ++k) {
      const int first = random.below(states_);
      std::swap(source[first], source[k == 0 ? (first + 1 + random.below(states_ - 1)) % states_
                                             : random.below(states_)]);
    }
    return with_states(problem_->model, solution, source);
  }

  /// Pulls two copies of a state apart, as a split alone leaves the gradient at zero.
  void separate(Parameters& solution, int first, int second, Random& random) const {
    const Vector other = fresh_state(random);
    for (Index row = 0; const Layout::Row& parameter : problem_->model.layout().rows()) {
      const double own = to_coordinate(parameter.link, solution.emission(row, first));
      double away = to_coordinate(parameter.link, other[row]) - own;
      if (parameter.link == Link::angle) away = wrap_angle(away);
      if (parameter.link != Link::identity) away = std::clamp(away, -1.0, 1.0);
      const double step = 0.15 * random.normal() * away;
      solution.emission(row, first) = from_link_scale(parameter.link, own + step);
      solution.emission(row++, second) = from_link_scale(parameter.link, own - step);
    }
    const double size = random.uniform(0.2, 1.2);
    each_transition(solution, [&](Slice logits, Index from, Index to) {
      if (from == first || from == second || to == first || to == second)
        add_scaled(logits, 1, noise(size, random));
    });
  }

  /// Adds noise to every logit, which pulls two copies of a group apart.
  void shake(Parameters& solution, double size, Random& random) const {
    each_transition(
        solution, [&](Slice logits, Index, Index) { add_scaled(logits, 1, noise(size, random)); });
  }

 private:
  void loosen(Parameters& solution, double limit) const {
    lift_constraints(solution, problem_->design.baseline);
    rein_in(*problem_, solution, limit);
  }

  Vector fresh_state(Random& random) const {
    const Matrix drawn = starts_->draw(random).emission;
    return to_vector(column_of(drawn, random.below(states_)));
  }

  template <class Visit>
  void each_transition(Parameters& solution, Visit visit) const {
    for (Matrix& logits : solution.logits) {
      for (Index column = 0; column < logits.cols(); ++column) {
        if (column / states_ != column % states_)
          visit(column_of(logits, column), column / states_, column % states_);
      }
    }
  }

  /// Coefficients whose effect on a logit is of about this size.
  [[nodiscard]] Vector noise(double size, Random& random) const {
    const Whitening& whitening = problem_->design.whitening;
    return times(whitening.backward,
                 generated(whitening.rank(), [&] { return size * random.normal(); }));
  }

  /// Sets a transition to a constant logit plus some coefficients.
  void set(Slice logits, double logit, const Vector& more) const {
    assign(logits, more);
    shift_logit(problem_->model, logits, problem_->design.baseline + logit);
  }

  void replace_by_split(Parameters& solution, Random& random) const {
    const int dropped = random.below(states_);
    const int split = (dropped + 1 + random.below(states_ - 1)) % states_;
    std::vector<int> source(states_);
    std::iota(source.begin(), source.end(), 0);
    source[dropped] = split;
    solution.initial.setOnes();
    solution = with_states(problem_->model, solution, source);
    separate(solution, split, dropped, random);
  }

  void replace_by_new(Parameters& solution, Random& random) const {
    const int state = random.below(states_);
    assign(column_of(solution.emission, state), fresh_state(random));
    redraw(solution, state, true, true, random);
  }

  void redraw_transitions(Parameters& solution, Random& random) const {
    const int sides = random.below(3);
    redraw(solution, random.below(states_), sides != 0, sides != 1, random);
  }

  void redraw(Parameters& solution, int state, bool leaving, bool entering, Random& random) const {
    const double level = random.uniform(-3, 0);
    const double size = random.uniform(0, 1.5);
    each_transition(solution, [&](Slice logits, Index from, Index to) {
      if ((leaving && from == state) || (entering && to == state))
        set(logits, level, noise(size, random));
    });
  }

  /// Makes a few transitions possible only under some covariates, as at one time of day.
  void confine_some(Parameters& solution, Random& random) const {
    const Design& design = problem_->design;
    const double chance =
        2.0 / static_cast<double>(solution.logits.front().cols() - solution.origins());
    each_transition(solution, [&](Slice logits, Index, Index) {
      if (random.uniform() > chance) return;
      const Vector shape = noise(random.uniform(2, 6), random);
      const Vector whitened = times(design.whitening.forward, shape);
      double peak = -infinity;
      for (int k = 0; k < 24; ++k) {
        const Index item = random.below(design.classes);
        double logit = 0;
        for (Index term = 0; term < whitened.size(); ++term)
          logit += design.terms(item, term) * whitened[term];
        peak = std::max(peak, logit);
      }
      set(logits, random.uniform(-2, 1) - peak, shape);
    });
  }

  /// Replaces one group by a shaken copy of another.
  void split_group(Parameters& solution, Random& random) const {
    const int groups = problem_->model.groups();
    const int dropped = random.below(groups);
    const int split = (dropped + 1 + random.below(groups - 1)) % groups;
    Parameters shaken = solution;
    shake(shaken, random.uniform(0.3, 1.5), random);
    solution.logits[dropped] = shaken.logits[split];
    solution.group_weights[dropped] = solution.group_weights[split] /= 2;
  }

  const Problem* problem_;
  const Starts* starts_;
  int states_;
  bool named_;
};

}  // namespace pugmark::detail
