#pragma once

#include <pugmark/detail/location/each_draw.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/location/imputations.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// States, with the uncertainty of the imputations.
struct ImputedStates {
  Matrix probabilities;   ///< by row and state: their mean over the draws
  std::vector<int> path;  ///< the commonest state on the draws' most probable paths
  Matrix groups;          ///< as group_probabilities(), if there are several
};

inline ImputedStates decode(const Model& model, const Imputations& imputations, int threads = 0,
                            const OnProgress& progress = {}) {
  if (imputations.count < 1) throw InputError("there are no imputations to decode");
  constexpr int batch = 8;  // so that few are held at a time, and summed in one order
  ImputedStates all;
  Matrix votes;
  const auto decode_one = [&](int number, const OnProgress& /*within*/) {
    const Tracks tracks = imputations.draw(number);
    const Problem problem{model, tracks};
    return ImputedStates{smoothed_probabilities(problem, tracks), viterbi(problem, tracks),
                         model.groups() > 1 ? group_probabilities(model, tracks) : Matrix{}};
  };
  for (int first = 0; first < imputations.count; first += batch) {
    for (const ImputedStates& one : detail::each_draw(
             {first, std::min(batch, imputations.count - first)}, threads, progress, decode_one)) {
      if (votes.size() == 0) {
        votes = all.probabilities = Matrix::Zero(one.probabilities.rows(), model.states());
        all.groups = Matrix::Zero(one.groups.rows(), one.groups.cols());
      }
      detail::add_scaled(all.probabilities, 1.0 / imputations.count, one.probabilities);
      detail::add_scaled(all.groups, 1.0 / imputations.count, one.groups);
      for (Index row = 0; row < votes.rows(); ++row) votes(row, one.path[row]) += 1;
    }
  }
  detail::add_scaled(votes, 0.5, all.probabilities);  // which settles ties
  all.path.resize(votes.rows());
  for (Index row = 0; row < votes.rows(); ++row) votes.row(row).maxCoeff(&all.path[row]);
  return all;
}

}  // namespace pugmark::inline PUGMARK_ISA
