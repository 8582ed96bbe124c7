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

/// For each of some labels in a column, the rows of the tracks that it occurs in.
inline std::vector<RowList> rows_of_levels(const Tracks& tracks, const std::string& column,
                                           const Names& wanted) {
  const Labels labels = tracks.table().labels(column);
  const NameIndex index{wanted};
  std::vector<Index> places;
  for (const std::string& label : labels.levels) places.push_back(index.find(label));
  std::vector<RowList> all(wanted.size());
  for (const Tracks::Track& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    for (const auto row : rows) {
      const Index place =
          labels.codes[row] == Labels::missing_code ? -1 : places[labels.codes[row]];
      if (place >= 0 && (all[place].empty() || all[place].back() != rows.back()))
        all[place].insert(all[place].end(), rows.begin(), rows.end());
    }
  }
  for (RowList& own : all) std::ranges::sort(own);
  return all;
}

/// Estimates these levels' intercepts, each from the tracks that it occurs in. A template only so
/// that a build can compile it once.
template <class = void>
LevelEstimates estimate_levels(Model& model, const Tracks& tracks, const Levels& levels,
                               int threads, const OnProgress& progress) {
  LevelEstimates all;
  const std::string independent = independent_levels(model, tracks);
  for (const auto& entry : levels) {
    const Names& wanted = entry.second;
    const std::vector<RowList> rows = rows_of_levels(tracks, entry.first, wanted);
    const Model before = model;
    // A level that shares no track is fitted in a model with only itself and one more, as a random
    // intercept needs two. Every formula must have both.
    const Names known = random_levels(model).at(entry.first);
    const bool is_independent = entry.first == independent &&
                                std::ranges::all_of(model.formulas(), [&](const Formula* terms) {
                                  const std::size_t own = terms->random_levels(entry.first).size();
                                  return own == 0 || own == known.size();
                                });
    Model small = before;
    if (is_independent) small.take_levels({{entry.first, {known[0], known[1]}}}, before);
    std::vector<LevelEstimates> each(wanted.size());
    ProgressCounter counter{progress, Progress::Stage::smoothing, std::ssize(wanted)};
    parallel_for(std::ssize(wanted), threads, [&](Index k, int /*worker*/) {
      if (rows[k].empty()) return;
      Model own = small;
      if (is_independent)
        own.take_levels({{entry.first, {wanted[k], known[wanted[k] == known[0] ? 1 : 0]}}}, before);
      LevelFit fit{
          own, Tracks{tracks.table().take(rows[k]), tracks.keys()}, {entry.first, wanted[k]}};
      fit.write(model);  // each level has its own entries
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
  Intercepts drawn;
  for (const auto& [column, labels] : unseen) {
    auto intercepts = intercepts_by_level(problem, column);
    for (const std::string& label : labels) {
      std::uint64_t stream = 0;
      for (const unsigned char letter : level_term(column, label))
        stream = Random::derive(stream, letter);
      Random random{seed, stream};
      for (const Intercept& one : intercepts[label]) {
        point[one.coordinate] = one.sd * random.normal();
        drawn.push_back(one);
      }
    }
  }
  copy_intercepts(drawn, problem.model, problem.coordinates.parameters(point), model);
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
