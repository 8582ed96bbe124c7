#pragma once

#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/softmax.hpp>

#include <vector>

namespace pugmark {

/// Every number in a model, on the scale on which it is reported.
struct Parameters {
  /// One column per state, with the rows of the model's Layout.
  Matrix emission;
  /// For each group of individuals, one row per term and column from * states + to per transition.
  /// The diagonal is the reference, and is 0. A memoryless model has from = 0 only.
  std::vector<Matrix> logits;
  Vector initial;  ///< unused if the initial distribution is stationary
  Vector group_weights;
  /// A row for each smooth, and the columns of `emission` or of the logits. Missing until fitted.
  Matrix emission_penalties;
  Matrix transition_penalties;

  [[nodiscard]] Index states() const { return emission.cols(); }
  [[nodiscard]] Index origins() const { return logits.front().cols() / states(); }

  /// The model in which state k is this one's `source[k]`. A state that is named several times is
  /// split evenly, which leaves the likelihood as it was; one that is not named is dropped.
  /// The first `intercepts` terms sum to 1.
  [[nodiscard]] Parameters with_states(const std::vector<int>& source, Index intercepts,
                                       bool memoryless) const {
    const Index old = states();
    const Index n = std::ssize(source);
    Vector copies = Vector::Zero(old);
    for (const int state : source) copies[state] += 1;
    Parameters result{Matrix(emission.rows(), n),
                      {},
                      Vector(n),
                      group_weights,
                      Matrix(emission_penalties.rows(), n),
                      Matrix(transition_penalties.rows(), (memoryless ? 1 : n) * n)};
    for (Index k = 0; k < n; ++k) {
      result.emission.col(k) = emission.col(source[k]);
      result.emission_penalties.col(k) = emission_penalties.col(source[k]);
      result.initial[k] = initial[source[k]] / copies[source[k]];
    }
    if (n < old) result.initial = softmax(logits_of(result.initial));
    for (const Matrix& given : logits) {
      Matrix& made = result.logits.emplace_back(given.rows(), (memoryless ? 1 : n) * n);
      for (Index from = 0; from * n < made.cols(); ++from) {
        auto row = made.middleCols(from * n, n);
        for (Index to = 0; to < n; ++to) {
          const Index column = (origins() == 1 ? 0 : source[from]) * old + source[to];
          row.col(to) = given.col(column);
          result.transition_penalties.col(from * n + to) = transition_penalties.col(column);
          row.col(to).head(intercepts).array() -= std::log(copies[source[to]]);
        }
        row.colwise() -= Vector{row.col(from)};
      }
    }
    return result;
  }
};

}  // namespace pugmark
