#pragma once

#include <pugmark/detail/threads.hpp>
#include <pugmark/inference/pass.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace pugmark::detail {

/// The coordinates that can move, less a reference for each set of probabilities, and for each a
/// unit that does not depend on the data's.
struct FreeCoordinates {
  std::vector<Index> indices;
  std::vector<double> units;
  Matrix complete_information;  ///< in those units

  FreeCoordinates(const Problem& problem, const Evaluation& at) {
    const Domain& domain = problem.domain();
    std::vector<Index> blocks;
    for (Index b = 0; b < std::ssize(domain.blocks); ++b) {
      const Range block = domain.blocks[b];
      const Index reference =
          b >= problem.coordinates.initial_block() ? place_of_largest(slice(at.point, block)) : -1;
      for (Index k = 0; k < block.size; ++k) {
        const double reach = domain.reach[block.first + k];
        if (reach == 0 || k == reference) continue;
        const double per_row = at.information[b](k, k) * problem.model.states() /
                               static_cast<double>(problem.observed_rows);
        blocks.push_back(b);
        indices.push_back(block.first + k);
        units.push_back(std::isinf(reach) && per_row > 0 ? 1 / std::sqrt(per_row) : 1);
      }
    }
    complete_information.setZero(size(), size());
    for (Index k = 0; k < size(); ++k) {
      const Index first = domain.blocks[blocks[k]].first;
      for (Index l = k; l >= 0 && blocks[l] == blocks[k]; --l) {
        complete_information(l, k) = complete_information(k, l) =
            at.information[blocks[k]](indices[k] - first, indices[l] - first) * units[k] * units[l];
      }
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(indices); }
};

/// Central differences of the exact gradient, a vector of points to a pass.
inline Matrix observed_information(const Problem& problem, const Evaluation& at,
                                   const FreeCoordinates& free, int threads,
                                   const OnProgress& progress) {
  const auto step = [&](Index k) {
    return 1e-3 / std::sqrt(std::max(free.complete_information(k, k), 1.0));
  };
  // Many ages fill the lanes themselves, and for many sets would outgrow the cache.
  const Lanes lanes = problem.phases.ages > 48 ? Lanes::one_set() : Lanes::many_sets();
  const Index sets_per_pass = lanes.sets();
  Matrix gradients(free.size(), 2 * free.size());
  std::vector<std::unique_ptr<Pass>> passes(thread_count(threads));
  const Index batches = (gradients.cols() + sets_per_pass - 1) / sets_per_pass;
  ProgressCounter counter{progress, Progress::Stage::information, batches};
  parallel_for(batches, threads, [&](Index batch, int worker) {
    if (!passes[worker])
      passes[worker] = std::make_unique<Pass>(problem, lanes, 1, Information::none);
    const Index first = batch * sets_per_pass;
    std::vector<Evaluation> sets(std::min<Index>(sets_per_pass, gradients.cols() - first), at);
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
    counter.finish_item();
  });
  Matrix information(free.size(), free.size());
  const auto slope = [&](Index k, Index l) {
    return (gradients(l, 2 * k + 1) - gradients(l, 2 * k)) / (2 * step(k));
  };
  for (Index k = 0; k < free.size(); ++k) {
    for (Index l = 0; l <= k; ++l)
      information(k, l) = information(l, k) = (slope(k, l) + slope(l, k)) / 2;
  }
  return information;
}

}  // namespace pugmark::detail
