#pragma once

#include <pugmark/model/model.hpp>
#include <pugmark/numeric/objective.hpp>
#include <pugmark/numeric/softmax.hpp>
#include <pugmark/numeric/whitening.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// A parameter on its link scale, kept finite where a probability is exactly 0 or 1.
inline double to_coordinate(Link link, double value) {
  return std::clamp(to_link_scale(link, value), impossible_logit, -impossible_logit);
}

/// A model's parameters as one unconstrained point: emission parameters on their link scales,
/// transition logits for the whitened terms, then logits of the initial and group probabilities.
/// The last two have no reference level, as any of their probabilities may go to zero.
class Coordinates {
 public:
  Coordinates(const Model& model, const Whitening& whitening)
      : given_(model.parameters()),
        whitening_(whitening),
        streams_(std::ssize(model.streams())),
        states_(model.states()),
        origins_(given_.origins()) {
    for (int state = 0; state < states_; ++state) add_emission_blocks(model);
    for (const Matrix& logits : given_.logits) {
      for (Index from = 0; from < origins_; ++from) add_transition_block(logits, from);
    }
    const bool estimated = model.initial_kind() == Initial::Kind::estimated && states_ > 1;
    domain_.add_block(std::vector<double>(states_, estimated ? logit_reach : 0));
    domain_.add_block(std::vector<double>(model.groups(), model.groups() > 1 ? logit_reach : 0));
    free_ = static_cast<int>(domain_.size() - std::ranges::count(domain_.reach, 0.0)) -
            (estimated ? 1 : 0) - (model.groups() > 1 ? 1 : 0);
  }

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] int free_parameters() const { return free_; }

  [[nodiscard]] Index emission_block(Index stream, Index state) const {
    return state * streams_ + stream;
  }
  /// Holds the terms' coefficients for each destination but the origin itself.
  [[nodiscard]] Index transition_block(Index group, Index from) const {
    return states_ * streams_ + group * origins_ + from;
  }
  [[nodiscard]] Index initial_block() const { return std::ssize(domain_.blocks) - 2; }
  [[nodiscard]] Index group_block() const { return std::ssize(domain_.blocks) - 1; }
  [[nodiscard]] Range range(Index block) const { return domain_.blocks[block]; }

  template <class V>
  [[nodiscard]] auto part(V& vector, Index block) const {
    return vector.segment(range(block).first, range(block).size);
  }

  [[nodiscard]] Vector point(const Parameters& parameters) const {
    Vector result(domain_.size());
    for (Index k = 0; k < std::ssize(links_); ++k) {
      result[k] = to_coordinate(links_[k], parameters.emission(k));
    }
    each_transition([&](Index group, Index column, Index first) {
      result.segment(first, whitening_.rank()) =
          whitening_.forward.lazyProduct(parameters.logits[group].col(column));
    });
    part(result, initial_block()) = logits_of(parameters.initial);
    part(result, group_block()) = logits_of(parameters.group_weights);
    return result;
  }

  /// The emission parameter at coordinate k.
  [[nodiscard]] double emission(const Vector& point, Index k) const {
    return from_link_scale(links_[k], point[k]);
  }

  void set_emission(Vector& point, Index k, double value) const {
    if (domain_.reach[k] > 0) point[k] = to_coordinate(links_[k], value);
  }

  [[nodiscard]] Parameters parameters(const Vector& point) const {
    Parameters result = given_;
    for (Index k = 0; k < std::ssize(links_); ++k) {
      // A fixed value comes back exactly, wherever its state has moved to.
      const auto fixed = given_.emission.row(k % given_.emission.rows());
      result.emission(k) = emission(point, k);
      for (Index state = 0; state < states_ && domain_.reach[k] == 0; ++state) {
        if (to_coordinate(links_[k], fixed[state]) == point[k]) result.emission(k) = fixed[state];
      }
    }
    each_transition([&](Index group, Index column, Index first) {
      result.logits[group].col(column) =
          whitening_.backward.lazyProduct(point.segment(first, whitening_.rank()));
    });
    result.initial = softmax(part(point, initial_block()));
    result.group_weights = softmax(part(point, group_block()));
    return result;
  }

  static double reach_of(Link link) { return link == Link::identity ? infinity : emission_reach; }

 private:
  static constexpr double emission_reach = 2;
  static constexpr double logit_reach = 3;

  void add_emission_blocks(const Model& model) {
    for (Index row = 0; const auto& stream : model.streams()) {
      std::vector<double> reach;
      for (const Parameter& parameter : stream->about.parameters) {
        links_.push_back(parameter.link);
        reach.push_back(model.is_fixed(row++) ? 0 : reach_of(parameter.link));
      }
      domain_.add_block(reach);
    }
  }

  /// An impossible transition is not a parameter.
  void add_transition_block(const Matrix& logits, Index from) {
    std::vector<double> reach;
    for (Index to = 0; to < states_; ++to) {
      if (to == from) continue;
      const auto given = logits.col(from * states_ + to);
      const Vector whitened = whitening_.forward.lazyProduct(given);
      for (const double logit : whitened) reach.push_back(is_impossible(logit) ? 0 : logit_reach);
    }
    domain_.add_block(reach);
  }

  template <class Visit>
  void each_transition(Visit visit) const {
    for (Index group = 0; group < std::ssize(given_.logits); ++group) {
      for (Index from = 0; from < origins_; ++from) {
        Index first = range(transition_block(group, from)).first;
        for (Index to = 0; to < states_; ++to) {
          if (to == from) continue;
          visit(group, from * states_ + to, first);
          first += whitening_.rank();
        }
      }
    }
  }

  Parameters given_;
  Whitening whitening_;
  Index streams_;
  Index states_;
  Index origins_;
  std::vector<Link> links_;
  Domain domain_;
  int free_ = 0;
};

}  // namespace pugmark
