#pragma once

#include <pugmark/detail/linear/softmax.hpp>
#include <pugmark/detail/linear/stationary.hpp>
#include <pugmark/detail/pass/prepared_data.hpp>

namespace pugmark::detail {

/// The score of one count from the distribution whose logits, without a reference, are a block.
inline void add_count_score(Evaluation& result, const Coordinates& coordinates, Index block,
                            const Vector& probabilities, const Vector& counts) {
  const double total = sum(counts);
  for (Index k = 0; k < counts.size(); ++k) {
    coordinates.part(result.gradient, block)[k] += counts[k] - total * probabilities[k];
    result.information[block](k, k) += total * probabilities[k];
  }
}

/// One group's initial distributions, and the way back from expected first states to the gradient.
template <class P>
class InitialTableOf {
 public:
  InitialTableOf(const PreparedData& problem, int group, Lanes lanes)
      : distributions(lanes, problem.design.starts, problem.model.states()),
        counts(distributions),
        durations(Matrix::Ones(problem.model.states(), lanes.sets())),
        by_duration(Matrix::Zero(durations.rows(), durations.cols())),
        problem_(&problem),
        lanes_(lanes),
        states_(problem.model.states()),
        length_(problem.design.cycle_length),
        cycles_(problem.transition_table<P>(group, lanes, problem.design.starts * length_)),
        solver_(states_),
        product_(states_, states_),
        next_product_(states_, states_),
        step_(states_, states_),
        along_(states_, length_ + 1),
        given_(states_, lanes.sets()),
        shares_(states_),
        vector_(states_),
        other_(states_) {}

  PackTableOf<P> distributions;
  PackTableOf<P> counts;
  /// By state and set: the mean rows in a bout, which weight a stationary start, and the derivative
  /// in their logs.
  Matrix durations;
  Matrix by_duration;

  void load(int set, const Vector& point) {
    cycles_->load(set, point);
    assign(vector_, problem_->coordinates.part(point, problem_->coordinates.initial_block()));
    log_normalise(vector_);
    assign(column_of(given_, set), vector_);
  }

  void fill(Arithmetic arithmetic) {
    const Design& design = problem_->design;
    if (stationary()) cycles_->fill({design.classes, design.starts * length_}, Arithmetic::scaled);
    for (int set = 0; set < lanes_.sets(); ++set) {
      for (Index start = 0; start < design.starts; ++start) {
        if (stationary()) solve(set, start);
        for (Index j = 0; j < states_; ++j) {
          const double log_p = stationary() ? std::log(shares_[j]) : given_(j, set);
          distributions.at(start, j, set) =
              static_cast<ElementOf<P>>(arithmetic == Arithmetic::scaled ? std::exp(log_p) : log_p);
        }
      }
    }
  }

  /// Turns the counts, which must be plain numbers, into the score of the stationary starts.
  void accumulate() {
    if (!stationary()) return;
    cycles_->clear_counts(Arithmetic::scaled);
    cycles_->clear_score();
    by_duration.setZero();
    for (int set = 0; set < lanes_.sets(); ++set) {
      for (Index start = 0; start < problem_->design.starts; ++start) back_propagate(set, start);
    }
    cycles_->accumulate(cycles_->items(), Information::none);
  }

  void add_score(int set, Evaluation& result) {
    if (stationary()) {
      cycles_->add_score(set, result);
      return;
    }
    for (Index j = 0; j < states_; ++j) {
      vector_[j] = std::exp(given_(j, set));
      other_[j] = counts.at(0, j, set);
    }
    const Coordinates& coordinates = problem_->coordinates;
    add_count_score(result, coordinates, coordinates.initial_block(), vector_, other_);
  }

 private:
  [[nodiscard]] bool stationary() const { return length_ > 0; }

  const Matrix& step(int set, Index item) {
    for (Index i = 0; i < states_; ++i) {
      for (Index j = 0; j < states_; ++j)
        step_(i, j) = cycles_->matrices.at(item, i * states_ + j, set);
    }
    return step_;
  }

  void solve(int set, Index start) {
    product_ = step(set, start * length_);
    for (Index k = 1; k < length_; ++k) {
      step(set, start * length_ + k);
      for (Index j = 0; j < states_; ++j)
        multiply(product_, column_of(step_, j), column_of(next_product_, j));
      product_.swap(next_product_);
    }
    shares_ = solver_.solve(product_);
    for (Index j = 0; j < states_; ++j) shares_[j] *= durations(j, set);
    scale(shares_, 1 / sum(shares_));
  }

  /// Writes each matrix entry times the derivative in it, which the table treats as a count.
  void back_propagate(int set, Index start) {
    solve(set, start);
    assign(column_of(along_, 0), solver_.distribution());
    for (Index k = 0; k < length_; ++k) {
      step(set, start * length_ + k);
      for (Index j = 0; j < states_; ++j)
        along_(j, k + 1) = dot(column_of(along_, k), column_of(step_, j));
    }
    for (Index j = 0; j < states_; ++j) vector_[j] = counts.at(start, j, set);
    add_scaled(vector_, -sum(vector_), shares_);
    add_scaled(column_of(by_duration, set), 1, vector_);
    for (Index j = 0; j < states_; ++j)
      vector_[j] = along_(j, 0) > 0 ? vector_[j] / along_(j, 0) : 0;
    solver_.back_propagate(vector_);
    for (Index k = length_ - 1; k >= 0; --k) {
      const Index item = start * length_ + k;
      multiply(step(set, item), vector_, other_);
      for (Index i = 0; i < states_; ++i) {
        for (Index j = 0; j < states_; ++j) {
          cycles_->counts.at(item, i * states_ + j, set) =
              static_cast<ElementOf<P>>(along_(i, k) * step_(i, j) * (vector_[j] - other_[i]));
        }
      }
      vector_.swap(other_);
    }
  }

  const PreparedData* problem_;
  Lanes lanes_;
  Index states_;
  Index length_;
  std::unique_ptr<TransitionTableOf<P>> cycles_;
  StationarySolver solver_;
  Matrix product_;
  Matrix next_product_;
  Matrix step_;
  Matrix along_;   // the distribution after each step of a cycle
  Matrix given_;   // log probabilities, per set
  Vector shares_;  // of the rows, in the long run
  Vector vector_;
  Vector other_;
};

using InitialTable = InitialTableOf<Pack>;

}  // namespace pugmark::detail
