#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/data/preparation.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Sorting and cleaning each individual's fixes.

namespace pugmark::detail {

struct Fix {
  double time;
  double x;  ///< missing if the fix failed
  double y;
  std::int32_t row;

  [[nodiscard]] bool failed() const { return is_missing(x); }
};

using Fixes = std::vector<Fix>;

inline double distance(const Fix& a, const Fix& b, bool geographic) {
  return (geographic ? geodesic_leg : planar_leg)(a.x, a.y, b.x, b.y).length;
}

inline Fix checked_fix(const Table& table, Fix fix, bool geographic) {
  if (is_missing(fix.x + fix.y) || (geographic && fix.x == 0 && fix.y == 0))
    return {fix.time, missing, missing, fix.row};
  if (!geographic) return fix;
  if (std::abs(fix.y) > 90 || fix.x < -360 || fix.x > 360) {
    throw InputError(table.place(fix.row), ": longitude ", fix.x, " and latitude ", fix.y,
                     " are no place on Earth; swap the columns, or give them as planar x and y");
  }
  fix.x = std::remainder(fix.x, 360);
  return fix;
}

/// Of the fixes at one time, keeps the first that has a position.
inline void sort_without_duplicates(Fixes& fixes, Account& account) {
  const auto key = [](const Fix& fix) { return std::tuple{fix.time, fix.failed(), fix.row}; };
  if (!std::ranges::is_sorted(fixes, {}, key)) std::ranges::sort(fixes, {}, key);
  std::size_t kept = 0;
  for (const Fix& fix : fixes) {
    if (kept == 0 || fix.time != fixes[kept - 1].time) {
      fixes[kept++] = fix;
    } else {
      ++(fix.failed() || (fix.x == fixes[kept - 1].x && fix.y == fixes[kept - 1].y)
             ? account.duplicates
             : account.conflicting);
    }
  }
  fixes.resize(kept);
}

/// Drops a fix that is too far from the one before it, unless the track then stays over there.
inline void drop_spikes(Fixes& fixes, const PrepareOptions& options, Account& account) {
  const auto too_fast = [&](const Fix* a, const Fix* b) {
    return a != nullptr && b != nullptr &&
           distance(*a, *b, options.geographic) > options.max_speed * (b->time - a->time);
  };
  std::vector<Fix*> located;
  for (Fix& fix : fixes) {
    if (!fix.failed()) located.push_back(&fix);
  }
  const Index count = std::ssize(located);
  located.resize(count + 2);
  const Fix* before = nullptr;
  for (Index k = 0; k < count; ++k) {
    const bool onward = too_fast(located[k], located[k + 1]);
    const bool spike = before == nullptr ? onward && !too_fast(located[k + 1], located[k + 2])
                                         : too_fast(before, located[k]) &&
                                               (onward || !too_fast(before, located[k + 1]));
    if (spike) {
      located[k]->row = -1;
    } else {
      before = located[k];
    }
  }
  account.too_fast +=
      static_cast<Index>(std::erase_if(fixes, [](const Fix& fix) { return fix.row < 0; }));
}

/// Each individual's fixes in order of time; without times, in the order of the rows.
inline std::vector<Fixes> clean_fixes(const Table& table, const Labels& ids,
                                      const PrepareOptions& options, Account& account) {
  const Numbers& x = table.numbers("x");
  const Numbers& y = table.numbers("y");
  const Numbers* time = table.has("time") ? &table.numbers("time") : nullptr;
  const Numbers* visible = table.has("visible") ? &table.numbers("visible") : nullptr;
  std::vector<Fixes> individuals(ids.levels.size());
  for (std::int32_t row = 0; row < table.rows(); ++row) {
    if (visible != nullptr && (*visible)[row] == 0) {
      ++account.hidden;
    } else if (ids.codes[row] == Labels::missing_code) {
      ++account.without_id;
    } else if (time != nullptr && !std::isfinite((*time)[row])) {
      ++account.without_time;
    } else if (time != nullptr && ((*time)[row] < options.from || (*time)[row] >= options.until)) {
      ++account.out_of_range;
    } else {
      Fixes& own = individuals[ids.codes[row]];
      const double when = time != nullptr ? (*time)[row] : static_cast<double>(own.size() + 1);
      own.push_back(checked_fix(table, {when, x[row], y[row], row}, options.geographic));
    }
  }
  for (Fixes& fixes : individuals) {
    sort_without_duplicates(fixes, account);
    if (options.max_speed < infinity) drop_spikes(fixes, options, account);
  }
  return individuals;
}

}  // namespace pugmark::detail
