#pragma once

#include <pugmark/detail/pass/level_fit.hpp>
#include <pugmark/detail/threads.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

// Random intercepts for individuals, or other levels, that a model was not fitted to.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

struct LevelEstimates {
  bool jumped = false;          ///< some level went to another maximum
  double integration_cost = 0;  ///< summed over the levels
};

/// Estimates these levels' intercepts, each from the tracks that it occurs in. A template only so
/// that a build can compile it once.
template <class = void>
LevelEstimates estimate_levels(Model& model, const Tracks& tracks, const Levels& levels,
                               int threads, const OnProgress& progress) {
  LevelEstimates all;
  for (const auto& entry : levels) {
    const Names& wanted = entry.second;
    const Labels labels = tracks.table().labels(entry.first);
    const Model before = model;
    std::vector<LevelEstimates> each(wanted.size());
    ProgressCounter counter{progress, Progress::Stage::smoothing, std::ssize(wanted)};
    parallel_for(std::ssize(wanted), threads, [&](Index k, int /*worker*/) {
      const auto code = std::ranges::find(labels.levels, wanted[k]) - labels.levels.begin();
      const auto has_level = [&](const Tracks::Track& track) {
        return std::ranges::any_of(tracks.rows(track),
                                   [&](auto row) { return labels.codes[row] == code; });
      };
      if (std::ranges::none_of(tracks.tracks(), has_level)) return;
      LevelFit fit{before, tracks.only(has_level), {entry.first, wanted[k]}};
      fit.write(model.parameters());  // each level has its own entries
      each[k] = {fit.jumped(), fit.integration_cost()};
      counter.finish_item();
    });
    for (const LevelEstimates& one : each)
      all = {all.jumped || one.jumped, all.integration_cost + one.integration_cost};
  }
  return all;
}

#ifdef PUGMARK_COMPILED
extern template LevelEstimates estimate_levels(Model&, const Tracks&, const Levels&, int,
                                               const OnProgress&);
#endif

inline Model with_room_for(Model model, const Levels& unseen) try {
  model.add_levels(unseen);
  return model;
} catch (const InputError& error) {
  throw InputError("with the levels that the model has not seen, ", error.what(),
                   "; apply it to fewer of them at a time");
}

/// The same model with intercepts for the tracks' unseen levels, drawn from their distributions. A
/// level's depend on the seed and its label alone.
inline Model with_drawn_levels(const Model& given, const Tracks& tracks, std::uint64_t seed) {
  const Levels unseen = unseen_levels(given, tracks);
  Model model = with_room_for(given, unseen);
  const PreparedData problem{model, tracks, {.observed = false}};
  Vector point = problem.point();
  for (const auto& [column, labels] : unseen) {
    for (const std::string& label : labels) {
      std::uint64_t stream = 0;
      for (const unsigned char letter : level_term(column, label))
        stream = Random::derive(stream, letter);
      Random random{seed, stream};
      const LevelIntercepts own{problem, {column, label}};
      for (const auto& one : own.all) point[one.coordinate] = one.sd * random.normal();
      own.copy(problem.coordinates.parameters(point), model.parameters());
    }
  }
  return model;
}

}  // namespace detail

/// The same model with intercepts for the tracks' unseen levels: the most probable ones, given
/// their own rows and the fitted variances. Every function of a model and tracks does this itself;
/// doing it first saves doing it again.
inline Model with_new_levels(const Model& given, const Tracks& tracks, int threads = 0,
                             const OnProgress& progress = {}) {
  const Levels unseen = detail::unseen_levels(given, tracks);
  if (unseen.empty()) return given;
  Model model = detail::with_room_for(given, unseen);
  // The levels of two columns, such as animal and year, depend on each other.
  const int sweeps = unseen.size() > 1 ? 5 : 1;
  for (int sweep = 0; sweep < sweeps && model.has_values(); ++sweep)
    detail::estimate_levels(model, tracks, unseen, threads, progress);
  return model;
}

}  // namespace pugmark::inline PUGMARK_ISA
