#pragma once

#include <pugmark/fit/fit.hpp>
#include <pugmark/inference/likelihood.hpp>

#include <cstdint>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

struct Folds {
  enum class By : std::uint8_t {
    track,       ///< whole tracks, dealt out in turn
    time_block,  ///< each track, cut into consecutive blocks
  };
  By by = By::time_block;
  int count = 5;
};

namespace detail {

/// The tracks with one fold's observations missing. The chain still runs through those rows.
inline Tracks without_fold(const Model& model, Tracks tracks, const Folds& folds, int fold) {
  std::vector<bool> held_out(tracks.rows());
  for (Index k = 0; const auto& track : tracks.tracks()) {
    for (Index t = 0; const auto row : tracks.rows(track))
      held_out[row] = fold == (folds.by == Folds::By::track ? k % folds.count
                                                            : t++ * folds.count / track.span.size);
    ++k;
  }
  Names columns = model.layout().columns();
  if (tracks.table().has(model.known_states)) columns.push_back(model.known_states);
  for (const std::string& column : columns)
    tracks.erase(column, [&](Index row) { return held_out[row]; });
  return tracks;
}

/// The levels of random intercepts that have no observed row.
inline Levels unobserved_levels(const Model& model, const Tracks& tracks) {
  Levels levels = random_levels(model);
  const std::vector<bool> rows = observed_rows(model, tracks);
  for (auto& [column, names] : levels) {
    const Labels labels = tracks.table().labels(column);
    std::vector<bool> observed(labels.levels.size());
    for (Index row = 0; const bool seen : rows) {
      if (seen) observed[labels.codes[row]] = true;
      ++row;
    }
    const NameIndex index{labels.levels};
    std::erase_if(names, [&](const std::string& name) {
      return index.find(name) >= 0 && observed[index.find(name)];
    });
  }
  return levels;
}

}  // namespace detail

/// The sum over folds of the log density of the fold given the other rows, under a search that
/// never saw the fold. Missing if one of those fits does not converge.
inline double cross_validate(Model model, const Tracks& tracks, const Folds& folds = {},
                             const FitOptions& options = {}) {
  const Index most = folds.by == Folds::By::track ? std::ssize(tracks.tracks()) : tracks.rows();
  if (folds.count < 2 || folds.count > most) {
    throw InputError("cannot make ", folds.count, " folds of ", most,
                     folds.by == Folds::By::track ? " tracks" : " rows",
                     "; choose from 2 to that number, or make folds by time block");
  }
  model.forget_values();

  double total = 0;
  for (int fold = 0; fold < folds.count; ++fold) {
    const Tracks training = detail::without_fold(model, tracks, folds, fold);
    Fitted<> fitted = fit(model, training, options);
    if (!fitted.converged()) return missing;
    // A start estimated from few tracks is a corner, which could rule out a held-out track.
    if (model.initial_kind() == Initial::Kind::estimated)
      fitted.model.parameters().initial.setConstant(1.0 / model.states());
    total -= log_likelihood(fitted.model, training);
    // An individual that is held out whole may have any intercepts, not just the population's.
    total -= detail::estimate_levels(fitted.model, tracks,
                                     detail::unobserved_levels(fitted.model, training),
                                     options.threads, {})
                 .integration_cost;
    total += log_likelihood(fitted.model, tracks);
  }
  return total;
}

}  // namespace pugmark::inline PUGMARK_ISA
