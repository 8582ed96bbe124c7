#pragma once

#include <pugmark/detail/chain/rule.hpp>
#include <pugmark/detail/linear/softmax.hpp>
#include <pugmark/numeric/matrix.hpp>

#include <vector>

namespace pugmark::detail {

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
                                       const Rule::Description& chain) const {
    const bool memoryless = chain.memoryless;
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
      assign(column_of(result.emission, k), column_of(emission, source[k]));
      assign(column_of(result.emission_penalties, k), column_of(emission_penalties, source[k]));
      result.initial[k] = initial[source[k]] / copies[source[k]];
    }
    if (n < old) result.initial = softmax(logits_of(result.initial));
    for (const Matrix& given : logits) {
      Matrix& made = result.logits.emplace_back(given.rows(), (memoryless ? 1 : n) * n);
      for (Index move = 0; move < made.cols(); ++move) {
        const Index to = source[move % n];
        const Index before = (origins() == 1 ? 0 : source[move / n]) * old + to;
        assign(column_of(made, move), column_of(given, before));
        assign(column_of(result.transition_penalties, move),
               column_of(transition_penalties, before));
        for (Index k = 0; k < intercepts; ++k) made(k, move) -= std::log(copies[to]);
      }
      for (Index from = 0; from * n < made.cols(); ++from) {
        if (chain.rates) {
          link_copies(made, source, from);
        } else {
          rebase(made, n, from, from);
        }
      }
    }
    return result;
  }

 private:
  /// Any rate between the copies of a state leaves the likelihood as it was. That of its fastest
  /// other move is of a fitting size, whatever the unit of time.
  static void link_copies(Matrix& log_rates, const std::vector<int>& source, Index from) {
    const Index n = std::ssize(source);
    Index fastest = from * n + from;
    for (Index move = from * n; move < (from + 1) * n; ++move) {
      if (source[move % n] != source[from] &&
          (fastest % n == from || log_rates(0, move) > log_rates(0, fastest)))
        fastest = move;
    }
    for (Index to = 0; to < n; ++to) {
      if (source[to] == source[from] && to != from)
        assign(column_of(log_rates, from * n + to), column_of(log_rates, fastest));
    }
    set_all(column_of(log_rates, from * n + from), 0);
  }
};

}  // namespace pugmark::detail
