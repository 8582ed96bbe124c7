#pragma once

#include <pugmark/analysis/series.hpp>
#include <pugmark/detail/analysis/moments.hpp>
#include <pugmark/detail/pass/chain_pass.hpp>
#include <pugmark/inference/problem.hpp>

#include <vector>

namespace pugmark::detail {

/// What a model expects of a stream before seeing it, exactly: from products of the transition
/// matrices along the real tracks, over the rows that are really observed.
class ExpectedSeries {
 public:
  ExpectedSeries(const Model& model, const Tracks& tracks, const std::string& column,
                 const Transform& transform)
      : tracks_(&tracks),
        values_(&tracks.table().column(column)),
        problem_(model, tracks, {.observed = false}),
        moments_(model.states(), 3) {
    if (!applies(model, column))
      throw InputError("the series of '", column,
                       "' cannot be computed under this model; simulate it");
    const Margin& margin = model.layout().margin(column);
    for (int state = 0; state < model.states(); ++state) {
      moments_.row(state) =
          partial_moments(*margin.stream, model.values(margin.owner, state) + margin.first,
                          transform)
              .transpose();
    }
  }

  /// To an ordinary chain, and a stream whose distributions are the same in every row.
  static bool applies(const Model& model, const std::string& column) {
    const Margin& margin = model.layout().margin(column);
    return model.transition().is_markov() && !model.layout().has_effects(margin.owner) &&
           margin.stream->about.trials_column.empty();
  }

  /// The mean in each of `count` classes of rows.
  [[nodiscard]] Vector means(const std::vector<int>& classes, int count) const {
    Matrix sums = Matrix::Zero(count, 2);
    walk([&](Index row, double weight, const Vector& states, const Matrix&, bool) {
      for (const int k : {0, 1}) sums(classes[row], k) += weight * states.dot(moments_.col(k));
    });
    return sums.col(1).cwiseQuotient(sums.col(0));
  }

  /// The expected numerator of pugmark::autocorrelation over its expected denominator.
  [[nodiscard]] Vector autocorrelation(int max_lag) const {
    require_lags(max_lag);
    const double mean = means(std::vector<int>(tracks_->rows()), 1)[0];
    const Vector spread =
        moments_.col(2) - 2 * mean * moments_.col(1) + mean * mean * moments_.col(0);
    // For the products of deviations, and for the pairs: what each state gives, and by lag, what
    // the earlier rows gave, carried forward to the current row's states.
    const std::array<Vector, 2> own{moments_.col(1) - mean * moments_.col(0), moments_.col(0)};
    std::array<Matrix, 2> carried{Matrix(max_lag + 1, moments_.rows()),
                                  Matrix(max_lag + 1, moments_.rows())};
    Matrix next = carried[0];
    Matrix sums = Matrix::Zero(max_lag + 1, 2);
    walk([&](Index, double weight, const Vector& states, const Matrix& step, bool first) {
      for (const int k : {0, 1}) {
        next.setZero();
        for (Index to = 0; to < step.cols() && !first; ++to) {
          for (Index from = 0; from < step.rows(); ++from)
            next.col(to).tail(max_lag) += step(from, to) * carried[k].col(from).head(max_lag);
          sums.col(k) += weight * own[k][to] * next.col(to);
        }
        if (weight > 0) next.row(0) = states.cwiseProduct(own[k]).transpose();
        sums(0, k) += weight * states.dot(k == 0 ? spread : own[1]);
        carried[k].swap(next);
      }
    });
    return sums.col(0).cwiseQuotient(sums.col(1)) * (sums(0, 1) / sums(0, 0));
  }

 private:
  /// For each group and row: the table's row, the group's weight (0 if the row is not observed),
  /// the state probabilities, the matrix that led to them, and whether a track starts there.
  template <class Visit>
  void walk(Visit visit) const {
    const Index n = moments_.rows();
    Matrix step(n, n);
    Vector before = Vector::Unit(n, 0);
    Vector states(n);
    for (int group = 0; group < problem_.model.groups(); ++group) {
      ChainPass chain{problem_, group, Lanes::one_set()};
      chain.load(0, problem_.point());
      chain.begin(Arithmetic::scaled);
      each_block({0, problem_.rows()}, Lanes::one_set(), [&](Range block) {
        chain.enter(block);
        for (Index t = block.first; t < block.end(); ++t) {
          for (Index k = 0; k < n * n; ++k) step(k) = chain.probability(t, k % n, k / n);
          states.noalias() = step.transpose().lazyProduct(before);
          const Index row = tracks_->order()[t];
          const double weight =
              !values_->has_value(row) ? 0 : problem_.model.parameters().group_weights[group];
          visit(row, weight, states, step, problem_.design.moves[t] < 0);
          before.swap(states);
        }
      });
    }
  }

  const Tracks* tracks_;
  const Column* values_;
  Problem problem_;
  Matrix moments_;
};

}  // namespace pugmark::detail
