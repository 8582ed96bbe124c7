#pragma once

#include <pugmark/pugmark.hpp>

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

using namespace pugmark;

/// Tracks of these lengths with simulated covariates: `hour`, a slow `heat`, a noisy `depth`, an
/// angle `goal`, random waits `elapsed`, and `seen`, which marks every tenth row.
inline Tracks layout(const std::vector<Index>& lengths) {
  Tracks tracks = hourly_tracks(lengths);
  Random random{1, 7};
  Numbers heat;
  Numbers depth;
  Numbers goal;
  Numbers seen;
  for (Index row = 0; row < tracks.rows(); ++row) {
    heat.push_back((row > 0 ? 0.9 * heat.back() : 0) + 0.44 * random.normal());
    depth.push_back(random.normal());
    goal.push_back(random.uniform(-pi, pi));
    seen.push_back(row % 10 == 0 ? 1 : missing);
  }
  for (Column column : {Column{"heat", heat}, {"depth", depth}, {"goal", goal}, {"seen", seen}})
    tracks.set(std::move(column));
  Numbers waits(tracks.rows());
  for (double& wait : waits) wait = random.exponential();
  tracks.set({"elapsed", std::move(waits)});
  return tracks;
}

/// Gamma steps in two states, whose means differ between the animals by about 20% and 30%.
inline Tracks simulated_herd(Index animals, Index rows) {
  Tracks tracks = hourly_tracks(std::vector<Index>(animals, rows));
  Random random{1, 8};
  Numbers steps;
  for (Index animal = 0; animal < animals; ++animal) {
    const std::array means{40 * std::exp(0.2 * random.normal()),
                           600 * std::exp(0.3 * random.normal())};
    for (Index row = 0, state = random.below(2); row < rows; ++row) {
      if (random.uniform() < 0.12) state = 1 - state;
      const double shape = square(means[state] / (state == 0 ? 30 : 350));
      steps.push_back(random.gamma(shape) * means[state] / shape);
    }
  }
  tracks.set({"step", std::move(steps)});
  return tracks;
}

/// Forward, backward, statistics and gradient, as a fit from one start takes them.
class Gradient {
 public:
  explicit Gradient(const Problem& problem)
      : pass_(detail::climbing_pass(problem, 1)), at_(problem.domain()) {
    at_.point = problem.point();
  }

  void operator()() { pass_.run(at_); }

 private:
  Pass pass_;
  Evaluation at_;
};

/// The same for all the starts that share a pass in a search.
class Scouting {
 public:
  explicit Scouting(const Problem& problem)
      : scouts_(problem), sets_(detail::Scouts::team_size(problem), Evaluation{problem.domain()}) {
    for (Evaluation& set : sets_) {
      set.point = problem.point();
      requests_.push_back({&set});
    }
  }

  void operator()() { scouts_.run(requests_); }

  [[nodiscard]] double sets() const { return static_cast<double>(sets_.size()); }
  [[nodiscard]] double value() const { return sets_.back().value; }

 private:
  detail::Scouts scouts_;
  std::vector<Evaluation> sets_;
  std::vector<detail::Request> requests_;
};

/// One EM iteration, E-step and M-step, always from the same point.
class EmIteration {
 public:
  explicit EmIteration(const Problem& problem)
      : start_(problem.point()),
        pass_(problem),
        m_step_(problem),
        at_(problem.domain()),
        expected_(m_step_.room()) {}

  void operator()() {
    at_.point = start_;
    pass_.run(at_, &expected_);
    m_step_(expected_, at_.point);
  }

  [[nodiscard]] const Vector& point() const { return at_.point; }

 private:
  Vector start_;
  Pass pass_;
  detail::MStep m_step_;
  Evaluation at_;
  detail::Expectations expected_;
};

/// The median time of `work`, in seconds.
template <class Work>
double median_seconds(int runs, Work work) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace bench
