#pragma once

#include <pugmark/detail/search/best_maximum.hpp>
#include <pugmark/detail/search/search.hpp>

#include <cmath>
#include <numbers>
#include <vector>

// Large data is searched on a sample, whose best maxima are then climbed on all of it.

namespace pugmark::detail {

inline constexpr Index sample_rows = 200'000;

/// About `sample_rows` rows, in stretches that are spread evenly but at no regular interval. Each
/// stretch is a track of its own individual.
inline Tracks sample_of(const Tracks& tracks) {
  constexpr Index stretch = 2000;
  const double share = static_cast<double>(sample_rows) / static_cast<double>(tracks.rows());
  RowList rows;
  Numbers stretches;
  double count = 0;
  for (const auto& track : tracks.tracks()) {
    for (Index first = 0; first < track.span.size; first += stretch) {
      if (std::fmod(count++ * std::numbers::phi, 1) >= share) continue;
      for (const auto row :
           tracks.rows(track).subspan(first, std::min(stretch, track.span.size - first))) {
        rows.push_back(row);
        stretches.push_back(count);
      }
    }
  }
  Table table = tracks.table().take(rows);
  table.set({" stretch", std::move(stretches)});
  return Tracks{std::move(table), {tracks.keys().id, " stretch"}};
}

/// The maxima on all the data that the sample's best lead to. Without any, the sample was no guide.
inline Findings search_sample(const Problem& problem, const CollapseRule& rule,
                              const Tracks& tracks, const FitOptions& options,
                              const std::vector<GivenStart>& given_starts) {
  constexpr Index most_rivals = 4;
  constexpr double out_of_reach = 20;  // on the sample
  const Tracks some = sample_of(tracks);
  const Problem part{problem.model, some, {.ages = problem.phases.ages}};
  if (part.unobserved_column() != nullptr || part.model.groups() > std::ssize(some.individuals()))
    return {};
  const Findings rough =
      Search{part, CollapseRule{part, some, options.threads}, some, options}.run(given_starts);

  Findings found{.evidence = rough.evidence, .cancelled = rough.cancelled};
  std::vector<std::pair<Parameters, int>> starts;
  for (const auto& entry : rough.maxima.entries()) {
    if (std::ssize(starts) == most_rivals ||
        entry.log_likelihood < rough.maxima.value(0) - out_of_reach)
      break;
    open_boundaries(
        problem.model,
        starts.emplace_back(part.coordinates.parameters(entry.point), entry.fits).first);
    impose_constraints(problem.model, starts.back().first);
  }
  Pass pass = climbing_pass(problem, options.threads);
  const auto finish = [&](const Parameters& start, int fits, int passes) {
    const Ascent ascent =
        climb(problem, rule, pass, problem.coordinates.point(start),
              {.tolerance = 1e-3, .max_iterations = passes, .progress = options.progress}, 0);
    found.cancelled = found.cancelled || ascent.outcome() == Ascent::Outcome::stopped;
    const Evaluation& end = ascent.best();
    if (std::isfinite(end.value) && !rule.find(end.point))
      found.maxima.add(end.value, end.point, fits);
  };
  for (const auto& [start, fits] : starts) finish(start, fits, rough.cancelled ? 1 : 200);
  // A given start may have what the sample lacks.
  for (const GivenStart& given : given_starts) {
    if (given.change == GivenStart::Change::none && found.maxima.size() > 0)
      finish(given.parameters, 1, 1);
  }
  return found;
}

}  // namespace pugmark::detail
