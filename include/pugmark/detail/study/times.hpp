#pragma once

#include <pugmark/detail/io/time_columns.hpp>
#include <pugmark/detail/study/columns.hpp>
#include <pugmark/io/timestamps.hpp>

#include <algorithm>
#include <exception>
#include <functional>
#include <map>
#include <string>
#include <vector>

// When each row is.

namespace pugmark::inline PUGMARK_ISA::study::detail {

struct RowTimes : io::Times {
  Indices columns{};       ///< none if the sheet has no time
  bool tentative = false;  ///< as in TimeColumns
  bool frames = false;     ///< whether they count frames of no stated length
};

inline RowTimes read_columns(const io::Sheet& sheet, const io::detail::TimeColumns& choice,
                             const Recipe& recipe, const Recipe& saved, Notebook& notebook) {
  const auto unless_none = [](const std::string& text) { return text == none ? "" : text; };
  const auto named = [&](auto holds) {
    return std::ranges::any_of(choice.columns, [&](Index column) {
      return std::invoke(holds, io::detail::TimeName{sheet.names()[column]});
    });
  };
  const bool movebank = names_of(sheet, choice.columns) == Words{"timestamp"} &&
                        std::ranges::any_of(sheet.names(), [](auto& name) {
                          return io::detail::ColumnName{name}.key == "locationlong";
                        });
  const bool utc = movebank || named(&io::detail::TimeName::is_utc);
  const bool zoned = !unless_none(recipe.time_zone).empty();
  // A tag may be set to another zone than its header says, so a user who names both is believed.
  const bool overruled = zoned && !recipe.time.empty() && !movebank;
  RowTimes times{io::read_times(sheet, choice.columns, recipe.date_order,
                                {saved.date_order, unless_none(recipe.time_format),
                                 utc && !overruled ? "" : unless_none(recipe.time_zone),
                                 unless_none(recipe.time_unit)}),
                 choice.columns, choice.tentative};
  if (utc && times.calendar && times.clock.empty()) times.clock = "UTC";
  times.frames = times.unitless && named(&io::detail::TimeName::is_frame);
  if (zoned && !times.in_zone)
    notebook.fact(Note::Kind::columns, option::time_zone(recipe.time_zone),
                  " is not used, as the times are ",
                  times.calendar ? "in UTC already." : "no dates.");
  if (!recipe.date_order && times.order && times.order == saved.date_order) {
    notebook.fact(Note::Kind::recipe, "The dates are read with ",
                  option::date_order(io::date_order_names[static_cast<int>(*times.order)]),
                  ", as the model's were.");
  }
  return times;
}

/// From the columns that the recipe names, or else the best that look like the time and can be
/// read. The `taken` columns have other roles.
inline RowTimes find_times(const io::Sheet& sheet, const Recipe& recipe, const Recipe& saved,
                           const Indices& taken, Notebook& notebook) {
  if (!recipe.time.empty()) {
    const Indices columns = columns_named(sheet, recipe.time);
    return columns.empty() ? RowTimes{} : read_columns(sheet, {columns}, recipe, saved, notebook);
  }
  std::exception_ptr refusal;
  for (const auto& choice : io::detail::TimeFinder{sheet, taken}.find()) {
    try {
      return read_columns(sheet, choice, recipe, saved, notebook);
    } catch (const InputError&) {
      if (!refusal && !choice.tentative) refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
  const auto is_given = [](const std::string& text) { return !text.empty() && text != none; };
  if (std::ranges::any_of(Words{recipe.time_format, recipe.time_zone, recipe.time_unit},
                          is_given) &&
      saved.time.empty())
    throw io::OptionError(sheet.source(), " has no column that looks like the time; name it with ",
                          option::time);
  return {};
}

/// Whether each group's times rise from row to row.
inline bool rises(const Numbers& times, const RowList& groups) {
  Numbers last(std::ranges::max(groups) + 2, -infinity);
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (is_missing(times[row])) continue;
    if (times[row] <= std::exchange(last[groups[row] + 1], times[row])) return false;
  }
  return true;
}

/// In the hour that a zone repeats, gives each row the time that suits the order of its
/// individual's rows, or their schedule. Returns how many could be either, which are then missing.
inline Index settle_repeated_hour(Numbers& times,
                                  const std::vector<std::pair<Index, double>>& later,
                                  const RowList& ids) {
  std::map<std::int32_t, RowList> members;
  for (const auto& [row, time] : later) members[ids[row]];
  for (std::int32_t row = 0; row < std::ssize(ids); ++row) {
    if (const auto own = members.find(ids[row]); own != members.end() && !is_missing(times[row]))
      own->second.push_back(row);
  }
  const std::map<Index, double> other{later.begin(), later.end()};
  Index unsettled = 0;
  for (auto& [id, rows] : members) {
    if (times[rows.front()] > times[rows.back()]) std::ranges::reverse(rows);
    const auto twice = [&](Index row) { return other.contains(row); };
    for (auto first = std::ranges::find_if(rows, twice); first != rows.end();) {
      const auto end = std::find_if_not(first, rows.end(), twice);
      const double before = first == rows.begin() ? missing : times[*(first - 1)];
      const double after = end == rows.end() ? missing : times[*end];
      // The clock steps back where the repeat begins.
      auto second =
          std::adjacent_find(first, end, [&](auto a, auto b) { return times[b] <= times[a]; });
      const auto lopsided = [&](double shift) {
        return std::abs(times[*first] + times[*(end - 1)] + 2 * shift - before - after);
      };
      const double shift = other.at(*first) - times[*first];
      const bool in_order = !(before >= times[*first]) && !(after <= times[*(end - 1)] + shift);
      const bool settled =
          in_order && (second != end || std::min(lopsided(0), lopsided(shift)) < shift / 2);
      second = second != end ? second + 1 : (lopsided(0) < lopsided(shift) ? end : first);
      for (auto row = first; row != end; ++row)
        times[*row] = !settled ? missing : times[*row] + (row >= second ? shift : 0);
      unsettled += settled ? 0 : end - first;
      first = std::find_if(end, rows.end(), twice);
    }
  }
  return unsettled;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
