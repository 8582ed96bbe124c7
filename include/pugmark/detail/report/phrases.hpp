#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/analysis/typical.hpp>
#include <pugmark/io/text_table.hpp>
#include <pugmark/model/model.hpp>

#include <string>
#include <utility>

// Wording that the summary and the page share.

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// Such as " averaged over hour, at habitat fen"; empty without covariates.
inline std::string held_at(const Transition& transition,
                           const pugmark::detail::TypicalCycle& typical, bool with_wait = true) {
  std::string averaged;
  std::string held;
  for (std::size_t k = 0; k < typical.held.size(); ++k) {
    const std::string& name = transition.inputs()[k].column;
    const Names& levels = transition.inputs()[k].levels;
    if (!with_wait && name == transition.wait_column()) continue;
    if (typical.goes_round[k]) {
      averaged += concatenate(averaged.empty() ? " averaged over " : " and ", name);
      continue;
    }
    const std::string text = levels.empty() ? io::rounded(typical.held[k], 3)
                                            : levels[static_cast<std::size_t>(typical.held[k])];
    held += concatenate(held.empty() ? " at " : ", ", text.empty() ? "a typical " : "", name,
                        text.empty() ? "" : " ", text);
  }
  return concatenate(averaged, averaged.empty() || held.empty() ? "" : ",", held);
}

inline std::string unit_of_waits(bool in_hours) {
  return in_hours ? "hour" : "unit of the table's time";
}

/// Such as "9.8 h" or "45 min".
inline std::string rounded_duration(double seconds) {
  if (is_missing(seconds)) return "NA";
  for (const auto& [unit, name] :
       {std::pair{seconds_per_day, " d"}, {3600.0, " h"}, {60.0, " min"}}) {
    if (seconds >= 2 * unit) return io::rounded(seconds / unit, 2) + name;
  }
  return io::rounded(seconds, 2) + " s";
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
