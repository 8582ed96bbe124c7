#pragma once

#include <pugmark/detail/search/common_scale.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/select/cross_validation.hpp>
#include <pugmark/select/ranking.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// Every combination of these.
struct Candidates {
  std::vector<int> states;
  std::vector<Streams> emissions;
  std::vector<Transition> transitions{Transition{}};
  Initial initial{};
  std::vector<int> groups{1};
  std::vector<Streams> dwells{Streams{}};  ///< each a count family, or empty for an ordinary chain

  /// A template only so that the kernels are compiled where it is used.
  template <class Count = int>
  [[nodiscard]] std::vector<Model> models() const {
    std::vector<Model> all;
    for (const Streams& emission : emissions) {
      for (const Transition& transition : transitions) {
        for (const Streams& dwell : dwells) add<Count>(emission, transition, dwell, all);
      }
    }
    return all;
  }

 private:
  template <class Count>
  void add(const Streams& emission, const Transition& transition, const Streams& dwell,
           std::vector<Model>& all) const {
    for (const int group_count : groups) {
      for (const Count count : states) {
        // Such a model cannot have dwell times, and the list has others for it.
        if (!dwell.empty() && dwells.size() > 1 && (count == 1 || transition.memoryless()))
          continue;
        auto& model = all.emplace_back(Hmm{count, emission, transition, initial});
        if (group_count != 1) model.set_groups(group_count);  // the transition may have its own
        if (!dwell.empty()) model.set_dwell(dwell);
      }
    }
  }
};

struct SelectOptions {
  FitOptions fit{};              ///< for each candidate; cancelling one cancels the rest
  std::optional<Folds> folds{};  ///< to add the cross-validated log-likelihood
  std::function<void(const Model&)> on_candidate{};  ///< called before each is fitted
};

namespace detail {

/// For each type of model, the largest usable fit that can be a start for this one.
inline std::vector<const Ranked*> donors(const Model& model, const std::vector<Ranked>& fitted) {
  std::vector<const Ranked*> chosen;
  for (const Ranked& row : fitted) {
    if (!row.usable() || !can_start(row.model, model)) continue;
    const auto kin = std::ranges::find_if(
        chosen, [&](const Ranked* other) { return same_type(other->model, row.model); });
    if (kin == chosen.end()) {
      chosen.push_back(&row);
    } else if (row.model.states() > (*kin)->model.states()) {
      *kin = &row;
    }
  }
  return chosen;
}

/// A search that starts from the smaller fits too, and so ends no lower than one nested in it.
inline Fitted<> fit_after(const Problem& problem, const Tracks& tracks,
                          const std::vector<Ranked>& smaller, const FitOptions& options) {
  const Model& model = problem.model;
  problem.require_observations();
  Likelihood likelihood{problem};
  std::vector<GivenStart> given_starts;
  Evaluation floor{problem.domain()};
  for (const Ranked* donor : donors(model, smaller)) {
    const bool kin = donor->model.transition().formula() == model.transition().formula();
    const auto more = Embedding{donor->model, problem, tracks}.given_starts(
        kin, donor->model.groups() < model.groups());
    const Vector point = problem.coordinates.point(more.front().parameters);
    if (const double value = likelihood(point) - problem.coordinates.penalty(point);
        value > floor.value) {
      floor.point = point;
      floor.value = value;
    }
    given_starts.insert(given_starts.end(), more.begin(), more.end());
  }
  Fitted<> fitted = search(problem, tracks, options, std::move(given_starts));

  if (floor.value == -infinity || fitted.status == Status::cancelled ||
      (fitted.usable() && fitted.log_likelihood > floor.value - 1e-6))
    return fitted;
  Pass pass = climbing_pass(problem, options.threads);
  const CollapseRule rule{problem, tracks, options.threads};
  Fitted<> stand_in = fit_from(problem, rule, pass, floor.point, local_options(options), 0);
  if (!stand_in.converged() || !fitted.usable())
    stand_in = result_at(problem, rule, pass, floor.point, 0, Status::as_smaller_model);
  stand_in.evidence = {fitted.evidence.fits, 0, fitted.evidence.collapsed, {}};
  return stand_in;
}

/// BIC with the most probable path filled in (Biernacki, Celeux and Govaert 2000), which also
/// penalises states that overlap.
inline double icl(const Fitted<>& fitted, const Tracks& tracks) {
  const Problem problem{fitted.model, tracks};
  std::vector<int> path(problem.rows());
  const double joint = decode_once(problem, path);
  return fitted.bic() + 2 * (fitted.log_likelihood - joint);
}

}  // namespace detail

/// Fits every candidate, from the smallest, and ranks them.
inline Selection select(const std::vector<Model>& candidates, const Tracks& tracks,
                        const SelectOptions& options = {}) {
  if (candidates.empty()) throw InputError("there are no candidates to select from");
  std::vector<double> sizes;  // preparing each also finds bad input before any time is spent
  for (const Model& model : candidates)
    sizes.push_back(Problem{model, tracks}.coordinates.free_parameters());
  detail::FitProgress progress{options.fit};
  std::vector<Ranked> fitted;
  std::vector<double> places;
  for (const int k : detail::sort_order(sizes)) {
    if (options.on_candidate) options.on_candidate(candidates[k]);
    Ranked row{detail::whole_search(candidates[k], tracks, progress.options,
                                    [&](const Problem& problem, const FitOptions& own) {
                                      return detail::fit_after(problem, tracks, fitted, own);
                                    })};
    row.scale_shift = detail::scale_shift(candidates[k], candidates, tracks);
    if (row.usable()) row.standings = {{{row.aic()}, {row.bic()}, {detail::icl(row, tracks)}}};
    for (Standing& standing : row.standings) standing.value -= 2 * row.scale_shift;
    if (options.folds && row.converged())
      row.cross_validated =
          cross_validate(candidates[k], tracks, *options.folds, progress.options) + row.scale_shift;
    fitted.push_back(std::move(row));
    places.push_back(k);
    if (progress.stopped()) break;
  }
  Selection selection;
  for (const int k : detail::sort_order(places)) selection.rows.push_back(std::move(fitted[k]));
  selection.rank();
  return selection;
}

/// A template only so that its kernels are compiled where it is used.
template <std::same_as<Candidates> Grid = Candidates>
Selection select(const Grid& grid, const Tracks& tracks, const SelectOptions& options = {}) {
  return select(grid.models(), tracks, options);
}

}  // namespace pugmark::inline PUGMARK_ISA
