#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {
/// The coordinates that a function is maximised over.
struct Domain {
  /// The coordinates in order, split into the blocks of a block-diagonal information matrix.
  std::vector<Range> blocks;
  /// How far one step may move each coordinate: 0 if it is fixed, infinite if it has units.
  std::vector<double> reach;

  /// Each coordinate's row in its block's matrix, or -1 if it is lone: one of many that hardly
  /// interact, as random intercepts are, whose information is kept on the diagonal alone.
  std::vector<Index> places;

  [[nodiscard]] Index size() const { return std::ssize(reach); }

  void add_block(const std::vector<double>& reaches, const std::vector<bool>& lone = {}) {
    blocks.push_back({size(), std::ssize(reaches)});
    reach.insert(reach.end(), reaches.begin(), reaches.end());
    for (std::size_t k = 0, next = 0; k < reaches.size(); ++k)
      places.push_back(k < lone.size() && lone[k] ? -1 : static_cast<Index>(next++));
  }
};

/// A function at one point.
struct Evaluation {
  Vector point;
  double value = -infinity;
  Vector gradient;
  /// The lower triangles of a block-diagonal stand-in for the negative Hessian.
  std::vector<Matrix> information;
  Vector lone_information;  ///< by coordinate; empty if none is lone

  Evaluation() = default;
  explicit Evaluation(const Domain& domain)
      : point(Vector::Zero(domain.size())), gradient(Vector::Zero(domain.size())) {
    for (const Range block : domain.blocks) {
      const auto first = domain.places.begin() + block.first;
      const Index lone = std::count(first, first + block.size, -1);
      information.emplace_back(Matrix::Zero(block.size - lone, block.size - lone));
      if (lone > 0) lone_information.setZero(domain.size());
    }
  }

  void clear() {
    value = 0;
    gradient.setZero();
    lone_information.setZero();
    for (Matrix& block : information) block.setZero();
  }

  /// Adds another function at the same point.
  void add(const Evaluation& other) {
    const auto add_to = [](auto& sums, const auto& more) {
      for (Index k = 0; k < sums.size(); ++k) sums(k) += more(k);
    };
    value += other.value;
    add_to(gradient, other.gradient);
    add_to(lone_information, other.lone_information);
    for (std::size_t b = 0; b < information.size(); ++b)
      add_to(information[b], other.information[b]);
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
