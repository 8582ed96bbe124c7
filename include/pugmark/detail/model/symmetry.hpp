#pragma once

#include <pugmark/detail/model/relabel.hpp>
#include <pugmark/numeric/random.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace pugmark::detail {

/// Which renumberings of a model's states leave its constraints as they are. A constraint names
/// the states that it tells apart; only the others may be sorted.
class Symmetry {
 public:
  /// `known` has the index of each row's state where it is known.
  Symmetry(const Model& model, const Numbers& known)
      : states_(model.states()), relations_(Index{states_} * states_), kinds_(states_) {
    for (int a = 0; a < states_; ++a) {
      for (int b = 0; b < states_; ++b) describe(model, a, b);
      if (std::ranges::find(known, a) != known.end()) note(a, a, a + 1);
    }
    for (int a = 0; a < states_; ++a) {
      for (int b = 0; b < states_; ++b)
        kinds_[a] += Random::derive(relation(a, b), relation(b, a) + (a == b ? 1 : 0));
    }
  }

  /// Whether some numberings of the states are different models.
  [[nodiscard]] bool names_states() const {
    for (int a = 0; a < states_; ++a) {
      for (int b = 0; b < states_; ++b) {
        if (relation(a, b) != relation(0, a == b ? 0 : 1)) return true;
      }
    }
    return false;
  }

  /// Of the renumberings that keep the constraints, the one that is nearest to `wanted`, from its
  /// first place on. State k becomes what entry k was.
  [[nodiscard]] std::vector<int> nearest(const std::vector<int>& wanted) const {
    std::vector<int> order;
    std::vector<int> tried{0};  // for each place, how many of `wanted` it has been offered
    constexpr int most_steps = 1'000'000;  // a regular pattern of constraints could take forever
    for (int step = 0; std::ssize(order) < states_ && step < most_steps; ++step) {
      if (tried.back() == states_) {
        tried.pop_back();
        order.pop_back();
      } else if (const int state = wanted[tried.back()++]; can_follow(order, state)) {
        order.push_back(state);
        tried.push_back(0);
      }
    }
    if (std::ssize(order) == states_) return order;
    order.resize(states_);
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

 private:
  [[nodiscard]] std::uint64_t relation(Index a, Index b) const {
    return relations_[a * states_ + b];
  }
  void note(Index a, Index b, double fact) {
    relations_[a * states_ + b] =
        Random::derive(relation(a, b), std::bit_cast<std::uint64_t>(fact + 0.0));
  }

  void describe(const Model& model, int a, int b) {
    const Parameters& given = model.parameters();
    for (Index row = 0; row < given.emission.rows(); ++row) {
      if (a == b) note(a, a, model.is_fixed(row, a) ? given.emission(row, a) : infinity);
      if (a != b) note(a, b, model.leader(row, a) == model.leader(row, b) ? 1 : 0);
    }
    if (a == b && model.initial_kind() == Initial::Kind::fixed) note(a, a, given.initial[a]);
    const Rule& rule = model.transition().rule();
    if (a == b && !rule.about.symmetric) note(a, a, a + 1);
    if (a != b) note(a, b, rule.has_predictor(a, b, states_) ? 1 : 0);
    for (const Matrix& logits : given.logits) {
      for (const double logit : column_of(logits, (given.origins() == 1 ? 0 : a * states_) + b))
        note(a, b, is_impossible(logit) ? 1 : 0);
    }
  }

  [[nodiscard]] bool can_follow(const std::vector<int>& order, int state) const {
    const Index place = std::ssize(order);
    for (Index k = 0; k < place; ++k) {
      if (order[k] == state || relation(order[k], state) != relation(k, place) ||
          relation(state, order[k]) != relation(place, k))
        return false;
    }
    return kinds_[state] == kinds_[place];
  }

  int states_;
  std::vector<std::uint64_t> relations_;  // a hash of all that the constraints say of each pair
  std::vector<std::uint64_t> kinds_;      // and of each state's relations, in any order
};

}  // namespace pugmark::detail
