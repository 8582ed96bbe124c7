#pragma once

#include <pugmark/detail/analysis/typical.hpp>
#include <pugmark/detail/linear/stationary.hpp>
#include <pugmark/model/model.hpp>

#include <vector>

namespace pugmark::detail {

/// What a chain does on average over a typical cycle, once it has forgotten its start. Without a
/// cycle, that is one transition matrix and its stationary distribution.
class LongRun {
 public:
  struct Average {
    Vector shares;  ///< of the rows, in each state
    /// Of each state's rows (down), the share that goes on to each state (across). With dwell
    /// times, of its bouts.
    Matrix transitions;
    Matrix rates;  ///< in continuous time, the generator while in each state
  };

  /// With `input`, if any, kept at `value`.
  LongRun(const Formula& formula, const TypicalCycle& typical, Index input = -1, double value = 0) {
    for (const Matrix& cycle : typical.cycles) {
      auto& own = cycles_.emplace_back();
      for (const auto& [inputs, rows, weight] : typical.stages(cycle, input, value)) {
        own.push_back({Vector(formula.basis_size()), rows, weight});
        formula.basis(inputs.data(), own.back().terms.data(), [] { return "on a curve"; });
      }
    }
  }

  [[nodiscard]] Average operator()(const Model& model, int group = 0) const {
    const Index n = model.states();
    Average total{Vector::Zero(n), Matrix::Zero(n, n), Matrix::Zero(n, n)};
    for (const auto& cycle : cycles_) add(model, group, cycle, total);
    for (Index from = 0; from < n; ++from)
      total.rates.row(from) /= total.transitions.row(from).sum();
    for (auto row : total.transitions.rowwise()) row /= row.sum();
    return total;
  }

 private:
  struct Stage {
    Vector terms;
    Index rows;
    double weight;
  };

  static Matrix power(const Matrix& matrix, Index exponent) {
    Matrix result = matrix;
    Matrix square = matrix;
    for (Index rest = exponent - 1; rest > 0; rest /= 2) {
      if (rest % 2 == 1) result = result.lazyProduct(square).eval();
      square = square.lazyProduct(square).eval();
    }
    return result;
  }

  /// From row to row. Bouts with dwell times are taken to end at a constant rate.
  static Matrix between_rows(const Model& model, Matrix moves) {
    for (int state = 0; state < model.states(); ++state) {
      moves.row(state) /= model.mean_dwell(state);
      moves(state, state) += 1 - 1 / model.mean_dwell(state);
    }
    return moves;
  }

  static void add(const Model& model, int group, const std::vector<Stage>& cycle, Average& total) {
    const Index n = model.states();
    std::vector<Matrix> moves;
    std::vector<Matrix> across;
    Matrix lap = Matrix::Identity(n, n);
    for (const Stage& stage : cycle) {
      moves.push_back(model.transitions_at(stage.terms, group));
      across.push_back(power(between_rows(model, moves.back()), stage.rows));
      lap = lap.lazyProduct(across.back()).eval();
    }
    Vector shares = stationary_distribution(lap);
    for (std::size_t k = 0; k < cycle.size(); ++k) {
      const Matrix rates =
          model.transition().is_continuous() ? model.rates_at(cycle[k].terms, group) : Matrix{};
      for (Index from = 0; from < n; ++from) {
        // A state that is left for good has transitions too.
        const double weight = cycle[k].weight * (shares[from] + 1e-100);
        total.transitions.row(from) += weight * moves[k].row(from);
        if (rates.size() > 0) total.rates.row(from) += weight * rates.row(from);
      }
      shares = across[k].transpose().lazyProduct(shares).eval();
      total.shares += cycle[k].weight * shares;
    }
  }

  std::vector<std::vector<Stage>> cycles_;
};

}  // namespace pugmark::detail
