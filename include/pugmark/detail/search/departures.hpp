#pragma once

#include <pugmark/detail/model/symmetry.hpp>
#include <pugmark/detail/search/climb.hpp>
#include <pugmark/detail/search/given_start.hpp>
#include <pugmark/detail/search/perturbations.hpp>

#include <cstdint>
#include <vector>

namespace pugmark::detail {

/// Where each climb of a search sets out from. That depends on the seed and the climb alone, so any
/// thread may work it out.
class Departures {
 public:
  Departures(const Problem& problem, const Tracks& tracks, std::uint64_t seed)
      : named(Symmetry{problem.model, problem.observations.known}.names_states()),
        problem_(&problem),
        seed_(seed),
        starts_(problem, tracks),
        perturbations_(problem, starts_, named) {}

  const bool named;  ///< whether constraints tell states apart, so that their numbering matters
  std::vector<GivenStart> given;  ///< of the first climbs

  [[nodiscard]] Vector point_of(const Climb& climb) const {
    return problem_->coordinates.point(start_of(climb));
  }

 private:
  [[nodiscard]] Parameters start_of(const Climb& climb) const {
    if (climb.number < std::ssize(given) && given[climb.number].change == GivenStart::Change::none)
      return given[climb.number].parameters;
    Random random{seed_, static_cast<std::uint64_t>(climb.number)};
    Parameters start = draw(climb, random);
    lift_constraints(start, problem_->design.baseline);
    if (!named) start = ordered(problem_->model, start);
    open_boundaries(problem_->model, start);
    impose_constraints(problem_->model, start);
    return start;
  }

  [[nodiscard]] Parameters draw(const Climb& climb, Random& random) const {
    const int number = climb.number;
    if (number < std::ssize(given)) {
      GivenStart own = given[number];
      lift_constraints(own.parameters, problem_->design.baseline);
      if (own.change == GivenStart::Change::separate_states)
        perturbations_.separate(own.parameters, own.first, own.second, random);
      if (own.change == GivenStart::Change::separate_groups)
        perturbations_.shake(own.parameters, 0.5, random);
      return own.parameters;
    }
    if (number == std::ssize(given)) return starts_.even();
    if (climb.move != Climb::Move::afresh) {
      const Parameters solution = problem_->coordinates.parameters(climb.origin);
      if (climb.move == Climb::Move::lead) return perturbations_.soften(solution, random);
      return climb.move == Climb::Move::states
                 ? perturbations_.change_states(solution, random)
                 : perturbations_.change_transitions(solution, random);
    }
    Parameters start = starts_.draw(random);
    // Later starts try transitions that already depend on the covariates.
    if (number > std::ssize(given) + 16 && random.uniform() < 0.7) {
      lift_constraints(start, problem_->design.baseline);
      perturbations_.shake(start, random.uniform(0.5, 3), random);
    }
    // Known states have numbered the start already. Users tend to number the others by their means.
    if (!named || !problem_->observations.known.empty()) return start;
    lift_constraints(start, problem_->design.baseline);
    start = ordered(problem_->model, start);
    return number % 4 == 1 ? start
                           : perturbations_.renumber(start, 2 * problem_->model.states(), random);
  }

  const Problem* problem_;
  std::uint64_t seed_;
  Starts starts_;
  Perturbations perturbations_;
};

}  // namespace pugmark::detail
