#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace pugmark {

/// The threads to use for a request, in which 0 means one per core.
inline int thread_count(int requested) {
  static const auto cores = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  return requested > 0 ? requested : cores;
}

/// Calls `body(item, worker)` for each item, on workers numbered from 0 to fewer than `threads`.
/// The exception of the lowest failing item reaches the caller, as it would with one thread.
/// A loop within another that has several workers stays on its own thread.
inline void parallel_for(Index items, int threads, const std::function<void(Index, int)>& body) {
  static thread_local bool nested = false;
  const Index workers = nested ? 1 : std::min<Index>(thread_count(threads), items);
  std::atomic<Index> next = 0;
  std::mutex guard;
  std::exception_ptr failure;
  Index failed_item = items;
  const auto work = [&](int worker) {
    const bool outer = std::exchange(nested, nested || workers > 1);
    for (Index item = next++; item < items; item = next++) {
      try {
        body(item, worker);
      } catch (...) {
        next = items;
        const std::scoped_lock lock{guard};
        if (item < failed_item) failure = std::current_exception();
        failed_item = std::min(failed_item, item);
      }
    }
    nested = outer;
  };
  std::vector<std::thread> helpers;  // not jthreads, which libc++ 19 hides
  helpers.reserve(std::max<Index>(workers, 1));
  try {
    for (int worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
  } catch (
      const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer workers do the same work
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pugmark
