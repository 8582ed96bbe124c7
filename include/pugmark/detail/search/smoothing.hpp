#pragma once

#include <pugmark/detail/linear/cholesky.hpp>
#include <pugmark/detail/pass/information.hpp>
#include <pugmark/fit/options.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// Each coordinate's variance at a maximum.
inline Vector variances_at(const Problem& problem, const Evaluation& at,
                           const LocalOptions& options) {
  const FreeCoordinates free{problem, at};
  ObservedInformation information{
      problem, at, free, ObservedInformation::one_side, options.threads, options.progress};
  for (Index k = 0; k < free.size(); ++k)
    information.common(k, k) += 1e-6;  // for a logit that has run away
  Cholesky common;
  common.compute(information.common);
  Vector variances = Vector::Zero(at.point.size());
  const auto add = [&](const Cholesky& solver, const FreeCoordinates::One& one, ConstSlice along) {
    Vector solved = to_vector(along);
    solver.solve(solved);
    variances[one.index] += dot(solved, along) * square(one.unit);
  };
  const auto add_each = [&](const Cholesky& solver, const FreeCoordinates::Some& some) {
    Vector axis = Vector::Zero(std::ssize(some));
    for (Index k = 0; k < axis.size(); axis[k++] = 0) {
      axis[k] = 1;
      add(solver, some[k], axis);
    }
  };
  add_each(common, free.common);
  Cholesky own;
  for (std::size_t b = 0; const auto& branch : information.branches) {
    const FreeCoordinates::Some& some = free.branches[b++];
    own.compute(branch.own);
    add_each(own, some);
    for (Index k = 0; k < std::ssize(some); ++k)
      add(common, some[k], column_of(branch.response, k));
  }
  return variances;
}

/// For each of the problem's penalties, how many parameters its coefficients are worth at a
/// maximum.
inline Numbers effective_parameters(const Problem& problem, const Evaluation& at,
                                    const LocalOptions& options) {
  const std::vector<Penalty>& penalties = problem.coordinates.penalties();
  if (penalties.empty()) return {};
  const Vector variances = variances_at(problem, at, options);
  Numbers counts;
  for (const Penalty& penalty : penalties) {
    double count = 0;
    for (const Index k : penalty.coordinates)
      count += std::fmax(std::fmin(1 - penalty.strength * variances[k], 1), 0);
    counts.push_back(count);
  }
  return counts;
}

/// Estimates penalties by restricted maximum likelihood under the Laplace approximation, with the
/// update of Wood and Fasiolo (2017): a smooth's effective parameters over its sum of squares.
class Smoothing {
 public:
  /// Writes the next penalties to `next`. False if none has anything left to gain.
  bool update(const Problem& problem, const Evaluation& at, const LocalOptions& options,
              Parameters& next) {
    const std::vector<Penalty>& penalties = problem.coordinates.penalties();
    const auto estimated = [&](const Penalty& one) {
      return is_missing(one.smooth_in(problem.model).penalty);
    };
    if (std::ranges::none_of(penalties, estimated)) return false;
    const Numbers counts = effective_parameters(problem, at, options);
    paces_.resize(penalties.size(), 0);
    bool moving = false;
    for (std::size_t k = 0; k < penalties.size(); ++k) {
      const Penalty& penalty = penalties[k];
      if (!estimated(penalty)) continue;
      double squares = 0;
      for (const Index coordinate : penalty.coordinates) squares += square(at.point[coordinate]);
      const double step =
          std::log(std::max(counts[k], 1e-300) / std::max(squares * penalty.strength, 1e-300));
      if (counts[k] < 1e-3 || std::abs(step) * std::min(counts[k], 1.0) < 1e-3) continue;
      // The update creeps toward a smooth that vanishes, so it speeds up while it keeps its
      // direction.
      const double pace = paces_[k] * step > 0 ? std::min(1.6 * std::abs(paces_[k]), 30.0) : 1;
      paces_[k] = std::copysign(pace, step);
      penalty.in(next) = penalty.strength * std::exp(std::clamp(pace * step, -2.5, 2.5));
      moving = true;
    }
    return moving;
  }

 private:
  Numbers paces_;
};

}  // namespace pugmark::detail
