#pragma once

#include <pugmark/fit/options.hpp>

#include <algorithm>
#include <functional>

namespace pugmark::detail {

/// Stands between the stages of a fit and the caller's callback. Once that has asked to stop, every
/// later stage is told so at its first report. Those stages carry on the search's counts.
class FitProgress {
 public:
  explicit FitProgress(const FitOptions& given) : options(given), callback_(given.progress) {
    if (callback_) options.progress = [this](const Progress& now) { return report(now); };
  }
  FitProgress(const FitProgress&) = delete;  // its options point to it
  FitProgress& operator=(const FitProgress&) = delete;
  ~FitProgress() = default;

  FitOptions options;  ///< as given, but reporting through this object

  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  bool report(const Progress& now) {
    if (now.stage == Progress::Stage::searching) {
      last_ = now;
    } else {
      last_ = {last_.fits, last_.fits, std::max(last_.log_likelihood, now.log_likelihood),
               now.stage};
    }
    stopped_ = stopped_ || !callback_(last_);
    return !stopped_;
  }

  OnProgress callback_;
  Progress last_;
  bool stopped_ = false;
};

/// The options of the single fits that finish a search.
inline LocalOptions local_options(const FitOptions& options) {
  return {.threads = options.threads, .progress = options.progress};
}

/// Makes the options' callback get this stage in every report.
inline LocalOptions in_stage(Progress::Stage stage, LocalOptions options) {
  if (!options.progress) return options;
  options.progress = [stage, inner = options.progress](Progress now) {
    now.stage = stage;
    return inner(now);
  };
  return options;
}

/// Reports one iteration of a single fit. False if the fit is to stop.
inline bool report_iteration(const LocalOptions& options, double log_likelihood) {
  if (options.on_iteration) options.on_iteration(log_likelihood);
  return !options.progress || options.progress({0, 1, log_likelihood, Progress::Stage::polishing});
}

}  // namespace pugmark::detail
