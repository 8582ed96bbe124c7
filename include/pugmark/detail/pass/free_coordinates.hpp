#pragma once

#include <pugmark/detail/pass/level_intercepts.hpp>

#include <cmath>
#include <vector>

namespace pugmark::detail {

/// The coordinates that can move, less a reference for each set of probabilities. Their information
/// is an arrow: the common ones interact with all, and each branch with those and itself alone.
struct FreeCoordinates {
  struct One {
    Index index;
    double unit;         ///< which does not depend on the data's
    double information;  ///< of the complete data, in that unit
  };
  using Some = std::vector<One>;

  Some common;
  Matrix complete_information;  ///< of those, in their units
  /// First each independent level's intercepts. Then, one to a branch, the minor terms of which the
  /// data says so little beside their penalty that the complete data can stand in for it.
  std::vector<Some> branches;
  Index levels = 0;

  FreeCoordinates(const PreparedData& problem, const Evaluation& at) {
    const Domain& domain = problem.domain();
    const auto describe = [&](Index k) {
      const double information = problem.coordinates.diagonal(at, k);
      const double per_row =
          information * problem.model.states() / static_cast<double>(problem.observed_rows);
      const double unit = std::isinf(domain.reach[k]) && per_row > 0 ? 1 / std::sqrt(per_row) : 1;
      return One{k, unit, information * unit * unit};
    };
    std::vector<bool> taken(domain.size());
    const auto add_to_branch = [&](Index k) {
      branches.back().push_back(describe(k));
      taken[k] = true;
    };
    for (const auto& level : intercepts_by_level(problem, problem.independent_column)) {
      branches.emplace_back();
      for (const Intercept& one : level.second) add_to_branch(one.coordinate);
    }
    levels = std::ssize(branches);
    for (const Penalty& penalty : problem.coordinates.penalties()) {
      for (const Index k : penalty.coordinates) {
        if (!penalty.of_transition || domain.places[k] >= 0 ||
            at.lone_information[k] > 1.005 * penalty.strength)
          continue;
        branches.emplace_back();
        add_to_branch(k);
      }
    }
    std::vector<Index> blocks;
    for (Index b = 0; b < std::ssize(domain.blocks); ++b) {
      const Range block = domain.blocks[b];
      if (b >= problem.coordinates.initial_block())
        taken[block.first + place_of_largest(slice(at.point, block))] = true;
      for (Index k = block.first; k < block.end(); ++k) {
        if (domain.reach[k] > 0 && !taken[k]) common.push_back(describe(k));
      }
      blocks.resize(common.size(), b);
    }
    gather_information(domain, at, blocks);
  }

  [[nodiscard]] Index size() const { return std::ssize(common); }

 private:
  void gather_information(const Domain& domain, const Evaluation& at,
                          const std::vector<Index>& blocks) {
    complete_information.setZero(size(), size());
    for (Index k = 0; k < size(); ++k) {
      complete_information(k, k) = common[k].information;
      const Index row = domain.places[common[k].index];
      for (Index l = k - 1; row >= 0 && l >= 0 && blocks[l] == blocks[k]; --l) {
        if (const Index column = domain.places[common[l].index]; column >= 0) {
          complete_information(l, k) = complete_information(k, l) =
              at.information[blocks[k]](row, column) * common[k].unit * common[l].unit;
        }
      }
    }
  }
};

}  // namespace pugmark::detail
