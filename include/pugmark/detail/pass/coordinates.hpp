#pragma once

#include <pugmark/detail/linear/softmax.hpp>
#include <pugmark/detail/linear/whitening.hpp>
#include <pugmark/model/model.hpp>
#include <pugmark/numeric/objective.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// A parameter on its link scale, kept finite where a probability is exactly 0 or 1.
inline double to_coordinate(Link link, double value) {
  return std::clamp(to_link_scale(link, value), impossible_logit, -impossible_logit);
}

/// The free coordinates of one smooth, in one state or transition.
struct Penalty {
  bool of_transition;
  Index smooth;
  Index column;  ///< the state, or from * states + to
  double strength;
  std::vector<Index> coordinates{};

  [[nodiscard]] const Smooth& smooth_in(const Model& model) const {
    return of_transition ? model.transition().smooths()[smooth]
                         : model.layout().smooths()[smooth].smooth;
  }
  double& in(Parameters& parameters) const {
    return (of_transition ? parameters.transition_penalties : parameters.emission_penalties)(
        smooth, column);
  }
};

/// A model's parameters as one unconstrained point: emission parameters on their link scales,
/// transition logits for the whitened terms, then logits of the initial and group probabilities.
/// The last two have no reference level, as any of their probabilities may go to zero.
class Coordinates {
 public:
  /// `scales` has the typical size of each emission row's term, or 0 for one that is redundant.
  Coordinates(const Model& model, const Whitening& whitening, const Vector& scales)
      : model_(model),
        whitening_(whitening),
        scales_(scales),
        states_(model.states()),
        origins_(model.parameters().origins()) {
    for (int state = 0; state < states_; ++state) add_emission_blocks(state);
    for (double& size : scales_) size = size > 0 ? size : 1;
    for (Index group = 0; group < model.groups(); ++group) {
      for (Index from = 0; from < origins_; ++from) add_transition_block(group, from);
    }
    const bool estimated = model.initial_kind() == Initial::Kind::estimated && states_ > 1;
    domain_.add_block(std::vector<double>(states_, estimated ? logit_reach : 0));
    domain_.add_block(std::vector<double>(model.groups(), model.groups() > 1 ? logit_reach : 0));
    free_ = static_cast<int>(domain_.size() - std::ranges::count(domain_.reach, 0.0)) -
            (estimated ? 1 : 0) - (model.groups() > 1 ? 1 : 0);
    find_penalties();
  }

  [[nodiscard]] const Domain& domain() const { return domain_; }
  /// The number of free parameters, counting a penalised coefficient as a whole one.
  [[nodiscard]] int free_parameters() const { return free_; }
  [[nodiscard]] const std::vector<Penalty>& penalties() const { return penalties_; }

  [[nodiscard]] Index emission_block(Index part, Index state) const {
    return state * model_.layout().parts() + part;
  }
  /// Holds the terms' coefficients for each destination but the origin itself.
  [[nodiscard]] Index transition_block(Index group, Index from) const {
    return emission_block(0, states_) + group * origins_ + from;
  }
  /// The coefficients of one move, by whitened term.
  [[nodiscard]] Range move(Index group, Index from, Index to) const {
    const Index slot = to < from ? to : to - 1;
    return {range(transition_block(group, from)).first + slot * whitening_.rank(),
            whitening_.rank()};
  }
  [[nodiscard]] Index initial_block() const { return std::ssize(domain_.blocks) - 2; }
  [[nodiscard]] Index group_block() const { return std::ssize(domain_.blocks) - 1; }
  [[nodiscard]] Range range(Index block) const { return domain_.blocks[block]; }
  template <class V>
  auto part(V& vector, Index block) const {
    return slice(vector, range(block));
  }

  [[nodiscard]] Vector point(const Parameters& parameters) const {
    Vector result(domain_.size());
    for (Index k = 0; k < std::ssize(entries_); ++k)
      result[k] = coordinate(k, parameters.emission(k));
    const std::vector<Matrix> logits = model_.standardised(parameters.logits);
    each_transition([&](Index group, Index column, Index first) {
      multiply(whitening_.forward, column_of(logits[group], column),
               slice(result, {first, whitening_.rank()}));
    });
    assign(part(result, initial_block()), logits_of(parameters.initial));
    assign(part(result, group_block()), logits_of(parameters.group_weights));
    return result;
  }

  /// The emission parameter at coordinate k. A shared one is read from its leader.
  [[nodiscard]] double emission(const Vector& point, Index k) const {
    const Entry& entry = entries_[k];
    return from_link_scale(entry.link, point[entry.leader] / scales_[entry.row]);
  }
  /// Writes all the emission parameters, without allocating if `result` has its size.
  void emission(const Vector& point, Matrix& result) const {
    result.resize(scales_.size(), states_);
    for (Index k = 0; k < result.size(); ++k) result(k) = emission(point, k);
  }
  void set_emission(Vector& point, Index k, double value) const {
    if (domain_.reach[k] > 0) point[k] = coordinate(k, value);
  }

  [[nodiscard]] Parameters parameters(const Vector& point) const {
    Parameters result = model_.parameters();
    for (Index k = 0; k < std::ssize(entries_); ++k) {
      // A fixed value comes back exactly.
      if (!model_.is_fixed(entries_[k].row, k / scales_.size()))
        result.emission(k) = emission(point, k);
    }
    each_transition([&](Index group, Index column, Index first) {
      multiply(whitening_.backward, slice(point, {first, whitening_.rank()}),
               column_of(result.logits[group], column));
    });
    result.initial = softmax(to_vector(part(point, initial_block())));
    result.group_weights = softmax(to_vector(part(point, group_block())));
    return result;
  }

  /// Adds one set's score for one part and state, as a StreamPass gives it.
  void add_score(Index own, Index state, const Pack* score, int set, Evaluation& result) const {
    const Index block = emission_block(own, state);
    const auto [first, size] = range(block);
    const double* scale = &scales_[entries_[first].row];
    const Index* const places = &domain_.places[first];
    Matrix& dense = result.information[block];
    const Pack* information = score + size;
    const Pack* const lone = information + triangle(dense.rows());
    for (Index k = 0; k < size; ++k) {
      result.gradient[first + k] += score[k][set] / scale[k];
      if (places[k] < 0) result.lone_information[first + k] += lone[k][set];
      for (Index l = 0; l <= k && places[k] >= 0; ++l) {
        if (places[l] >= 0)
          dense(places[k], places[l]) += (*information++)[set] / (scale[k] * scale[l]);
      }
    }
  }

  /// Finishes one share of a pass: moves the score of each shared parameter to its leader, and if
  /// the share is the `first`, takes the penalties off.
  void complete(Evaluation& result, bool first) const {
    for (Index k = 0; k < std::ssize(entries_); ++k) {
      const Index leader = entries_[k].leader;
      if (leader == k) continue;
      result.gradient[leader] += std::exchange(result.gradient[k], 0);
      diagonal(result, leader) += diagonal(result, k);
    }
    if (!first) return;
    result.value -= penalty(result.point);
    for (const Penalty& one : penalties_) {
      for (const Index k : one.coordinates) {
        result.gradient[k] -= one.strength * result.point[k];
        diagonal(result, k) += one.strength;
      }
    }
  }

  /// What the smooths' penalties take from the log-likelihood.
  [[nodiscard]] double penalty(const Vector& point) const {
    double total = 0;
    for (const Penalty& one : penalties_) {
      for (const Index k : one.coordinates) total += one.strength * square(point[k]) / 2;
    }
    return total;
  }

  /// The information of coordinate k alone.
  template <class Result>
  auto diagonal(Result& result, Index k) const -> decltype(result.information[0](0, 0)) {
    const auto block = std::ranges::upper_bound(domain_.blocks, k, {}, &Range::end);
    const Index place = domain_.places[k];
    return place < 0 ? result.lone_information[k]
                     : result.information[block - domain_.blocks.begin()](place, place);
  }

  static double reach_of(Link link) { return link == Link::identity ? infinity : emission_reach; }

 private:
  static constexpr double emission_reach = 2;
  static constexpr double logit_reach = 3;

  struct Entry {
    Index row;
    Link link;
    Index leader;
  };

  [[nodiscard]] double coordinate(Index k, double value) const {
    return to_coordinate(entries_[k].link, value) * scales_[entries_[k].row];
  }

  void add_emission_blocks(int state) {
    const Layout& layout = model_.layout();
    for (Index own = 0; own < layout.parts(); ++own) {
      std::vector<double> reach;
      std::vector<bool> lone;
      for (Index row = layout.part(own).first; row < layout.part(own).end(); ++row) {
        const Index leader = model_.leader(row, state);
        entries_.push_back({row, layout.rows()[row].link, leader * scales_.size() + row});
        const bool held = model_.is_fixed(row, state) || leader != state || scales_[row] == 0;
        reach.push_back(held ? 0 : reach_of(layout.rows()[row].acts_through));
        lone.push_back(layout.rows()[row].of_level);
      }
      domain_.add_block(reach, lone);
    }
  }

  /// An impossible transition is not a parameter.
  void add_transition_block(Index group, Index from) {
    std::vector<double> reach;
    std::vector<bool> lone;
    for (Index to = 0; to < states_; ++to) {
      if (to == from) continue;
      const Index column = from * states_ + to;
      const bool held =
          model_.is_forbidden(column, group) || !model_.has_coefficients(from, to, group);
      const Vector whitened =
          times(whitening_.forward, column_of(model_.parameters().logits[group], column));
      for (const double logit : whitened)
        reach.push_back(held || is_impossible(logit) ? 0 : logit_reach);
      lone.insert(lone.end(), whitening_.minor.begin(), whitening_.minor.end());
    }
    domain_.add_block(reach, lone);
  }

  /// Groups share a transition's penalty.
  void find_penalties() {
    const Parameters& given = model_.parameters();
    const auto include = [&](Index first, Index count) {
      for (Index k = first; k < first + count; ++k) {
        if (domain_.reach[k] > 0) penalties_.back().coordinates.push_back(k);
      }
    };
    for (Index smooth = 0; const auto& own : model_.layout().smooths()) {
      for (Index state = 0; state < states_; ++state) {
        penalties_.push_back({false, smooth, state, given.emission_penalties(smooth, state)});
        include(state * scales_.size() + own.rows.first, own.rows.size);
      }
      ++smooth;
    }
    for (Index smooth = 0; const Smooth& own : model_.transition().smooths()) {
      for (Index column = 0; column < origins_ * states_; ++column) {
        penalties_.push_back({true, smooth, column, given.transition_penalties(smooth, column)});
        each_transition([&](Index /*group*/, Index other, Index first) {
          if (other == column) include(first + whitening_.places[own.terms.first], own.terms.size);
        });
      }
      ++smooth;
    }
    std::erase_if(penalties_, [](const Penalty& one) { return one.coordinates.empty(); });
  }

  template <class Visit>
  void each_transition(Visit visit) const {
    for (Index group = 0; group < model_.groups(); ++group) {
      for (Index from = 0; from < origins_; ++from) {
        for (Index to = 0; to < states_; ++to) {
          if (to != from) visit(group, from * states_ + to, move(group, from, to).first);
        }
      }
    }
  }

  Model model_;
  Whitening whitening_;
  Vector scales_;
  Index states_;
  Index origins_;
  std::vector<Entry> entries_;  // for the emission coordinates
  std::vector<Penalty> penalties_;
  Domain domain_;
  int free_ = 0;
};

}  // namespace pugmark::detail
