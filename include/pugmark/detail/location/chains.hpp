#pragma once

#include <pugmark/detail/location/sampler.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// Some routes that share a walk's parameters.
struct Herd {
  std::vector<Route> routes;
  std::span<const ErrorKind> kinds;
  double cell_seconds = 0;
  int states = 1;
  Numbers start{};  ///< the point of the best walk with one state
};

/// Markov chains over a herd's marks and parameters, one in each element of a Pack.
class Chains {
 public:
  using OnPath = detail::FunctionRef<void(Index route, Index row, const Two&)>;
  using OnMoments = detail::FunctionRef<void(Index route, Index row, const Two&, const Spread&)>;

  /// The states start around the one walk, mostly slower, as its steps are those of the fastest.
  Chains(const Herd& herd, std::uint64_t seed, int first_chain)
      : herd_(&herd), dice_(seed, first_chain), switches_(herd.states * herd.states) {
    for (int state = 0; state < herd.states; ++state) {
      const double share = herd.states == 1 ? 0.8 : state / (herd.states - 1.0);
      prior_.add(herd.start[0] + std::lerp(-2.0, 0.5, share), 1.5);
      prior_.add(0, 1.5);
      point_.push_back(broadcast(prior_.centres[2 * state]));
      point_.push_back(broadcast(std::clamp(herd.start[1], -1.0, 1.0)));
    }
    prior_.add(herd.kinds);
    // Fixes that repeat exactly would otherwise shrink a step and an error without end.
    for (std::size_t k = 0; k < prior_.sds.size(); ++k)
      floors_.push_back(prior_.centres[k] - 5 * prior_.sds[k]);
    for (std::size_t k = 0; k < 2 * herd.kinds.size(); ++k) {
      double& floor = floors_[point_.size()];
      if (k % 2 == 0 && herd.kinds[k / 2].stated) floor = 0;
      // The one walk has no outliers, so it puts them down to the errors.
      point_.push_back(
          broadcast(std::clamp(herd.start[2 + k], floor, 2 * prior_.sds[point_.size()])));
    }
    for (const Route& route : herd.routes) marks_.emplace_back(route, herd.states - 1);
    for (int k = 0; k < std::ssize(switches_); ++k)
      switches_[k] = broadcast(k % (herd.states + 1) == 0 ? 0 : -1.5);
  }

  [[nodiscard]] const std::vector<Pack>& point() const { return point_; }
  [[nodiscard]] const std::vector<Marks>& marks() const { return marks_; }

  /// Draws the marks and then the parameters. In between, it gives each row's mean and covariance.
  void advance(OnMoments on_moments) {
    const WalkParameters walk = parameters();
    WalkScore score{point_.size(), stops_of(herd_->routes)};
    for (Index r = 0; const Route& route : herd_->routes) {
      RouteSampler{route, walk, marks_[r], dice_, room_}.draw_marks(herd_->kinds, switches_);
      smoother_.run(route, walk, marks_[r], score,
                    [&](Index row, const Two& mean, const Spread& spread) {
                      on_moments(r, row, mean, spread);
                    });
      ++r;
    }
    draw_switches();
    draw_point(score);
  }

  void draw_paths(OnPath on_path) {
    const WalkParameters walk = parameters();
    for (Index r = 0; const Route& route : herd_->routes) {
      RouteSampler{route, walk, marks_[r], dice_, room_}.draw_path(
          [&](Index row, const Two& at) { on_path(r, row, at); });
      ++r;
    }
  }

 private:
  [[nodiscard]] WalkParameters parameters() const {
    return {point_, herd_->states, herd_->cell_seconds};
  }

  /// From their Dirichlet posterior, whose prior expects states to last a few cells.
  void draw_switches() {
    const int n = herd_->states;
    for (int k = 0; k < n * n; ++k) switches_[k] = broadcast(k % (n + 1) == 0 ? 4 : 0.5);
    for (const Marks& own : marks_) {
      for (std::size_t cell = 1; cell < own.states.size(); ++cell) {
        const Pack move = own.states[cell - 1] * static_cast<double>(n) + own.states[cell];
        for (int lane = 0; lane < pack_width; ++lane)
          switches_[static_cast<std::size_t>(move[lane])][lane] += 1;
      }
    }
    for (int from = 0; from < n; ++from) {
      const std::span row = std::span{switches_}.subspan(from * n, n);
      Pack total{};
      for (Pack& own : row) total += own = dice_.gamma(own) + 1e-100;
      for (Pack& own : row) own = log(own / total);
    }
  }

  /// A Langevin step, whose noise is exact for a normal posterior with the information that is
  /// assumed. That is mostly the earlier steps', so that it does not follow the gradient.
  void draw_point(WalkScore& score) {
    constexpr double pace = 0.5;
    prior_.apply(point_, score);
    if (information_.empty()) information_ = score.information;
    for (std::size_t k = 0; k < point_.size(); ++k) {
      if (prior_.sds[k] == 0) continue;
      information_[k] += 0.3 * (score.information[k] - information_[k]);
      const Pack drift = pace * score.gradient[k] / information_[k];
      point_[k] += smaller(larger(drift, broadcast(-1.5)), broadcast(1.5)) +
                   sqrt(pace * (2 - pace) / information_[k]) * dice_.normal();
      point_[k] = larger(point_[k], broadcast(floors_[k]));
    }
  }

  const Herd* herd_;
  Dice dice_;
  WalkPrior prior_;
  Numbers floors_;
  std::vector<Pack> point_;
  std::vector<Pack> information_;
  std::vector<Pack> switches_;
  std::vector<Marks> marks_;
  std::vector<Hindsight> room_;
  Smoother smoother_;
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
