#pragma once

#include <pugmark/detail/pass/stretches.hpp>
#include <pugmark/detail/pass/sweep.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// The value, gradient and complete-data information of a whole Problem. On one thread it does not
/// allocate. One parameter set's rows are shared among threads in a way that depends on the data
/// alone, and added in order, so the result is the same for any number of them.
class Pass {
 public:
  /// 0 threads are one per core.
  explicit Pass(const detail::PreparedData& problem, int threads = 1,
                detail::Information information = detail::Information::exact)
      : problem_(&problem),

        information_(information),
        stretches_(detail::Stretches::of(problem, threads)),
        sweeps_(detail::thread_count(threads)) {
    divide();
    const Index parts = std::max(std::ssize(shares_), stretches_ ? stretches_->shares() : 1);
    if (parts > 1) parts_.resize(parts, Evaluation{problem.domain()});
    sweep(0, all());
  }

  /// Whether the transitions' information comes from every row.
  [[nodiscard]] bool informs_exactly() const {
    return information_ == detail::Information::exact ||
           (information_ == detail::Information::sampled && problem_->design.sampling_stride == 1);
  }

  void run(Evaluation& evaluation, detail::Expectations* expectations = nullptr) {
    const bool whole = expectations != nullptr;
    if (stretches_) {
      const auto parts = parts_of(evaluation, whole ? 1 : stretches_->shares());
      if (stretches_->run(evaluation.point, parts, information_, expectations)) {
        add_up(parts, evaluation);
        return;
      }
    }
    const auto parts = parts_of(evaluation, whole ? 1 : std::ssize(shares_));
    detail::parallel_for(
        std::ssize(parts), static_cast<int>(sweeps_.size()), [&](Index k, int worker) {
          parts[k].point = evaluation.point;
          sweep(worker, parts.size() > 1 ? shares_[k] : all()).run(parts[k], expectations);
        });
    add_up(parts, evaluation);
  }

 private:
  [[nodiscard]] Range all() const { return {0, std::ssize(problem_->sequences)}; }

  void divide() {
    constexpr Index least_rows = 4096;  // worth starting a thread for
    constexpr Index most_shares = 32;
    const Index wanted = std::clamp<Index>(problem_->rows() / least_rows, 1, most_shares);
    for (Index s = 0, last = -1; const Range sequence : problem_->sequences) {
      const Index share = (sequence.first + sequence.size / 2) * wanted / problem_->rows();
      if (std::exchange(last, share) != share) shares_.push_back({s, 0});
      ++shares_.back().size;
      ++s;
    }
  }

  detail::Sweep<Pack>& sweep(int worker, Range sequences) {
    auto& own = sweeps_[worker];
    if (!own)
      own = std::make_unique<detail::Sweep<Pack>>(*problem_, Lanes::one_set(), information_);
    own->take(sequences);
    return *own;
  }

  std::span<Evaluation> parts_of(Evaluation& whole, Index count) {
    return count > 1 ? std::span{parts_}.first(count) : std::span{&whole, 1};
  }

  static void add_up(std::span<const Evaluation> parts, Evaluation& whole) {
    if (parts.size() == 1) return;
    whole.clear();
    for (const Evaluation& part : parts) whole.add(part);
  }

  const detail::PreparedData* problem_;

  detail::Information information_;
  std::unique_ptr<detail::Stretches> stretches_;
  std::vector<std::unique_ptr<detail::Sweep<Pack>>> sweeps_;  // per worker
  std::vector<Range> shares_;                                 // of the sequences
  std::vector<Evaluation> parts_;
};

namespace detail {

/// The pass of a fit from one start.
inline Pass climbing_pass(const PreparedData& problem, int threads) {
  return Pass{problem, threads, Information::sampled};
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
