#pragma once

#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>
#include <pugmark/detail/search/sample.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// Something in a stream that the model clearly misses: by more than chance, and by enough to
/// matter however much data there is.
struct Misfit {
  enum class Kind : std::uint8_t {
    daily_cycle,      ///< the size is in standard deviations of the stream
    autocorrelation,  ///< the size is a correlation
    distribution,     ///< the size is Kolmogorov's distance of the residuals from the normal
  };

  Kind kind;
  std::string column;
  double size;
};

struct MisfitOptions {
  std::string hour{};  ///< the column with the hour of day, if there is one
  int threads = 0;
  OnProgress progress{};
};

namespace detail {

/// The lags that tracks of this length can show.
inline int lags_to_check(const Tracks& tracks) {
  return static_cast<int>(std::clamp<Index>(tracks.longest() / 4, 1, 48));
}

inline constexpr double beyond_chance = 1e-4;  // as each stream has several checks

inline void check_residuals(const Residuals& residuals, const Tracks& tracks,
                            std::vector<Misfit>& found) {
  const Numbers& values = residuals.overall;
  const double first_lag = std::abs(autocorrelation(values, tracks, 1)[1]);
  if (first_lag > std::max(0.1, autocorrelation_limits(values, tracks, 1, 1 - beyond_chance)[1]))
    found.push_back({Misfit::Kind::autocorrelation, residuals.column, first_lag});
  Numbers sorted = values;
  std::erase_if(sorted, is_missing);
  sort_numbers(sorted);
  const auto count = static_cast<double>(sorted.size());
  double distance = 0;
  for (double rank = 0.5; const double value : sorted)
    distance = std::max(distance, std::abs(normal_cdf(value) - rank++ / count));
  if (distance > std::max(0.05, std::sqrt(std::log(2 / beyond_chance) / (2 * count))))
    found.push_back({Misfit::Kind::distribution, residuals.column, distance});
}

/// A few simulations show whether a difference is large, and only then more whether it is chance.
inline void check_predictions(const Model& model, const Tracks& tracks,
                              const Stream::Description& about, const MisfitOptions& given,
                              std::vector<Misfit>& found) {
  constexpr double large_over_hours = 0.1;
  constexpr double large_over_lags = 0.05;
  CheckOptions options{
      .hour = given.hour,
      .max_lag = lags_to_check(tracks),
      .replicates = {.count = 4, .threads = given.threads, .progress = given.progress},
      .given_path = false,
      .exact = false};
  if (about.support == Support::positive || about.support == Support::positive_or_zero)
    options.transform = [](double y) { return std::log(y); };
  PredictiveCheck check = predictive_check(model, tracks, about.column, options);
  if (!(check.over_hours.size > large_over_hours || check.over_lags.size > large_over_lags)) return;
  options.replicates.count = static_cast<int>(std::clamp<Index>(200'000 / tracks.rows(), 16, 100));
  check = predictive_check(model, tracks, about.column, options);
  const auto clear = [](const Discrepancy& one, double large) {
    return one.size > large && one.p_value < beyond_chance / 100;
  };
  const bool said = std::ranges::any_of(found, [&](const Misfit& one) {
    return one.column == about.column && one.kind == Misfit::Kind::autocorrelation;
  });
  if (clear(check.over_hours, large_over_hours)) {
    found.push_back({Misfit::Kind::daily_cycle, about.column, check.over_hours.size});
  } else if (clear(check.over_lags, large_over_lags) && !said) {  // a missed cycle would explain it
    found.push_back({Misfit::Kind::autocorrelation, about.column, check.over_lags.size});
  }
}

}  // namespace detail

/// The verdict of the residuals and the predictive checks. Large data is checked on a sample.
inline std::vector<Misfit> find_misfits(const Model& fitted, const Tracks& all,
                                        const MisfitOptions& options = {}) {
  const Tracks tracks = all.rows() > 2 * detail::sample_rows ? detail::sample_of(all) : all;
  const Model model = with_new_levels(fitted, tracks, options.threads, options.progress);
  std::vector<Misfit> found;
  for (const Residuals& residuals : pseudo_residuals(model, tracks, 1, options.threads)) {
    detail::check_residuals(residuals, tracks, found);
    const auto& about = model.layout().margin(residuals.column).stream->about;
    if (about.levels.empty()) detail::check_predictions(model, tracks, about, options, found);
  }
  return found;
}

}  // namespace pugmark::inline PUGMARK_ISA
