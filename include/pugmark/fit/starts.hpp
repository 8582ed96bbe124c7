#pragma once

#include <pugmark/fit/boundaries.hpp>
#include <pugmark/fit/weighted_fit.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark {

/// Starting values from the data, for any family: divide a sample of rows among the states, and
/// fit each state to its share.
class Starts {
 public:
  Starts(const Problem& problem, const Tracks& tracks)
      : problem_(&problem), pooled_(problem.model.parameters().emission) {
    const Streams& streams = problem.model.streams();
    const RowList sample = sample_rows();
    scores_.resize(std::ssize(sample), scores_per_stream * std::ssize(streams));
    for (std::size_t s = 0; s < streams.size(); ++s) {
      const Numbers all = read_stream(*streams[s], tracks);
      Numbers values;
      for (const auto row : sample) values.push_back(all[row]);
      features_.push_back(streams[s]->features(values));
      score(s, all, sample);
      pool(s);
    }
  }

  /// Emission parameters, with each state at the fit to all rows.
  [[nodiscard]] const Matrix& pooled() const { return pooled_; }

  /// States from equal shares of the first stream, in order, which mostly persist.
  [[nodiscard]] Parameters even() const {
    Parameters start = from_labels(cut(scores_.col(0), Vector::Ones(states())), 0.01);
    set_transitions(start, [&](Index, Index, Index) { return std::log(0.2 / (states() - 1)); });
    for (Index g = 0; g < std::ssize(start.logits); ++g) {  // equal groups would stay equal
      start.logits[g] *= 1 + 0.5 * static_cast<double>(g);
    }
    return start;
  }

  /// States from a random division of the rows, with random persistence.
  [[nodiscard]] Parameters draw(Random& random) const {
    const std::vector<int> labels =
        random.uniform() < 0.5 ? random_cut(random) : random_clusters(random);
    Parameters start = from_labels(labels, std::exp(random.uniform(-6, -2)));
    const Matrix leaving = Matrix::NullaryExpr(states(), problem_->model.groups(),
                                               [&] { return random.uniform(-3, 0.5); });
    set_transitions(start, [&](Index group, Index from, Index) {
      return leaving(from, group) - std::log(states() - 1) + 0.7 * random.normal();
    });
    return start;
  }

 private:
  static constexpr Index sample_size = 1024;
  static constexpr Index scores_per_stream = 3;

  [[nodiscard]] int states() const { return problem_->model.states(); }

  /// Evenly spread over the rows that observe anything.
  [[nodiscard]] RowList sample_rows() const {
    RowList rows;
    const Index wanted = std::min(sample_size, problem_->observed_rows);
    for (Index row = 0, seen = 0; row < problem_->rows(); ++row) {
      const auto observes = [&](const Matrix& features) { return !is_missing(features(row, 0)); };
      if (std::ranges::none_of(problem_->features, observes)) continue;
      if (++seen * wanted > std::ssize(rows) * problem_->observed_rows)
        rows.push_back(static_cast<std::int32_t>(row));
    }
    return rows;
  }

  /// What states may differ in, without units: a row's level, its distance from the middle, and the
  /// level of the rows around it. For angles, the cosine and sine stand for the first two.
  void score(std::size_t s, const Numbers& all, const RowList& sample) {
    const bool angle = problem_->model.streams()[s]->about.support == Support::angle;
    Numbers sorted;
    for (const auto row : sample) {
      if (!is_missing(all[row])) sorted.push_back(all[row]);
    }
    std::ranges::sort(sorted);
    const auto level = [&](Index row) {
      if (row < 0 || row >= std::ssize(all) || is_missing(all[row]) || sorted.empty()) return 0.0;
      if (angle) return std::cos(all[row]);
      const auto below = std::ranges::lower_bound(sorted, all[row]) - sorted.begin();
      return 2 * static_cast<double>(below) / static_cast<double>(sorted.size()) - 1;
    };
    for (Index k = 0; const auto row : sample) {
      const double own = level(row);
      const double other = angle ? std::sin(all[row]) : 2 * std::abs(own) - 1;
      scores_.row(k++).segment<scores_per_stream>(static_cast<Index>(s) * scores_per_stream) << own,
          is_missing(all[row]) ? 0 : other,
          (level(row - 2) + level(row - 1) + own + level(row + 1) + level(row + 2)) / 3;
    }
  }

  /// Every state starts from the stream's fit to all rows.
  void pool(std::size_t s) {
    const Model& model = problem_->model;
    const Stream& stream = *model.streams()[s];
    auto own = pooled_.middleRows(model.offset(s), stream.size());
    Vector values = own.col(0);
    for (int k = 0; k < stream.size(); ++k) {
      if (!model.is_fixed(model.offset(s) + k))
        values[k] = from_link_scale(stream.about.parameters[k].link, 0);
    }
    const Vector weights = Vector::Ones(problem_->rows());
    WeightedFit fit{model, s, problem_->features[s]};
    for (int round = 0; round < 2; ++round)
      fit.maximise(weights.data(), values.data(), 1e-3);  // the first finds the scale
    for (int k = 0; k < stream.size(); ++k) {
      if (!model.is_fixed(model.offset(s) + k)) own.row(k).setConstant(values[k]);
    }
  }

  /// Random weights for the scores: mostly a stream's level, and more often the first stream's.
  [[nodiscard]] Vector random_emphasis(Random& random) const {
    Vector emphasis(scores_.cols());
    for (Index k = 0; k < emphasis.size(); ++k) {
      const double size = k == 0 ? 2 : k % scores_per_stream == 0 ? 1 : 0.5;
      emphasis[k] = size * random.normal() * random.exponential();
    }
    return emphasis;
  }

  [[nodiscard]] std::vector<int> random_cut(Random& random) const {
    const Vector shares = Vector::NullaryExpr(states(), [&] { return 0.1 + random.exponential(); });
    return cut(scores_.lazyProduct(random_emphasis(random)), shares);
  }

  /// A few rounds of k-means from random rows.
  [[nodiscard]] std::vector<int> random_clusters(Random& random) const {
    const Matrix points = scores_ * random_emphasis(random).cwiseAbs().cwiseSqrt().asDiagonal();
    Matrix centres(states(), points.cols());
    for (auto centre : centres.rowwise()) centre = points.row(random.below(points.rows()));
    std::vector<int> labels(points.rows());
    Matrix distances(points.rows(), states());
    for (int round = random.below(3); round >= 0; --round) {
      distances.setZero();
      for (Index state = 0; state < states(); ++state) {
        for (Index k = 0; k < points.cols(); ++k)
          distances.col(state).array() += (points.col(k).array() - centres(state, k)).square();
      }
      Vector sizes = Vector::Ones(states());
      for (Index row = 0; row < points.rows(); ++row) {
        distances.row(row).minCoeff(&labels[row]);
        centres.row(labels[row]) +=
            (points.row(row) - centres.row(labels[row])) / ++sizes[labels[row]];
      }
    }
    return labels;
  }

  /// Labels the rows in order of `key`, in runs proportional to `shares`.
  static std::vector<int> cut(const Vector& key, const Vector& shares) {
    const std::vector<int> order = sort_order(to_span(key));
    std::vector<int> labels(key.size());
    const double per_row = shares.sum() / static_cast<double>(key.size());
    double left = shares[0];
    for (int state = 0; const int row : order) {
      if (left < per_row / 2 && state + 1 < shares.size()) left += shares[++state];
      labels[row] = state;
      left -= per_row;
    }
    return labels;
  }

  /// Each state also gets `leak` of the weight of every other row, so that none starts collapsed.
  [[nodiscard]] Parameters from_labels(const std::vector<int>& labels, double leak) const {
    const Model& model = problem_->model;
    Parameters start = model.parameters();
    start.emission = pooled_;
    Matrix weights = Matrix::Constant(std::ssize(labels), states(), leak);
    for (Index row = 0; row < weights.rows(); ++row) weights(row, labels[row]) = 1;
    for (std::size_t s = 0; s < features_.size(); ++s) {
      WeightedFit fit{model, s, features_[s]};
      for (int state = 0; state < states(); ++state) {
        fit.maximise(&weights(0, state), &start.emission(model.offset(s), state), 0.1);
      }
    }
    open_boundaries(model, start);
    return start;
  }

  /// Sets each possible transition to `logit(group, from, to)`, whatever the covariates.
  template <class Logit>
  void set_transitions(Parameters& start, Logit logit) const {
    const Index intercepts = problem_->model.transition().intercepts();
    for (Index g = 0; g < std::ssize(start.logits); ++g) {
      for (Index column = 0; column < start.logits[g].cols(); ++column) {
        const Index from = column / states();
        if (from == column % states()) continue;
        const double value = start.origins() < states() ? 0 : logit(g, from, column % states());
        for (Index k = 0; double& coefficient : start.logits[g].col(column)) {
          if (!is_impossible(coefficient)) coefficient = k < intercepts ? value : 0;
          ++k;
        }
      }
    }
  }

  const Problem* problem_;
  Matrix pooled_;
  std::vector<Matrix> features_;  // of the sample
  Matrix scores_;
};

}  // namespace pugmark
