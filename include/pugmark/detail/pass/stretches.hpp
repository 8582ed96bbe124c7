#pragma once

#include <pugmark/detail/pass/sheet_pass.hpp>
#include <pugmark/detail/threads.hpp>

#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// Passes for one parameter set over a Weave, whose shares go to any threads and are added in
/// order. Each has no result if the stretches will not join, as in a chain that never forgets, or
/// if something underflowed. A Sweep or a Forward must then take the rows in turn.
class Stretches {
 public:
  /// Null if the problem has no Weave.
  static std::unique_ptr<Stretches> of(const PreparedData& problem, int threads) {
    const Weave* const weave = problem.weave(threads);
    return weave != nullptr ? std::make_unique<Stretches>(problem, *weave, threads) : nullptr;
  }

  Stretches(const PreparedData& problem, const Weave& weave, int threads)
      : problem_(&problem),
        weave_(&weave),
        joins_(problem.model.states(), std::ssize(weave.sheets) * pack_width),
        passes_(std::min<Index>(thread_count(threads), weave.shares)),
        values_(weave.shares) {
    own(0);
    pending_.reserve(weave.shares);
  }

  [[nodiscard]] Index shares() const { return weave_->shares; }

  std::optional<double> log_likelihood(const Vector& point) {
    return join(point, Arithmetic::scaled, Information::none, shares(),
                [](SheetPass& pass, Range sheets, Index) { return over(pass, sheets, [] {}); });
  }

  /// Writes the most probable path, and returns its joint log density with the data.
  std::optional<double> decode(const Vector& point, std::span<int> path) {
    return join(point, Arithmetic::maximum, Information::none, shares(),
                [&](SheetPass& pass, Range sheets, Index) {
                  return over(pass, sheets, [&] { pass.trace(path); });
                });
  }

  /// Leaves one share's value and score in each of the parts: shares() of them, or one for all.
  /// Expectations need the latter.
  bool run(const Vector& point, std::span<Evaluation> parts, Information information,
           Expectations* expected) {
    const auto work = [&](SheetPass& pass, Range sheets, Index share) {
      Evaluation& part = parts[share];
      part.clear();
      part.point = point;
      if (expected != nullptr) expected->transitions[0].setZero();
      part.value = over(pass, sheets, [&] { pass.backward(expected); });
      pass.finish(part, expected);
      problem_->coordinates.complete(part, share == 0);
      return part.value;
    };
    return join(point, Arithmetic::scaled, information, std::ssize(parts), work).has_value();
  }

 private:
  template <class Afterwards>
  static double over(SheetPass& pass, Range sheets, Afterwards afterwards) {
    double value = 0;
    for (Index sheet = sheets.first; sheet < sheets.end() && std::isfinite(value); ++sheet) {
      value += pass.forward(sheet);
      afterwards();
    }
    return value;
  }

  SheetPass& own(int worker) {
    if (!passes_[worker]) passes_[worker] = std::make_unique<SheetPass>(*problem_, *weave_, joins_);
    return *passes_[worker];
  }

  /// Runs `work(pass, sheets, share)` on each share, and again on those that assumed wrongly, for
  /// as long as that helps. Returns the sum of its values.
  std::optional<double> join(const Vector& point, Arithmetic arithmetic, Information information,
                             Index shares, FunctionRef<double(SheetPass&, Range, Index)> work) {
    constexpr int most_rounds = 3;
    const Index size = std::ssize(weave_->sheets) / shares;
    joins_.clear();
    pending_.resize(shares);
    std::iota(pending_.begin(), pending_.end(), 0);
    Index before = std::numeric_limits<Index>::max();
    for (int round = 0; round < most_rounds; ++round, joins_.guessing = false) {
      parallel_for(
          std::ssize(pending_), static_cast<int>(passes_.size()), [&](Index k, int worker) {
            own(worker).begin(point, arithmetic, information);
            values_[pending_[k]] = work(own(worker), {pending_[k] * size, size}, pending_[k]);
          });
      const double total = sum({values_.data(), shares});
      if (!std::isfinite(total)) break;
      Index wrong = 0;
      pending_.clear();
      for (Index share = 0; share < shares; ++share) {
        const Index own = joins_.correct({share * size, size}, arithmetic);
        if (own > 0) pending_.push_back(share);
        wrong += own;
      }
      if (wrong == 0) return total;
      if (2 * wrong > std::exchange(before, wrong)) break;
    }
    return std::nullopt;
  }

  const PreparedData* problem_;
  const Weave* weave_;
  Joins joins_;
  std::vector<std::unique_ptr<SheetPass>> passes_;  // per worker
  Numbers values_;                                  // per share
  std::vector<Index> pending_;
};

}  // namespace pugmark::detail
