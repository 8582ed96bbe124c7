#pragma once

#include <pugmark/detail/pass/prepared_data.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// Every state's tables of Phases for each parameter set, and the way back from expected counts of
/// bouts that end or go on to the gradient. Empty for an ordinary chain.
template <class P>
class DwellTableOf {
  using Element = ElementOf<P>;

 public:
  DwellTableOf(const PreparedData& problem, Lanes lanes)
      : means(Matrix::Ones(problem.model.states(), lanes.sets())),
        problem_(&problem),
        sets_(lanes.sets()),
        tables_(problem.phases.entries() * sets_ / width_of<P> + 1),
        counts_(tables_),
        banked_(single_precision<P> ? problem.phases.entries() * sets_ : 0) {
    const Stream* counts = problem.model.layout().dwell();
    if (counts == nullptr) return;
    const Index size = times_.emplace(*counts, problem.phases.ages).size();
    values_.resize(counts->size(), means.size());
    logs_.resize(size, means.size());
    slopes_.resize(size, counts->size());
    behind_.resize(size);
    weights_.resize(size);
    score_.resize(counts->score_size());
  }

  Matrix means;  ///< the rows in a bout, by state and set; 1 for an ordinary chain

  [[nodiscard]] const Element* tables() const {
    return reinterpret_cast<const Element*>(tables_.data());
  }
  Element* counts() { return reinterpret_cast<Element*>(counts_.data()); }

  /// Moves counts in single precision to doubles, before they grow enough to lose digits.
  void bank() {
    for (Index k = 0; k < std::ssize(banked_); ++k) banked_[k] += std::exchange(counts()[k], 0);
  }

  /// Tabulates one set's dwell times, from a matrix like Parameters::emission.
  void load(int set, const Matrix& emission) {
    for (Index state = 0; times_ && state < means.rows(); ++state) {
      const Index column = set * means.rows() + state;
      std::copy_n(&emission(emission.rows() - values_.rows(), state), values_.rows(),
                  &values_(0, column));
      times_->tabulate(&values_(0, column), &logs_(0, column));
      means(state, set) = std::exp(logs_(entries(), column));
    }
  }

  void fill(Arithmetic arithmetic) {
    if (!times_) return;
    auto* const numbers = reinterpret_cast<Element*>(tables_.data());
    for (Index column = 0; column < logs_.cols(); ++column) {
      for (Index k = 0; k < entries(); ++k)
        numbers[place(column, k)] = static_cast<Element>(logs_(k, column));
    }
    for (P& pack : tables_)
      pack = arithmetic == Arithmetic::scaled ? exp_without_overflow(pack) : pack;
    std::ranges::fill(counts_, broadcast<P>(zero_in(arithmetic)));
    std::ranges::fill(banked_, 0);
    arithmetic_ = arithmetic;
  }

  /// `by_mean(state)` is the derivative in the log of a state's mean dwell time, through a
  /// stationary start. The tables' own derivatives are central differences, good to about 1e-9.
  template <class ByMean>
  void add_score(int set, ByMean by_mean, Evaluation& result) {
    constexpr double step = 5e-5;
    for (Index state = 0; times_ && state < means.rows(); ++state) {
      const Index column = set * means.rows() + state;
      for (Index k = 0; k < entries(); ++k) {
        const double count =
            counts()[place(column, k)] + (single_precision<P> ? banked_[place(column, k)] : 0);
        weights_[k] = arithmetic_ == Arithmetic::scaled ? count * tables()[place(column, k)]
                                                        : std::exp(count + logs_(k, column));
      }
      weights_[entries()] = 0;
      for (Index k = 0; k < values_.rows(); ++k) {
        const Link link = problem_->model.layout().dwell()->about.parameters[k].link;
        const double value = values_(k, column);
        for (const double side : {step, -step}) {
          values_(k, column) = from_link_scale(link, to_link_scale(link, value) + side);
          times_->tabulate(&values_(0, column), side > 0 ? &slopes_(0, k) : behind_.data());
        }
        values_(k, column) = value;
        for (Index entry = 0; entry < behind_.size(); ++entry) {
          slopes_(entry, k) = (slopes_(entry, k) - behind_[entry]) / (2 * step);
          behind_[entry] = weights_[entry] * slopes_(entry, k);
        }
        score_[k][0] = sum(behind_) + by_mean(state) * slopes_(entries(), k);
        for (Index l = 0; l <= k; ++l)
          score_[values_.rows() + triangle(k, l)][0] = dot(behind_, column_of(slopes_, l));
      }
      problem_->coordinates.add_score(std::ssize(problem_->model.streams()), state, score_.data(),
                                      0, result);
    }
  }

 private:
  /// How many entries one state's tables have.
  [[nodiscard]] Index entries() const { return logs_.rows() - 1; }
  [[nodiscard]] Index place(Index column, Index entry) const {
    return (column % means.rows() * entries() + entry) * sets_ + column / means.rows();
  }

  const PreparedData* problem_;
  Index sets_;
  Arithmetic arithmetic_ = Arithmetic::scaled;
  std::optional<DwellTimes> times_;
  std::vector<P> tables_;
  std::vector<P> counts_;
  Numbers banked_;
  Matrix values_;  // a column for each set and state
  Matrix logs_;
  Matrix slopes_;
  Vector behind_;
  Vector weights_;
  std::vector<Pack> score_;
};

}  // namespace pugmark::detail
