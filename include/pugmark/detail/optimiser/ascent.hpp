#pragma once

#include <pugmark/detail/optimiser/preconditioner.hpp>
#include <pugmark/numeric/objective.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

namespace pugmark::detail {

struct AscentOptions {
  /// The gain in the function's value below which it has converged. Being a difference, it does
  /// not depend on the data's units.
  double tolerance = 1e-7;
  int max_evaluations = 5000;
  /// Iterations that take only the preconditioned gradient, as EM would. Bold early steps end in
  /// poorer local maxima more often.
  int opening = 0;
  double noise = 0;  ///< in the values, below which only the gradient can judge a step
};

/// Preconditioned L-BFGS that leaves the evaluation to its caller, so that several ascents can
/// share one pass over the data: evaluate trial(), call advance(), and repeat while running().
class Ascent {
 public:
  enum class Outcome : std::uint8_t { running, converged, exhausted, stopped, failed };

  explicit Ascent(const Domain& domain)
      : domain_(&domain),
        best_(domain),
        trial_(domain),
        preconditioner_(domain),
        moves_(domain.size(), memory),
        bends_(domain.size(), memory),
        direction_(domain.size()) {}

  void start(const Vector& point, const AscentOptions& options) {
    options_ = options;
    trial_.point = best_.point = point;
    best_.value = -infinity;
    outcome_ = Outcome::running;
    evaluations_ = iterations_ = pairs_ = calm_ = 0;
  }

  Evaluation& trial() { return trial_; }
  [[nodiscard]] const Evaluation& best() const { return best_; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  [[nodiscard]] bool running() const { return outcome_ == Outcome::running; }
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] int evaluations() const { return evaluations_; }

  void stop() { outcome_ = Outcome::stopped; }

  void advance() {
    for (Index k = 0; k < domain_->size(); ++k) {
      if (domain_->reach[k] == 0) trial_.gradient[k] = 0;
    }
    const bool finite = std::isfinite(trial_.value) && std::isfinite(sum(trial_.gradient));
    if (++evaluations_ == 1) {
      std::swap(best_, trial_);
      if (!finite) outcome_ = Outcome::failed;
      if (finite) choose_direction();
    } else if (finite && trial_.value + options_.noise >= best_.value + 1e-4 * length_ * slope_) {
      accept();
    } else {
      back_off(finite);
    }
    if (running() && evaluations_ >= options_.max_evaluations) outcome_ = Outcome::exhausted;
    trial_.point = best_.point;
    if (running()) add_scaled(trial_.point, length_, direction_);
  }

  /// Runs to the end with `evaluate(Evaluation&)`.
  template <class Function>
  const Evaluation& maximise(const Vector& point, const AscentOptions& options, Function evaluate) {
    for (start(point, options); running(); advance()) evaluate(trial_);
    return best_;
  }

 private:
  static constexpr int memory = 24;
  static constexpr int refresh_interval = 4;  // factorising can cost as much as a short pass
  static constexpr double longest_step = 2;   // in reaches

  [[nodiscard]] double tolerance() const {
    return std::max(options_.tolerance, 1e-14 * std::abs(best_.value));
  }

  void accept() {
    const double gain = trial_.value - best_.value;
    if (++iterations_ > options_.opening) remember();
    std::swap(best_, trial_);
    choose_direction();
    calm_ = gain < tolerance() + options_.noise && slope_ < tolerance() ? calm_ + 1 : 0;
    if (calm_ >= 2) outcome_ = Outcome::converged;
  }

  /// Where the function bends less than expected, or the wrong way, Powell's damping keeps the
  /// update positive definite and lengthens the next step.
  void remember() {
    const double expected = length_ * slope_;
    const double found = slope_ - dot(trial_.gradient, direction_);
    const double share = found < 0.2 * expected ? 0.8 * expected / (expected - found) : 1;
    const int slot = pairs_++ % memory;
    for (Index k = 0; k < direction_.size(); ++k) {
      moves_(k, slot) = length_ * direction_[k];
      bends_(k, slot) = share * (best_.gradient[k] - trial_.gradient[k]) +
                        (1 - share) * length_ * best_.gradient[k];
    }
    curvatures_[slot] = length_ * (share * found + (1 - share) * expected);
  }

  void back_off(bool finite) {
    const double shortfall = best_.value + length_ * slope_ - trial_.value;
    length_ *= finite ? std::clamp(length_ * slope_ / (2 * shortfall), 0.1, 0.5) : 0.1;
    if (length_ * slope_ > tolerance() / 100) return;
    // No gain that rounding lets us see is left along this direction.
    if (pairs_ == 0) outcome_ = finite ? Outcome::converged : Outcome::failed;
    pairs_ = 0;
    if (running()) choose_direction();
  }

  void refresh(int oldest) {
    // The damping lasts while large steps are remembered. Without it, their traces would be blown
    // up in a coordinate whose information has since vanished, as it does at a boundary.
    double damping = 0;
    for (int pair = oldest; pair < pairs_; ++pair)
      damping = std::max(damping, curvatures_[pair % memory]);
    preconditioner_.update(best_, std::min(damping, 1.0));
    scale_ = 1;
    if (pairs_ == 0) return;
    // Complete-data information overstates the curvature, by the share that the last step shows.
    const int last = (pairs_ - 1) % memory;
    assign(direction_, column_of(bends_, last));
    preconditioner_.apply(direction_);
    scale_ = std::clamp(curvatures_[last] / dot(direction_, column_of(bends_, last)), 1.0, 10.0);
  }

  /// The two-loop recursion (Nocedal and Wright 2006, algorithm 7.4). False unless it leads uphill.
  bool propose() {
    const int oldest = std::max(0, pairs_ - memory);
    if (pairs_ < refresh_interval || iterations_ % refresh_interval == 0) refresh(oldest);
    std::array<double, memory> shares{};
    direction_ = best_.gradient;
    for (int pair = pairs_ - 1; pair >= oldest; --pair) {
      const int slot = pair % memory;
      shares[slot] = dot(column_of(moves_, slot), direction_) / curvatures_[slot];
      add_scaled(direction_, -shares[slot], column_of(bends_, slot));
    }
    preconditioner_.apply(direction_);
    scale(direction_, scale_);
    for (int pair = oldest; pair < pairs_; ++pair) {
      const int slot = pair % memory;
      const double back = dot(column_of(bends_, slot), direction_) / curvatures_[slot];
      add_scaled(direction_, shares[slot] - back, column_of(moves_, slot));
    }
    slope_ = dot(best_.gradient, direction_);
    length_ = 1;
    for (Index k = 0; k < domain_->size(); ++k) {
      const double limit = longest_step * reach_at(domain_->reach[k], best_.point[k]);
      if (length_ * std::abs(direction_[k]) > limit) length_ = limit / std::abs(direction_[k]);
    }
    return slope_ > 0 && std::isfinite(slope_);
  }

  void choose_direction() {
    if (propose()) return;
    const bool remembered = std::exchange(pairs_, 0) > 0;
    if (remembered && propose()) return;
    outcome_ = std::abs(slope_) < tolerance() ? Outcome::converged : Outcome::failed;
  }

  const Domain* domain_;
  AscentOptions options_;
  Evaluation best_;
  Evaluation trial_;
  Preconditioner preconditioner_;
  Matrix moves_;  // recent steps
  Matrix bends_;  // the fall in the gradient over each
  std::array<double, memory> curvatures_{};
  Vector direction_;
  double slope_ = 0;
  double length_ = 1;
  double scale_ = 1;
  Outcome outcome_ = Outcome::failed;
  int evaluations_ = 0;
  int iterations_ = 0;
  int pairs_ = 0;
  int calm_ = 0;
};

}  // namespace pugmark::detail
