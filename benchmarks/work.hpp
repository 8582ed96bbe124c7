#pragma once

#include <pugmark/pugmark.hpp>

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

using namespace pugmark;

/// One EM iteration, E-step and M-step, for every set in the lanes, always from the same point.
class EmIteration {
 public:
  EmIteration(const Problem& problem, Lanes lanes)
      : start_(problem.point()),
        pass_(problem, lanes),
        m_step_(problem),
        sets_(lanes.sets(), Evaluation{problem.domain()}),
        expected_(lanes.sets(), m_step_.room()) {
    for (int set = 0; set < lanes.sets(); ++set)
      requests_.push_back({&sets_[set], &expected_[set]});
  }

  /// Forward, backward, statistics and gradient.
  void pass() {
    for (Evaluation& set : sets_) set.point = start_;
    pass_.run(requests_);
  }

  void operator()() {
    pass();
    for (const auto& [set, expected] : requests_) m_step_(*expected, set->point);
  }

  [[nodiscard]] const Vector& point() const { return sets_.back().point; }

 private:
  Vector start_;
  Pass pass_;
  MStep m_step_;
  std::vector<Evaluation> sets_;
  std::vector<Expectations> expected_;
  std::vector<Request> requests_;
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
