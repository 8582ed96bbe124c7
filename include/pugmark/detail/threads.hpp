#pragma once

#include <pugmark/detail/function_ref.hpp>
#include <pugmark/numeric/progress.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// The threads to use for a request, in which 0 means one per core.
inline int thread_count(int requested) {
  static const auto cores = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  return requested > 0 ? requested : cores;
}

/// Calls `body(item, worker)` for each item, on workers numbered from 0 to fewer than `threads`.
/// The exception of the lowest failing item reaches the caller, as it would with one thread.
/// A loop within another that has several workers stays on its own thread.
inline void parallel_for(Index items, int threads, FunctionRef<void(Index, int)> body) {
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
  helpers.reserve(std::max<Index>(workers - 1, 0));
  try {
    for (int worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
    // NOLINTNEXTLINE(bugprone-empty-catch): fewer workers do the same work
  } catch (const std::system_error&) {
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

/// Reports a parallel loop's finished items to a callback, from the thread that made this object,
/// and lets every thread see when the callback has asked to stop.
class ProgressCounter {
 public:
  ProgressCounter(const OnProgress& progress, Progress::Stage stage, Index items)
      : progress_(&progress), stage_(stage), items_(static_cast<int>(items)) {}

  /// False once the loop is to stop. Work within an item may ask too.
  bool goes_on() {
    if (*progress_ && !stopped_ && std::this_thread::get_id() == caller_)
      stopped_ = !(*progress_)({finished_, items_, -infinity, stage_});
    return !stopped_;
  }

  /// Counts an item, and throws Stopped if the loop is to stop.
  void finish_item() {
    ++finished_;
    if (!goes_on()) throw Stopped{};
  }

 private:
  const OnProgress* progress_;
  Progress::Stage stage_;
  int items_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<int> finished_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace pugmark::detail
