#pragma once

#include <pugmark/detail/model/levels.hpp>
#include <pugmark/detail/pass/coordinates.hpp>
#include <pugmark/detail/pass/dwell_times.hpp>
#include <pugmark/detail/pass/observations.hpp>
#include <pugmark/detail/pass/weave.hpp>
#include <pugmark/detail/terms/design.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace pugmark::detail {

struct ProblemOptions {
  bool observed = true;  ///< if not, the streams need no columns and count as missing throughout
  Index ages = 0;        ///< of a semi-Markov chain; by default, as many as make it exact
  int threads = 1;       ///< that prepare long tracks; 0 for one per core
};

/// The part of a Problem that passes read: the tracks, checked and prepared for the model exactly
/// as it is given. Its rows run track by track, as in Tracks::order().
class PreparedData {
 public:
  PreparedData(const Model& given, const Tracks& tracks, ProblemOptions options = {})
      : model(with_origins(given, tracks)),
        design(model.transition(), tracks, model.initial_kind() == Initial::Kind::stationary,
               model.transition().memoryless() ? 0 : model.time_step),
        observations(model, tracks, options.observed, options.threads),
        term_sizes(scales()),
        coordinates(open_penalties(), design.whitening, term_sizes),
        phases(phases_for(model, tracks.longest(), options.ages)),
        observed_rows(observations.observed_rows()),
        independent_column(independent_levels(model, tracks)) {
    if (phases.ages > max_ages) throw InputError(too_many_ages());
    divide(tracks);
  }
  PreparedData(const PreparedData&) = delete;  // passes point into it
  PreparedData& operator=(const PreparedData&) = delete;
  ~PreparedData() = default;

  [[nodiscard]] Index rows() const { return std::ssize(design.moves); }
  [[nodiscard]] const Domain& domain() const { return coordinates.domain(); }

  /// Takes other values, penalties included, and another range of dwell times, without preparing
  /// the rows again. Passes that were made before are then void.
  void restart(const Parameters& parameters, Index ages) {
    model.parameters() = parameters;
    coordinates = Coordinates{model, design.whitening, term_sizes};
    phases.ages = phases.ages > 0 ? ages : 0;
  }

  /// A table for one group's transition matrices, which holds `capacity` of them at a time. It
  /// takes the design's terms unless it is given others.
  template <class P = Pack>
  [[nodiscard]] std::unique_ptr<TransitionTableOf<P>> transition_table(
      int group, Lanes lanes, Index capacity, const DesignTerms* terms = nullptr) const {
    const Index block = coordinates.transition_block(group, 0);
    const TableShape shape{terms != nullptr ? terms : &design,
                           model.states(),
                           model.parameters().origins(),
                           lanes,
                           capacity,
                           coordinates.range(block).first,
                           block};
    if constexpr (single_precision<P>) {
      return model.transition().rule().float_table(shape);
    } else {
      return model.transition().rule().table(shape);
    }
  }

  /// The rows in stretches, which are laid out on the first call; null if that would gain nothing.
  [[nodiscard]] const Weave* weave(int threads = 1) const {
    const std::scoped_lock lock{weaving_};
    if (!std::exchange(woven_, true)) weave_ = Weave::of(model, design, observations, threads);
    return weave_.get();
  }

  /// The model's own parameters.
  [[nodiscard]] Vector point() const {
    model.require_values();
    return coordinates.point(model.parameters());
  }

  /// The first of the streams' columns that is missing in every row, or null if each has a value.
  [[nodiscard]] const std::string* unobserved_column() const {
    for (const Margin& margin : model.layout().margins()) {
      if (std::ranges::all_of(column_of(observations.features[margin.owner], margin.feature),
                              is_missing))
        return &margin.stream->about.column;
    }
    return nullptr;
  }

  /// Throws unless a fit can go ahead.
  void require_fittable() const {
    require_observations();
    Index entangled = 0;
    for (const auto& own : model.layout().smooths()) {
      if (!own.smooth.levels_of.empty() && own.smooth.levels_of != independent_column)
        entangled += own.rows.size * model.states();
    }
    if (entangled > max_parameters) {
      throw InputError(
          "this model has ", entangled,
          " random intercepts that cannot be taken a level at a time, and the limit is ",
          max_parameters,
          "; only one column can have more, in a model without groups, if no track changes its "
          "level");
    }
  }

  void require_observations() const {
    if (!model.known_states.empty() && observations.known.empty())
      throw InputError("there is no column '", model.known_states,
                       "' of known states; add it, or clear the model's known_states");
    if (const std::string* column = unobserved_column())
      throw InputError("stream '", *column, "' has no data: all its ", rows(),
                       " rows are missing; check the column, or leave it out");
  }

  Model model;
  Design design;
  Observations observations;
  Vector term_sizes;  ///< of each emission row, as Coordinates takes them
  Coordinates coordinates;
  Phases phases;
  /// Runs of whole tracks that one recursion covers. With groups, each is one individual.
  std::vector<Range> sequences;
  Index observed_rows;             ///< rows with a value in at least one stream
  std::string independent_column;  ///< as independent_levels() gives it

 private:
  /// Takes from the tracks the time step, and for a model without values, its effects' centres.
  /// A fixed or shared parameter keeps its meaning: its value where the terms are 0.
  static Model with_origins(Model model, const Tracks& tracks) {
    if (is_missing(model.time_step)) model.time_step = infer_time_step(model.transition(), tracks);
    for (std::size_t e = 0; e < model.layout().effects().size() && !model.has_values(); ++e) {
      const Effect& effect = model.layout().effects()[e];
      if (effect.centres.empty() && !model.is_constrained(model.layout().base_row(effect)))
        model.set_centres(e, EffectDesign{effect, tracks}.centres(effect));
    }
    return model;
  }

  /// A penalty that is yet to be estimated starts where it allows effects of about 0.5 on the link
  /// scale, or for a location, half the spread of the data.
  const Model& open_penalties() {
    const auto open = [](const Smooth& smooth, Matrix& penalties, Index row, double variance) {
      for (Index k = 0; k < penalties.cols(); ++k) {
        double& penalty = penalties(row, k);
        penalty = !is_missing(smooth.penalty) ? smooth.penalty
                                              : (is_missing(penalty) ? 4 / variance : penalty);
      }
    };
    for (Index k = 0; const Smooth& smooth : model.transition().smooths())
      open(smooth, model.parameters().transition_penalties, k++, 1);
    for (Index k = 0; const auto& [effect, smooth, own] : model.layout().smooths()) {
      const bool location = model.layout().rows()[own.first].acts_through == Link::identity;
      open(smooth, model.parameters().emission_penalties, k++,
           location ? variance_for(model.layout().effects()[effect]) : 1);
    }
    return model;
  }

  /// The variance of the values whose location an effect moves, such as the logs under a
  /// log-normal.
  [[nodiscard]] double variance_for(const Effect& effect) const {
    Index feature = 0;
    for (const Margin& margin : model.layout().margins()) {
      if (margin.owner == effect.stream && margin.first <= effect.parameter)
        feature = margin.stream->about.unit > 0 ? 1 : margin.feature;
    }
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (const double y : column_of(observations.features[effect.stream], feature)) {
      if (is_missing(y)) continue;
      const double deviation = y - mean;
      mean += deviation / ++count;
      squares += deviation * (y - mean);
    }
    return squares > 0 ? squares / count : 1;
  }

  [[nodiscard]] Vector scales() const {
    Vector all = Vector::Ones(model.parameters().emission.rows());
    for (std::size_t e = 0; const Effect& effect : model.layout().effects())
      std::ranges::copy(observations.effects[e++].scales(effect), &all[effect.first_row]);
    return all;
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

  mutable std::mutex weaving_;
  mutable bool woven_ = false;
  mutable std::unique_ptr<const Weave> weave_;
};

}  // namespace pugmark::detail
