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

  /// What is wanted besides the rest, each of which can take memory for every row.
  struct Wanted {
    bool weights = false;
    bool transitions = false;
  };

  Expectations(const PreparedData& problem, Wanted wanted)
      : weights(wanted.weights ? problem.rows() : 0, problem.model.states()),
        transitions(problem.model.groups(),
                    Matrix(weights.cols() * weights.cols(),
                           wanted.transitions ? problem.design.classes : 0)),
        first_states(problem.model.groups(), Matrix(weights.cols(), problem.design.starts)),
        groups(problem.model.groups(), std::ssize(problem.sequences)) {
    for (const auto& stream : problem.model.streams()) {
      statistics.emplace_back(stream->about.statistics, weights.cols());
    }
  }
};

/// One parameter set's part in a pass: its point goes in; its value, gradient and complete-data
/// information come out. The gradient is the E-step (Fisher's identity), so EM takes the same pass.
/// Value and gradient include the penalties of any smooths.
struct Request {
  Evaluation* evaluation = nullptr;
  Expectations* expectations = nullptr;  ///< optional
};

/// Writes one set's counts of some items to their columns of a matrix, unless that has none.
inline void copy_counts(const PackTable& counts, Range items, int set, Matrix& result) {
  for (Index item = 0; item < items.size && result.cols() > 0; ++item) {
    for (Index k = 0; k < counts.entries(); ++k)
      result(k, items.first + item) = counts.at(item, k, set);
  }
}

/// Turns the backward recursion's sums for some items into expected counts.
template <class P>
void sums_to_counts(PackTableOf<P>& sums, const PackTableOf<P>& probabilities, Index items,
                    Arithmetic arithmetic) {
  const P* probability = probabilities.pack(0);
  for (P *sum = sums.pack(0), *end = sums.pack(sums.lanes().packs(items)); sum < end;
       ++sum, ++probability)
    *sum = arithmetic == Arithmetic::scaled ? *sum * *probability : *sum + *probability;
}

}  // namespace pugmark::detail
