#pragma once

#include <pugmark/inference/likelihood.hpp>
#include <pugmark/inference/pass.hpp>

#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace pugmark::detail {

/// One thread's passes for the climbs of a search, most of which will be dropped. Where it is safe
/// they run in single precision, with twice as many sets to a pass.
class Scouts {
 public:
  /// Floats lose a state that fades below 1e-38, so every state must be able to come back.
  static bool use_floats(const PreparedData& problem) {
    return !problem.model.forbids_any() &&
           problem.transition_table<FloatPack>(0, Lanes::many_sets<FloatPack>(), 0) != nullptr;
  }

  /// How many requests a run takes at most.
  static Index team_size(const PreparedData& problem) {
    return use_floats(problem) ? width_of<FloatPack> : pack_width;
  }

  explicit Scouts(const PreparedData& problem) : problem_(&problem) {
    if (use_floats(problem))
      floats_.emplace(problem, Lanes::many_sets<FloatPack>(), Information::sampled);
  }

  /// How far a value from run() may be from the true one.
  [[nodiscard]] double noise() const {
    return floats_ ? 3e-8 * static_cast<double>(problem_->rows()) : 0;
  }

  void run(std::span<const Request> requests) {
    if (!floats_) return doubles().run(requests);
    {
      [[maybe_unused]] const FlushToZero guard;
      floats_->run(requests);
    }
    again_.clear();
    for (const Request& one : requests) {
      if (!std::isfinite(one.evaluation->value + sum(one.evaluation->gradient)))
        again_.push_back(one);
    }
    for (std::size_t first = 0; first < again_.size(); first += pack_width)
      doubles().run(std::span{again_}.subspan(
          first, std::min<std::size_t>(pack_width, again_.size() - first)));
  }

  /// The value at an evaluation's point in double precision, as it may be reported.
  double exact_value(const Evaluation& at) {
    if (!floats_) return at.value;
    if (!likelihood_) likelihood_.emplace(*problem_);
    return (*likelihood_)(at.point) - problem_->coordinates.penalty(at.point);
  }

 private:
  Sweep<Pack>& doubles() {
    return doubles_ ? *doubles_
                    : doubles_.emplace(*problem_, Lanes::many_sets(), Information::sampled);
  }

  const PreparedData* problem_;
  std::optional<Sweep<FloatPack>> floats_;
  std::optional<Sweep<Pack>> doubles_;
  std::optional<Likelihood> likelihood_;
  std::vector<Request> again_;
};

}  // namespace pugmark::detail
