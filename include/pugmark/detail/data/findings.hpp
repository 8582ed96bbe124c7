#pragma once

#include <pugmark/detail/data/outliers.hpp>
#include <pugmark/detail/data/schedule.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Telling the user what preparation found in each individual.

namespace pugmark::detail {

/// Lists the worst findings. Spikes that were dropped need no more attention; all else does.
inline void describe_findings(std::vector<Finding> findings, const Table& table, const Labels& ids,
                              const PrepareOptions& options, bool timed, Account& account) {
  using Kind = Finding::Kind;
  constexpr Index most = 30;
  std::ranges::stable_sort(findings, std::greater{}, [](const Finding& one) {
    return std::pair{one.kind != Kind::spike, one.distance};
  });
  const auto name = [&](const Fix& fix) {
    return table.place(fix.row) + (timed ? concatenate(" (", timestamp_text(fix.time), ")") : "");
  };
  for (const Finding& one : std::span{findings}.first(std::min(most, std::ssize(findings)))) {
    const std::string whose = concatenate("'", ids.levels[one.individual], "'");
    const std::string far =
        options.geographic && one.distance >= 1e4
            ? concatenate(std::round(one.distance / 1000), " km")
            : concatenate(std::round(one.distance), options.geographic ? " m" : "");
    const std::string span = concatenate("from ", name(one.first), " to ", name(one.last));
    if (one.kind == Kind::travel) {
      account.warnings.push_back(
          concatenate(whose, " travels far faster than it usually does, at its fastest ", span,
                      ". That is kept as real; if the tag was carried, trim it by date."));
    } else if (one.kind == Kind::jump) {
      account.warnings.push_back(
          concatenate(whose, " makes an impossible jump of ", far, " ", span,
                      options.keep_outliers ? ", which is kept" : ", which is no step",
                      "; check that it is one individual."));
    } else {
      (one.kind == Kind::spike && !options.keep_outliers ? account.details : account.warnings)
          .push_back(concatenate(options.keep_outliers ? "Kept " : "Left out ",
                                 one.fixes == 1 ? "the fix at " + name(one.first)
                                                : concatenate("the ", one.fixes, " fixes ", span),
                                 " of ", whose, ", an impossible ", far, " from its track."));
    }
  }
  if (std::ssize(findings) > most)
    account.details.push_back(
        concatenate("Those are the ", most, " worst of ", findings.size(), " such findings."));
}

/// Such as "every 1h (37% of the time) and 3h (63%)".
inline std::string schedules_text(const Timing& timing) {
  const auto& all = timing.schedules;
  std::string text = timing.bursts ? "in bursts " : "";
  if (all.empty() || timing.regular_share < 0.5) return text + "at irregular times";
  for (const Schedule& one : all) {
    const bool first = &one == &all.front();
    text += concatenate(first ? "every " : (&one == &all.back() ? " and " : ", "),
                        duration_text(one.interval));
    if (all.size() > 1)
      text += concatenate(" (", std::round(100 * one.time / timing.scheduled_time()),
                          first ? "% of the time)" : "%)");
  }
  return text;
}

/// One individual's fixes, and how much of its record their steps cover.
struct FixCoverage {
  std::int32_t individual;
  Index fixes;
  std::string schedules;
  double span;
  Index steps = 0;
};

inline void describe_coverage(std::vector<FixCoverage> all, const Labels& ids, double interval,
                              const Timing& timing, Account& account) {
  constexpr Index most = 40;
  const auto share = [=](const FixCoverage& one) {
    return one.span > 0 ? std::min(static_cast<double>(one.steps) * interval / one.span, 1.0) : 0;
  };
  const Index count = std::ssize(all);
  if (count > most) {
    std::ranges::stable_sort(all, {}, share);
    all.resize(most);
  }
  for (const FixCoverage& one : all) {
    const std::string opening =
        concatenate("'", ids.levels[one.individual], "' has ", counted(one.fixes, "fix", "fixes"));
    account.details.push_back(concatenate(opening, one.fixes > 1 ? " " + one.schedules : "",
                                          "; its steps cover ", std::round(100 * share(one)),
                                          "% of its record."));
    if (4 * one.steps < one.fixes - 4 && 4 * share(one) < 1)
      account.warnings.push_back(concatenate(opening, " but only ", counted(one.steps, "step"),
                                             "; a longer interval may suit it."));
  }
  if (count > most)
    account.details.push_back(concatenate("Those are the ", most, " of ", count,
                                          " individuals with the least coverage."));
  if (const double slower = timing.share_slower_than(interval);
      slower > 0 && timing.schedules.size() > 1) {
    const double common = timing.common_interval();
    (slower > 0.15 ? account.warnings : account.details)
        .push_back(concatenate(
            "Steps of ", duration_text(interval), " leave out the ", std::round(100 * slower),
            "% of the time on slower schedules",
            is_missing(common) ? "."
                               : "; an interval of " + duration_text(common) + " suits them all."));
  }
}

}  // namespace pugmark::detail
