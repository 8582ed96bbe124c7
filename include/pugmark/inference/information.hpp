#pragma once

#include <pugmark/inference/pass.hpp>
#include <pugmark/numeric/threads.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace pugmark {

/// The coordinates that can move, less a reference for each set of probabilities, and for each a
/// unit that does not depend on the data's.
struct FreeCoordinates {
  std::vector<Index> indices;
  std::vector<double> units;
  Matrix complete_information;  ///< in those units

  FreeCoordinates(const Problem& problem, const Evaluation& at) {
    const Domain& domain = problem.domain();
    Matrix all = Matrix::Zero(domain.size(), domain.size());
    for (Index b = 0; const Range block : domain.blocks) {
      all.block(block.first, block.first, block.size, block.size) = at.information[b];
      Index reference = -1;
      if (b++ >= problem.coordinates.initial_block())
        at.point.segment(block.first, block.size).maxCoeff(&reference);
      for (Index k = block.first; k < block.end(); ++k) {
        if (domain.reach[k] == 0 || k == block.first + reference) continue;
        const double per_row =
            all(k, k) * problem.model.states() / static_cast<double>(problem.observed_rows);
        indices.push_back(k);
        units.push_back(std::isinf(domain.reach[k]) && per_row > 0 ? 1 / std::sqrt(per_row) : 1);
      }
    }
    complete_information.resize(size(), size());
    for (Index a = 0; a < size(); ++a) {
      for (Index b = 0; b <= a; ++b) {
        complete_information(b, a) = complete_information(a, b) =
            all(indices[a], indices[b]) * units[a] * units[b];
      }
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(indices); }
};

/// Central differences of the exact gradient, a vector of points to a pass.
inline Matrix observed_information(const Problem& problem, const Evaluation& at,
                                   const FreeCoordinates& free, int threads) {
  const auto step = [&](Index k) {
    return 1e-3 / std::sqrt(std::max(free.complete_information(k, k), 1.0));
  };
  Matrix gradients(free.size(), 2 * free.size());
  std::vector<std::unique_ptr<Pass>> passes(thread_count(threads));
  parallel_for(
      (gradients.cols() + pack_width - 1) / pack_width, threads, [&](Index batch, int worker) {
        if (!passes[worker]) passes[worker] = std::make_unique<Pass>(problem, Lanes::many_sets());
        const Index first = batch * pack_width;
        std::vector<Evaluation> sets(std::min<Index>(pack_width, gradients.cols() - first), at);
        std::vector<Request> requests;
        for (Index column = first; Evaluation & set : sets) {
          const Index k = column / 2;
          set.point[free.indices[k]] += (column++ % 2 == 0 ? 1 : -1) * step(k) * free.units[k];
          requests.push_back({&set});
        }
        passes[worker]->run(requests);
        for (Index column = first; const Evaluation& set : sets) {
          for (Index k = 0; k < free.size(); ++k)
            gradients(k, column) = set.gradient[free.indices[k]] * free.units[k];
          ++column;
        }
      });
  Matrix information(free.size(), free.size());
  for (Index k = 0; k < free.size(); ++k)
    information.col(k) = (gradients.col(2 * k + 1) - gradients.col(2 * k)) / (2 * step(k));
  return (information + information.transpose()) / 2;
}

}  // namespace pugmark
