#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <vector>

namespace pugmark::inline PUGMARK_ISA {
/// The coordinates that a function is maximised over.
struct Domain {
  /// The coordinates in order, split into the blocks of a block-diagonal information matrix.
  std::vector<Range> blocks;
  /// How far one step may move each coordinate: 0 if it is fixed, infinite if it has units.
  std::vector<double> reach;

  [[nodiscard]] Index size() const { return std::ssize(reach); }

  void add_block(const std::vector<double>& reaches) {
    blocks.push_back({size(), std::ssize(reaches)});
    reach.insert(reach.end(), reaches.begin(), reaches.end());
  }
};

/// A function at one point.
struct Evaluation {
  Vector point;
  double value = -infinity;
  Vector gradient;
  /// The lower triangles of a block-diagonal stand-in for the negative Hessian.
  std::vector<Matrix> information;

  Evaluation() = default;
  explicit Evaluation(const Domain& domain)
      : point(Vector::Zero(domain.size())), gradient(Vector::Zero(domain.size())) {
    for (const Range block : domain.blocks) {
      information.emplace_back(Matrix::Zero(block.size, block.size));
    }
  }

  void clear() {
    value = 0;
    gradient.setZero();
    for (Matrix& block : information) block.setZero();
  }

  /// Adds another function at the same point.
  void add(const Evaluation& other) {
    const auto add_to = [](auto& sums, const auto& more) {
      for (Index k = 0; k < sums.size(); ++k) sums(k) += more(k);
    };
    value += other.value;
    add_to(gradient, other.gradient);
    for (std::size_t b = 0; b < information.size(); ++b)
      add_to(information[b], other.information[b]);
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
