#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/inference/coordinates.hpp>
#include <pugmark/model/model.hpp>
#include <pugmark/transition/design.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// A stream's column, checked against its family, track by track.
inline Numbers read_stream(const Stream& stream, const Tracks& tracks) {
  const auto& about = stream.about;
  const Numbers& column = tracks.table().numbers(about.column);
  Numbers values;
  values.reserve(column.size());
  for (const auto row : tracks.order()) {
    const double value = values.emplace_back(column[row]);
    if (is_missing(value)) continue;
    if (const auto reason = objection(about.support, value); !reason.empty()) {
      throw InputError("stream '", about.column, "' (", about.family, "), ",
                       tracks.table().place(row), ": ", value, " ", reason);
    }
  }
  return values;
}

/// Tracks checked and prepared for a model, once for any number of passes and threads. Its rows
/// run track by track, as in Tracks::order().
class Problem {
 public:
  /// Without `observations`, the streams need no columns and count as missing throughout.
  Problem(const Model& given, const Tracks& tracks, bool observations = true)
      : model(with_time_step(given, tracks)),
        design(model.transition(), tracks, model.initial_kind() == Initial::Kind::stationary,
               model.time_step),
        coordinates(model, design.whitening) {
    std::vector<char> observed(tracks.rows());
    for (const auto& stream : model.streams()) {
      const Numbers values =
          observations ? read_stream(*stream, tracks) : Numbers(tracks.rows(), missing);
      for (Index t = 0; t < tracks.rows(); ++t)
        observed[t] |= static_cast<char>(!is_missing(values[t]));
      features.push_back(stream->features(values));
    }
    observed_rows = std::ranges::count(observed, 1);
    divide(tracks);
  }
  Problem(const Problem&) = delete;  // passes point into it
  Problem& operator=(const Problem&) = delete;
  ~Problem() = default;

  [[nodiscard]] Index rows() const { return std::ssize(design.moves); }
  [[nodiscard]] const Domain& domain() const { return coordinates.domain(); }

  /// The model's own parameters.
  [[nodiscard]] Vector point() const {
    model.require_values();
    return coordinates.point(model.parameters());
  }

  /// Throws if there is a stream that a fit could learn nothing about.
  void require_observations() const {
    for (std::size_t s = 0; s < features.size(); ++s) {
      if (!features[s].col(0).array().isNaN().all()) continue;
      throw InputError("stream '", model.streams()[s]->about.column, "' has no data: all its ",
                       rows(), " rows are missing; check the column, or leave it out");
    }
  }

  Model model;
  Design design;
  Coordinates coordinates;
  std::vector<Matrix> features;  ///< per stream
  /// Runs of whole tracks that one recursion covers. With groups, each is one individual.
  std::vector<Range> sequences;
  Index observed_rows = 0;  ///< rows with a value in at least one stream

 private:
  static Model with_time_step(Model model, const Tracks& tracks) {
    if (is_missing(model.time_step)) model.time_step = infer_time_step(model.transition(), tracks);
    return model;
  }

  void divide(const Tracks& tracks) {
    constexpr Index enough_rows = 1024;  // fills the blocks, and still fits the cache
    int individual = -1;
    for (const auto& track : tracks.tracks()) {
      const bool joins = model.groups() > 1
                             ? track.individual == individual
                             : individual >= 0 && sequences.back().size < enough_rows;
      if (!joins) sequences.push_back({track.span.first, 0});
      sequences.back().size += track.span.size;
      individual = track.individual;
    }
  }
};

}  // namespace pugmark
