#pragma once

#include <pugmark/data/geodesy.hpp>
#include <pugmark/data/preparation.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <vector>

// Sorting a table's rows into the trails of individuals.

namespace pugmark::detail {

struct Fix {
  double time;
  double x;  ///< missing if the fix failed
  double y;
  std::int32_t row;
  bool after_jump = false;  ///< no step may lead to it

  [[nodiscard]] bool failed() const { return is_missing(x); }
};

using Fixes = std::vector<Fix>;

/// A fix in space, where a straight line is a cheap distance that is good for all but exact steps.
struct Spot {
  std::array<double, 3> at{};

  Spot() = default;
  Spot(double x, double y, bool geographic) : at{x, y, 0} {
    constexpr double radius = 6371008.8;
    if (!geographic) return;
    const double lon = x * radians_per_degree;
    const double lat = y * radians_per_degree;
    const double across = radius * std::cos(lat);
    at = {across * std::cos(lon), across * std::sin(lon), radius * std::sin(lat)};
  }

  [[nodiscard]] double to(const Spot& other) const {
    double squares = 0;
    for (int k = 0; k < 3; ++k) squares += (at[k] - other.at[k]) * (at[k] - other.at[k]);
    return std::sqrt(squares);
  }
};

/// The rows of one individual, or of one of its trips or deployments, in order of time.
struct Trail {
  std::int32_t individual;
  std::span<Fix> fixes;

  /// Takes out those whose row has been set to -1, and returns their number.
  Index drop_marked() {
    const auto gone = std::ranges::remove_if(fixes, [](const Fix& fix) { return fix.row < 0; });
    fixes = fixes.first(fixes.size() - gone.size());
    return std::ssize(gone);
  }
};

/// The value below which a share of some values lie, which it reorders.
inline double order_statistic(Numbers& values, double share) {
  if (values.empty()) return missing;
  const auto place =
      values.begin() + static_cast<Index>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

/// A number for each pair of labels that occurs, in order of appearance.
inline RowList paired_codes(const RowList& first, const RowList& second) {
  std::map<std::pair<int, int>, std::int32_t> known;
  RowList codes(first.size());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    const bool same = row > 0 && first[row] == first[row - 1] && second[row] == second[row - 1];
    codes[row] = same ? codes[row - 1]
                      : known.try_emplace({first[row], second[row]}, known.size()).first->second;
  }
  return codes;
}

/// A table's rows as trails, each individual's together and in order of their starts.
class Trails {
 public:
  /// The columns are those that prepare() takes; without `x` and `y`, every row is at the origin.
  Trails(const Table& table, const PrepareOptions& options, Account& account)
      : ids(table.has("id") ? table.labels("id") : Labels{{"1"}, RowList(table.rows())}) {
    const auto column = [&](const char* name) {
      return table.has(name) ? &table.numbers(name) : nullptr;
    };
    const Numbers* const time = column(table.has("time") ? "time" : "frame");
    RowList places =
        table.has("track") ? paired_codes(ids.codes, table.labels("track").codes) : ids.codes;
    drop_rows(table, time, options, places, account);
    std::vector<Index> ends(std::ranges::max(places) + 2);
    for (const auto place : places) ends[place + 1] += place < 0 ? 0 : 1;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    all_.resize(ends.back());
    for (std::size_t k = 0; k + 1 < ends.size(); ++k)
      list.push_back({0, {all_.data() + ends[k], 0}});
    const Numbers* const x = column("x");
    const Numbers* const y = column("y");
    for (std::int32_t row = 0; row < table.rows(); ++row) {
      if (places[row] < 0) continue;
      auto& [individual, fixes] = list[places[row]];
      individual = ids.codes[row];
      fixes = {fixes.data(), fixes.size() + 1};
      const bool placed = x != nullptr && y != nullptr;
      fixes.back() = {time != nullptr ? (*time)[row] : static_cast<double>(fixes.size()),
                      placed ? (is_missing((*y)[row]) ? missing : (*x)[row]) : 0,
                      placed ? (*y)[row] : 0, row};
    }
    ids.codes = RowList{};
    std::erase_if(list, [](const Trail& trail) { return trail.fixes.empty(); });
    for (const Trail& trail : list) {
      const auto key = [](const Fix& fix) { return std::pair{fix.time, fix.row}; };
      if (!std::ranges::is_sorted(trail.fixes, {}, key)) std::ranges::sort(trail.fixes, {}, key);
    }
    std::ranges::stable_sort(list, {}, [&](const Trail& trail) {
      return std::pair{trail.individual, time != nullptr ? trail.fixes.front().time : 0};
    });
  }
  Trails(const Trails&) = delete;
  Trails& operator=(const Trails&) = delete;

  /// Calls `visit` with each individual's trails.
  template <class Visit>
  void each_individual(Visit visit) {
    for (auto first = list.begin(); first != list.end();) {
      const auto end = std::find_if(first, list.end(), [&](const Trail& other) {
        return other.individual != first->individual;
      });
      visit(std::span{first, end});
      first = end;
    }
  }

  /// Frees the fixes, once their tracks are made.
  void clear() {
    list.clear();
    all_ = Fixes{};
  }

  Labels ids;  ///< only the levels
  std::vector<Trail> list;

 private:
  void drop_rows(const Table& table, const Numbers* time, const PrepareOptions& options,
                 RowList& places, Account& account) const {
    const Numbers* const visible = table.has("visible") ? &table.numbers("visible") : nullptr;
    const Labels marks = table.has("drop") ? table.labels("drop") : Labels{};
    account.rows_read = table.rows();
    for (const std::string& reason : marks.levels) account.marked.emplace_back(reason, 0);
    for (Index row = 0; row < table.rows(); ++row) {
      if (visible != nullptr && (*visible)[row] == 0) {
        ++account.hidden;
      } else if (!marks.codes.empty() && marks.codes[row] >= 0) {
        ++account.marked[marks.codes[row]].second;
      } else if (ids.codes[row] == Labels::missing_code) {
        ++account.without_id;
      } else if (time != nullptr && !std::isfinite((*time)[row])) {
        ++account.without_time;
      } else if (time != nullptr &&
                 ((*time)[row] < options.from || (*time)[row] >= options.until)) {
        ++account.out_of_range;
      } else {
        continue;
      }
      places[row] = -1;
    }
  }

  Fixes all_;
};

/// Of the fixes at one time, keeps the first that has a position.
inline void drop_repeated_times(Trail& trail, Account& account) {
  Fix* kept = nullptr;
  for (Fix& fix : trail.fixes) {
    if (kept == nullptr || fix.time != kept->time) {
      kept = &fix;
      continue;
    }
    if (kept->failed() && !fix.failed()) std::swap(*kept, fix);
    ++(fix.failed() || (fix.x == kept->x && fix.y == kept->y) ? account.duplicates
                                                              : account.conflicting);
    fix.row = -1;
  }
  trail.drop_marked();
}

/// The waits between the rows of some trails, with a missing one after each trail.
inline Numbers waits_of(std::span<const Trail> trails) {
  Numbers waits;
  for (const auto& [individual, fixes] : trails) {
    for (std::size_t k = 1; k < fixes.size(); ++k)
      waits.push_back(fixes[k].time - fixes[k - 1].time);
    waits.push_back(missing);
  }
  return waits;
}

}  // namespace pugmark::detail
