#pragma once

#include <pugmark/detail/threads.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// The results of `run(number, progress)` for some draws, in parallel.
template <class Run>
auto each_draw(Range numbers, int threads, const OnProgress& progress, Run run) {
  ProgressCounter counter{progress, Progress::Stage::replicates, numbers.size};
  const OnProgress within = [&](const Progress& /*now*/) { return counter.goes_on(); };
  std::vector<std::optional<decltype(run(0, within))>> slots(numbers.size);
  parallel_for(numbers.size, threads, [&](Index k, int /*worker*/) {
    slots[k].emplace(run(static_cast<int>(numbers.first + k), within));
    counter.finish_item();
  });
  std::vector<decltype(run(0, within))> results;
  for (auto& slot : slots) {
    if (slot) results.push_back(std::move(*slot));
  }
  return results;
}

}  // namespace pugmark::detail
