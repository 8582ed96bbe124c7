#pragma once

#include <pugmark/inference/probabilities.hpp>
#include <pugmark/numeric/random.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Rival maxima often differ in a transition that is possible in a narrow window only, as at one
// hour of the day. A transition has no gradient where it is closed, so no climb finds a better
// window. But the state probabilities tell what opening it in each class of rows would gain.

namespace pugmark::detail {

/// A start that promises to improve on a maximum.
struct Lead {
  Vector point;
  double gain;  ///< as predicted, before any other parameter has made up for the change
};

/// The windows that one point of a problem could move its transitions to.
class Windows {
 public:
  static bool suit(const Problem& problem) {
    const Design& design = problem.design;
    const Transition& chain = problem.model.transition();
    return !design.per_row && !design.saturated && design.terms.cols() > 1 && chain.is_markov() &&
           chain.rule().about.is_logit() && chain.smooths().empty() && problem.model.groups() == 1;
  }

  Windows(const Problem& problem, const Vector& point)
      : problem_(&problem),
        point_(&point),
        states_(problem.model.states()),
        slopes_(Matrix::Zero(problem.design.classes, states_ * states_)),
        bends_(slopes_),
        probabilities_(slopes_),
        closing_(Vector::Zero(states_ * states_)),
        constant_(constant_logit(problem)) {
    const Matrix smoothed = expectations(problem, point, {.weights = true}).weights;
    Matrix matrix(states_, states_);
    Vector before(states_);
    Vector ahead(states_);
    const auto add_row = [&](const Forward& forward, Index row, bool /*first*/) {
      if (problem.design.moves[row] < 0) return;
      for (Index to = 0; to < states_; ++to) {
        for (Index from = 0; from < states_; ++from) {
          const double move = forward.chains[0].probability(row, from, to);
          matrix(from, to) = forward.arithmetic() == Arithmetic::scaled ? move : std::exp(move);
        }
        ahead[to] = smoothed(row, to) / std::max(dot(before, column_of(matrix, to)), 1e-100);
      }
      for (Index from = 0; from < states_; ++from)
        add_origin(problem.design.moves[row], from, before[from], matrix, ahead);
    };
    each_filtered_row(problem, point, add_row, [&](Index /*row*/, const Matrix& joint) {
      assign(before, {joint.data(), states_});
    });
  }

  /// Points with one transition moved to another window, from the least promising.
  [[nodiscard]] std::vector<Lead> leads(Random& random) const {
    const Index classes = problem_->design.classes;
    std::vector<Window> windows;
    for (Index k = std::clamp<Index>(4000 / classes, 8, 64); k > 0; --k)
      add_windows(random, windows);
    std::vector<Lead> all;
    for (Index move = 0; move < closing_.size(); ++move) {
      if (move % (states_ + 1) != 0 && problem_->domain().reach[coordinates_of(move).first] > 0)
        add_leads(move, windows, all);
    }
    Numbers gains;
    for (const Lead& lead : all) gains.push_back(lead.gain);
    std::vector<Lead> sorted;
    for (const int k : sort_order(gains)) sorted.push_back(std::move(all[k]));
    return sorted;
  }

 private:
  struct Window {
    Vector coefficients;  // of the whitened terms, with a largest logit of 0
    Vector odds;          // in each class
  };

  /// Changing one row's probability of a move by d multiplies the likelihood by 1 + d * change.
  /// Rows are taken as independent, and the log as a parabola about a probability of 1/4.
  void add_origin(Index item, Index from, double before, const Matrix& matrix,
                  const Vector& ahead) {
    for (Index to = 0; to < states_; ++to) {
      if (to == from) continue;
      double others = 1e-100;
      double onward = 1e-100 * ahead[from];
      for (Index k = 0; k < states_; ++k) {
        others += k == to ? 0 : matrix(from, k);
        onward += k == to ? 0 : matrix(from, k) * ahead[k];
      }
      const double change = before * (ahead[to] - onward / others);
      const double closed = std::max(1 - matrix(from, to) * change, 1e-6);
      const double slope = change / std::max(closed + change / 4, 1e-6);
      const Index move = from * states_ + to;
      slopes_(item, move) += slope + slope * slope / 4;
      bends_(item, move) += slope * slope;
      probabilities_(item, move) = matrix(from, to);
      closing_[move] += 2 * (closed - 1) / (closed + 1);  // about its log
    }
  }

  /// Windows of several widths, where a random sum of the terms is largest.
  void add_windows(Random& random, std::vector<Window>& windows) const {
    const Design& design = problem_->design;
    const Vector direction = generated(design.terms.cols(), [&] { return random.normal(); });
    const Vector all = times(design.terms, direction);
    const Vector logits = to_vector(slice(all, {0, design.classes}));
    const double top = largest(logits);
    const double range = top - *std::min_element(logits.data(), logits.data() + logits.size());
    if (!(range > 0)) return;
    for (const double depth : {10.0, 40.0, 160.0}) {
      Window& window = windows.emplace_back(Window{direction, logits});
      add_scaled(window.coefficients, -top, constant_);
      scale(window.coefficients, depth / range);
      for (double& odds : window.odds) odds = std::exp((odds - top) * depth / range);
    }
  }

  /// The coefficients of a logit that is 1 in every row.
  static Vector constant_logit(const Problem& problem) {
    Vector ones = Vector::Zero(problem.design.whitening.forward.cols());
    std::fill_n(ones.data(), problem.model.transition().intercepts(), 1);
    return times(problem.design.whitening.forward, ones);
  }

  [[nodiscard]] Range coordinates_of(Index move) const {
    return problem_->coordinates.move(0, move / states_, move % states_);
  }

  /// A move's best few windows that are unlike each other, and unlike the one that it has.
  void add_leads(Index move, const std::vector<Window>& windows, std::vector<Lead>& leads) const {
    Numbers losses;
    Numbers heights;
    for (const Window& window : windows) {
      double bend = 1e-9;
      for (Index item = 0; item < bends_.rows(); ++item)
        bend += square(window.odds[item]) * bends_(item, move);
      const double slope = dot(window.odds, column_of(slopes_, move));
      const double height = heights.emplace_back(std::clamp(slope / bend, 0.01, 0.7));
      losses.push_back(height * (height * bend / 2 - slope) - closing_[move]);
    }
    std::vector<ConstSlice> taken{column_of(probabilities_, move)};
    for (const int k : sort_order(losses)) {
      const ConstSlice odds = windows[k].odds;
      const auto alike = [&](ConstSlice other) {
        return square(dot(odds, other)) > 0.5 * dot(odds, odds) * dot(other, other);
      };
      if (!std::isfinite(losses[k]) || std::ranges::any_of(taken, alike)) continue;
      taken.push_back(odds);

      const Slice target =
          slice(leads.emplace_back(Lead{*point_, -losses[k]}).point, coordinates_of(move));
      assign(target, windows[k].coefficients);
      add_scaled(target, logit(heights[k]) + 0.5, constant_);  // staying is not the only other way
      if (taken.size() > 3) return;
    }
  }

  const Problem* problem_;
  const Vector* point_;
  Index states_;
  Matrix slopes_;  // of the log-likelihood in a closed move's probability: class by move
  Matrix bends_;
  Matrix probabilities_;
  Vector closing_;  // what closing each move adds to the log-likelihood
  Vector constant_;
};

}  // namespace pugmark::detail
