#pragma once

#include <pugmark/detail/threads.hpp>
#include <pugmark/inference/pass.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace pugmark::detail {

/// A Pass for one parameter set, whose sequences are shared among threads. The shares depend on
/// the data alone and are added in order, so the result is the same for any number of threads.
class SharedPass {
 public:
  SharedPass(const PreparedData& problem, int threads)
      : problem_(&problem), passes_(thread_count(threads)) {
    constexpr Index least_rows = 4096;  // worth starting a thread for
    constexpr Index most_shares = 32;
    const Index wanted = std::clamp<Index>(problem.rows() / least_rows, 1, most_shares);
    for (Index s = 0, last = -1; const Range sequence : problem.sequences) {
      const Index share = (sequence.first + sequence.size / 2) * wanted / problem.rows();
      if (std::exchange(last, share) != share) shares_.push_back({s, 0});
      ++shares_.back().size;
      ++s;
    }
    parts_.resize(shares_.size() - 1, Evaluation{problem.domain()});
  }

  void run(Evaluation& evaluation) {
    for (Evaluation& part : parts_) part.point = evaluation.point;
    parallel_for(std::ssize(shares_), static_cast<int>(passes_.size()),
                 [&](Index share, int worker) {
                   own(worker, shares_[share]).run(share == 0 ? evaluation : parts_[share - 1]);
                 });
    for (const Evaluation& part : parts_) {
      evaluation.value += part.value;
      add_scaled(evaluation.gradient, 1, part.gradient);
      for (std::size_t b = 0; b < part.information.size(); ++b)
        add_scaled(evaluation.information[b], 1, part.information[b]);
    }
  }

  /// One thread's pass over all the sequences.
  Pass& whole() { return own(0, {0, std::ssize(problem_->sequences)}); }

 private:
  Pass& own(int worker, Range sequences) {
    if (!passes_[worker]) passes_[worker] = std::make_unique<Pass>(*problem_, Lanes::one_set());
    passes_[worker]->take(sequences);
    return *passes_[worker];
  }

  const PreparedData* problem_;
  std::vector<std::unique_ptr<Pass>> passes_;  // per worker
  std::vector<Range> shares_;
  std::vector<Evaluation> parts_;  // of the shares after the first
};

}  // namespace pugmark::detail
