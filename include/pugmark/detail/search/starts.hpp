#pragma once

#include <pugmark/detail/search/boundaries.hpp>
#include <pugmark/detail/search/weighted_fit.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// Starting values from the data, for any family: divide a sample of rows among the states, and
/// fit each state to its share.
class Starts {
 public:
  Starts(const Problem& problem, const Tracks& tracks)
      : problem_(&problem), pooled_(problem.model.parameters().emission) {
    sample_ =
        spread_rows(sample_size, [&](Index row) { return problem.observations.has_value(row); });
    if (const Numbers& known = problem.observations.known; !known.empty()) {
      for (int state = 0; state < states(); ++state)
        std::ranges::copy(
            spread_rows(sample_size / 16, [&](Index row) { return known[row] == state; }),
            std::back_inserter(sample_));
    }
    const auto& margins = problem.model.layout().margins();
    scores_.resize(std::ssize(sample_), scores_per_stream * std::ssize(margins));
    for (Index k = 0; const Margin& margin : margins)
      score(k++, margin.stream->about.support,
            tracks.by_track(read_margin(*margin.stream, tracks.table())));
    for (std::size_t s = 0; s < problem.model.streams().size(); ++s) {
      features_.push_back(features_of(s, sample_));
      pool(s);
    }
  }

  /// Emission parameters, with each state at the fit to all rows.
  [[nodiscard]] const Matrix& pooled() const { return pooled_; }

  /// States from equal shares of the first stream, in order, which mostly persist.
  [[nodiscard]] Parameters even() const {
    Parameters start = from_labels(cut(column_of(scores_, 0), Vector::Ones(states())), 0.01);
    set_transitions(start, [&](Index group, Index, Index) {  // equal groups would stay equal
      return std::log(0.2 / (states() - 1)) * (1 + 0.5 * static_cast<double>(group));
    });
    for (int state = 0; state < states(); ++state) set_dwell(problem_->model, start, state, 4);
    impose_constraints(problem_->model, start);
    return start;
  }

  /// States from a random division of the rows, with random persistence.
  [[nodiscard]] Parameters draw(Random& random) const {
    const std::vector<int> labels =
        random.uniform() < 0.5 ? random_cut(random) : random_clusters(random);
    Parameters start = from_labels(labels, std::exp(random.uniform(-6, -2)));
    const Vector leaving = generated(Index{states()} * problem_->model.groups(),
                                     [&] { return random.uniform(-3, 0.5); });
    set_transitions(start, [&](Index group, Index from, Index) {
      return leaving[group * states() + from] - std::log(states() - 1) + 0.7 * random.normal();
    });
    for (int state = 0; state < states(); ++state)
      set_dwell(problem_->model, start, state, std::exp(-leaving[state]));
    return start;
  }

  /// Gives a state's bouts, if they have dwell times, this many rows after their first. The
  /// family's first parameter is taken to be its mean.
  static void set_dwell(const Model& model, Parameters& start, int state, double rows) {
    const Stream* counts = model.layout().dwell();
    for (int k = 0; counts != nullptr && k < counts->size(); ++k) {
      const Link link = counts->about.parameters[k].link;
      start.emission(start.emission.rows() - counts->size() + k, state) =
          k == 0 && link == Link::log ? rows : from_link_scale(link, 0.0);
    }
  }

 private:
  static constexpr Index pool_size = 16384;
  static constexpr Index sample_size = 1024;
  static constexpr Index scores_per_stream = 3;

  [[nodiscard]] int states() const { return problem_->model.states(); }

  /// Up to `most` of the rows for which `suits(row)` holds, evenly spread.
  template <class Predicate>
  [[nodiscard]] RowList spread_rows(Index most, Predicate suits) const {
    Index all = 0;
    for (Index row = 0; row < problem_->rows(); ++row) all += suits(row) ? 1 : 0;
    RowList rows;
    for (std::int32_t row = 0, seen = 0; row < problem_->rows(); ++row) {
      if (suits(row) && ++seen * std::min(most, all) > std::ssize(rows) * all) rows.push_back(row);
    }
    return rows;
  }

  [[nodiscard]] Matrix features_of(std::size_t s, const RowList& rows) const {
    const Matrix& all = problem_->observations.features[s];
    Matrix some = Matrix::Constant(std::ssize(rows) + pack_width, all.cols(), missing);
    for (Index feature = 0; feature < all.cols(); ++feature) {
      for (Index k = 0; const auto row : rows) some(k++, feature) = all(row, feature);
    }
    return some;
  }

  /// What states may differ in, without units: a row's level, its distance from the middle, and the
  /// level of the rows around it. For angles, the cosine and sine stand for the first two.
  void score(Index margin, Support support, const Numbers& all) {
    const bool angle = support == Support::angle;
    Numbers sorted;
    for (const auto row : sample_) {
      if (!is_missing(all[row])) sorted.push_back(all[row]);
    }
    sort_numbers(sorted);
    const auto level = [&](Index row) {
      if (row < 0 || row >= std::ssize(all) || is_missing(all[row]) || sorted.empty()) return 0.0;
      if (angle) return std::cos(all[row]);
      const auto below = std::ranges::lower_bound(sorted, all[row]) - sorted.begin();
      return 2 * static_cast<double>(below) / static_cast<double>(sorted.size()) - 1;
    };
    for (Index k = 0; const auto row : sample_) {
      const double own = level(row);
      const double other = angle ? std::sin(all[row]) : 2 * std::abs(own) - 1;
      const Index first = margin * scores_per_stream;
      scores_(k, first) = own;
      scores_(k, first + 1) = is_missing(all[row]) ? 0 : other;
      scores_(k++, first + 2) =
          (level(row - 2) + level(row - 1) + own + level(row + 1) + level(row + 2)) / 3;
    }
  }

  /// Every state starts from the stream's fit to all rows, without effects.
  void pool(std::size_t s) {
    const Model& model = problem_->model;
    const Stream& stream = *model.streams()[s];
    const Matrix& all = problem_->observations.features[s];
    const Matrix features =
        features_of(s, spread_rows(pool_size, [&](Index row) { return !is_missing(all(row, 0)); }));
    WeightedFit fit{model, s, features};
    const Range rows = model.layout().part(static_cast<Index>(s));
    Vector values = Vector::Zero(rows.size);
    for (int k = 0; k < stream.size(); ++k)
      values[k] = fit.holds(k) ? pooled_(rows.first + k, 0)
                               : from_link_scale(stream.about.parameters[k].link, 0.0);
    const Vector weights = Vector::Ones(features.rows());
    for (int round = 0; round < 2; ++round)
      fit.maximise(weights.data(), values.data(), 1e-3);  // the first finds the scale
    for (int k = 0; k < rows.size; ++k) {
      for (int state = 0; state < states() && !fit.holds(k); ++state)
        pooled_(rows.first + k, state) = values[k];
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
    const Vector shares = generated(states(), [&] { return 0.1 + random.exponential(); });
    return cut(times(scores_, random_emphasis(random)), shares);
  }

  /// A few rounds of k-means from random rows.
  [[nodiscard]] std::vector<int> random_clusters(Random& random) const {
    Matrix points = scores_;
    const Vector emphasis = random_emphasis(random);
    for (Index k = 0; k < points.cols(); ++k)
      scale(column_of(points, k), std::sqrt(std::abs(emphasis[k])));
    Matrix centres(points.cols(), states());
    const auto approach = [&](Index state, Index row, double share) {
      for (Index k = 0; k < points.cols(); ++k)
        centres(k, state) += share * (points(row, k) - centres(k, state));
    };
    centres.setZero();
    for (int state = 0; state < states(); ++state) approach(state, random.below(points.rows()), 1);
    std::vector<int> labels(points.rows());
    Vector nearest(points.rows());
    Vector distances(points.rows());  // squared, less the row's own length
    for (int round = random.below(3); round >= 0; --round) {
      set_all(nearest, infinity);
      for (int state = 0; state < states(); ++state) {
        multiply(points, column_of(centres, state), distances);
        const double length = dot(column_of(centres, state), column_of(centres, state));
        for (Index row = 0; row < points.rows(); ++row) {
          const double distance = length - 2 * distances[row];
          labels[row] = distance < nearest[row] ? state : labels[row];
          nearest[row] = std::min(nearest[row], distance);
        }
      }
      Vector sizes = Vector::Ones(states());
      for (Index row = 0; row < points.rows(); ++row)
        approach(labels[row], row, 1 / ++sizes[labels[row]]);
    }
    return labels;
  }

  /// Labels the rows in order of `key`, in runs proportional to `shares`.
  static std::vector<int> cut(ConstSlice key, const Vector& shares) {
    const std::vector<int> order = sort_order(key);
    std::vector<int> labels(key.size());
    const double per_row = sum(shares) / static_cast<double>(key.size());
    double left = shares[0];
    for (int state = 0; const int row : order) {
      if (left < per_row / 2 && state + 1 < shares.size()) left += shares[++state];
      labels[row] = state;
      left -= per_row;
    }
    return labels;
  }

  /// Renames the labels to agree best with the known states, which then replace them.
  void agree_with_known(std::vector<int>& labels) const {
    const Numbers& known = problem_->observations.known;
    Matrix overlap = Matrix::Zero(states(), states());
    for (std::size_t k = 0; k < labels.size(); ++k) {
      if (!is_missing(known[sample_[k]])) overlap(labels[k], std::lround(known[sample_[k]])) += 1;
    }
    std::vector<int> names(states());
    for (int round = 0; round < states(); ++round) {
      const Index best = place_of_largest(overlap);
      const Index label = best % states();
      names[label] = static_cast<int>(best / states());
      for (int other = 0; other < states(); ++other)
        overlap(label, other) = overlap(other, names[label]) = -1;
    }
    for (std::size_t k = 0; k < labels.size(); ++k)
      labels[k] =
          is_missing(known[sample_[k]]) ? names[labels[k]] : static_cast<int>(known[sample_[k]]);
  }

  /// Each state also gets `leak` of the weight of every other row, so that none starts collapsed.
  [[nodiscard]] Parameters from_labels(std::vector<int> labels, double leak) const {
    if (!problem_->observations.known.empty()) agree_with_known(labels);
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
        const double value = start.origins() < states()
                                 ? 0
                                 : problem_->design.baseline + logit(g, from, column % states());
        for (Index k = 0; double& coefficient : column_of(start.logits[g], column)) {
          if (!is_impossible(coefficient)) coefficient = k < intercepts ? value : 0;
          ++k;
        }
      }
    }
  }

  const Problem* problem_;
  Matrix pooled_;
  RowList sample_;
  std::vector<Matrix> features_;  // of the sample
  Matrix scores_;
};

}  // namespace pugmark::detail
