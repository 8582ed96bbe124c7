#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/numeric/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// Replicates `first` to `first + count - 1` of a study. Each is seeded by its index, so a study
/// can be split over the jobs of a cluster and give the same numbers.
struct Replicates {
  int count = 200;
  int first = 0;
  std::uint64_t seed = 1;
  int threads = 0;
  OnProgress progress{};
};

/// The results of `run(seed)` for each replicate, run in parallel and returned in order. A long
/// one may take `(seed, progress)`, and hand that callback to what it calls. Throws Stopped if
/// stopped.
template <class Run>
auto replicate(const Replicates& replicates, Run run) {
  if (replicates.count < 1 || replicates.first < 0) {
    throw InputError("cannot run ", replicates.count, " replicates from number ", replicates.first,
                     "; ask for 1 or more, from 0 or later");
  }
  detail::ProgressCounter counter{replicates.progress, Progress::Stage::replicates,
                                  replicates.count};
  const auto run_one = [&](std::uint64_t seed) {
    if constexpr (std::invocable<Run&, std::uint64_t>) {
      return run(seed);
    } else {
      return run(seed, OnProgress{[&](const Progress& /*within*/) { return counter.goes_on(); }});
    }
  };
  using Result = decltype(run_one(0));
  std::vector<std::optional<Result>> slots(replicates.count);
  detail::parallel_for(replicates.count, replicates.threads, [&](Index k, int /*worker*/) {
    slots[k].emplace(run_one(Random::derive(replicates.seed, replicates.first + k)));
    counter.finish_item();
  });
  std::vector<Result> results;
  for (auto& slot : slots) {
    if (slot) results.push_back(std::move(*slot));
  }
  return results;
}

/// The centre and spread of some replicates' values.
struct Band {
  double mean = missing;
  double sd = missing;
  double median = missing;
  double lower = missing;
  double upper = missing;
};

namespace detail {

inline void require_level(double level) {
  if (!(level > 0 && level < 1))
    throw InputError("the level is ", level, "; give one between 0 and 1, such as 0.95");
}

/// A quantile of sorted values, interpolated as R does by default.
inline double quantile(const Numbers& sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

}  // namespace detail

/// The values' mean, spread and central interval at this level. Missing values are left out.
inline Band band_of(Numbers values, double level = 0.95) {
  detail::require_level(level);
  std::erase_if(values, is_missing);
  if (values.empty()) return {};
  detail::sort_numbers(values);
  const Vector all = detail::to_vector(values);
  const double variance =
      (all.array() - all.mean()).square().sum() / static_cast<double>(all.size() - 1);
  return {all.mean(), std::sqrt(variance), detail::quantile(values, 0.5),
          detail::quantile(values, (1 - level) / 2), detail::quantile(values, (1 + level) / 2)};
}

/// A band for each entry of the replicates' vectors.
inline std::vector<Band> bands_of(const std::vector<Vector>& replicates, double level = 0.95) {
  std::vector<Band> bands;
  Numbers values(replicates.size());
  for (Index k = 0; k < replicates.front().size(); ++k) {
    std::ranges::transform(replicates, values.begin(), [k](const Vector& one) { return one[k]; });
    bands.push_back(band_of(values, level));
  }
  return bands;
}

}  // namespace pugmark::inline PUGMARK_ISA
