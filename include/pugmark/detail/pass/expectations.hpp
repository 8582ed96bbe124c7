#pragma once

#include <pugmark/detail/pass/prepared_data.hpp>

#include <vector>

namespace pugmark::detail {

/// What the E-step finds beyond the gradient, for one parameter set.
struct Expectations {
  Matrix weights;                    ///< smoothed probabilities, row by state, if they are wanted
  std::vector<Matrix> statistics;    ///< per stream: a column of weighted sums per state
  std::vector<Matrix> transitions;   ///< per group: counts, from * states + to by class
  std::vector<Matrix> first_states;  ///< per group: counts, state by start
  Matrix groups;                     ///< probabilities, group by sequence

  Expectations(const PreparedData& problem, bool with_weights)
      : weights(with_weights ? problem.rows() : 0, problem.model.states()),
        transitions(problem.model.groups(),
                    Matrix(weights.cols() * weights.cols(), problem.design.classes)),
        first_states(problem.model.groups(), Matrix(weights.cols(), problem.design.starts)),
        groups(problem.model.groups(), std::ssize(problem.sequences)) {
    for (const auto& stream : problem.model.streams()) {
      statistics.emplace_back(stream->about.statistics, weights.cols());
    }
  }
};

}  // namespace pugmark::detail
