#pragma once

#include <pugmark/detail/search/maxima.hpp>
#include <pugmark/detail/search/windows.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pugmark::detail {

/// The best maximum of each way to divide the rows among states, from the best. Maxima that differ
/// only in their transitions are many, and would crowd out a division that has yet to be refined.
class Basins {
 public:
  struct Basin {
    double value;
    Vector point;
    int tries = 0;              ///< the starts that have been made from it
    bool examined = false;      ///< for leads
    std::vector<Lead> leads{};  ///< from the least promising
  };

  /// `named` states are told apart by their numbers too.
  Basins(const Problem& problem, bool named) : problem_(&problem), named_(named) {}

  std::vector<Basin> all;

  void add(double value, const Evaluation& at) {
    const auto known = std::ranges::find_if(all, [&](const Basin& one) {
      // Groups divide the rows by their transitions.
      return problem_->model.groups() > 1 ? std::abs(value - one.value) < Maxima::resolution
                                          : alike(at, one.point);
    });
    if (known == all.end()) {
      all.push_back({value, at.point});
    } else if (value > known->value + Maxima::resolution) {
      *known = {value, at.point};
    }
    for (std::size_t k = all.size() - 1; k > 0; --k) {
      if (all[k].value > all[k - 1].value) std::swap(all[k], all[k - 1]);
    }
  }

  /// The value at a rank, from 0; minus infinity if there are not that many.
  [[nodiscard]] double value(std::size_t rank) const {
    return rank < all.size() ? all[rank].value : -infinity;
  }

  /// A maximum is worth having if its basin would be among the best five, or within reach.
  [[nodiscard]] double least_worth_having() const {
    return std::min(value(4), value(0) - within_reach);
  }

  /// How many others are near enough to the best that refining them might overtake it, each counted
  /// by its nearness.
  [[nodiscard]] double contenders() const {
    double total = 0;
    for (std::size_t rank = 1; rank < all.size(); ++rank) total += nearness(rank, 2.5);
    return total;
  }

  /// One to start from: mostly one of the best, or near it, that has seldom been tried.
  const Basin& choose(Random& random) {
    Vector weights(std::ssize(all));
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      weights[static_cast<Index>(rank)] =
          std::max(nearness(rank, 5), std::exp(-static_cast<double>(rank) / 1.5)) /
          (1 + all[rank].tries / 4.0);
    }
    Basin& chosen = all[random.choose(weights)];
    ++chosen.tries;
    return chosen;
  }

  /// The basin whose next lead promises most, or null if none promises enough.
  Basin* with_best_lead(Random& random) {
    Basin* best = nullptr;
    double promise = value(0) - within_reach;
    for (Basin& basin : all) {
      if (basin.value < value(0) - within_reach || !Windows::suit(*problem_)) break;
      if (!std::exchange(basin.examined, true))
        basin.leads = Windows{*problem_, basin.point}.leads(random);
      // The other parameters make up for most of a predicted loss.
      const double gain = basin.leads.empty() ? -infinity : basin.leads.back().gain;
      const double own = basin.value + std::max(gain, gain / 8);
      if (own > promise) best = &basin;
      promise = std::max(promise, own);
    }
    return best;
  }

 private:
  /// How far below the best a basin may lie, and yet overtake it once its transitions are refined.
  static constexpr double within_reach = 14;

  /// 1 for the best, falling by e with each `scale` of log-likelihood below it.
  [[nodiscard]] double nearness(std::size_t rank, double scale) const {
    return std::exp((value(rank) - value(0)) / scale);
  }

  /// Whether each state has one like it at the other point, so that together they differ by less
  /// than about a fifteenth of a standard deviation.
  [[nodiscard]] bool alike(const Evaluation& at, const Vector& other) const {
    const Index size = std::ssize(problem_->model.layout().rows());
    double total = 0;
    for (int state = 0; state < problem_->model.states(); ++state) {
      double nearest = infinity;
      for (int rival = 0; rival < problem_->model.states(); ++rival) {
        if (named_ && rival != state) continue;
        double squares = 0;
        for (Index row = 0; row < size; ++row) {
          const double gap = at.point[state * size + row] - other[rival * size + row];
          const bool angle = problem_->model.layout().rows()[row].link == Link::angle;
          squares += square(angle ? wrap_angle(gap) : gap) *
                     problem_->coordinates.diagonal(at, state * size + row);
        }
        nearest = std::min(nearest, squares);
      }
      total += nearest;
    }
    return total < 0.005 * static_cast<double>(problem_->observed_rows);
  }

  const Problem* problem_;
  bool named_;
};

}  // namespace pugmark::detail
