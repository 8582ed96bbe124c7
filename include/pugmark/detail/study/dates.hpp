#pragma once

#include <pugmark/detail/study/keys.hpp>

#include <algorithm>
#include <string>

// The first and last dates that a recipe keeps.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// The time that `from` or `to` stands for. A date alone stands for its whole day.
inline double time_limit(const std::string& text, bool upper, bool calendar) {
  if (text.empty() || text == none) return upper ? infinity : -infinity;
  if (const auto count = io::plain_number(text); count && !calendar)
    return *count + (upper ? 1e-4 : 0);
  if (const auto bound = time_bound(text, upper)) return *bound;
  throw io::OptionError((upper ? option::to : option::from)(text),
                        ": write a date as 2005-03-20, or a time as '2005-03-20 14:00'");
}

/// Takes a model's first and last dates where the recipe has none. They bound the record that it
/// was fitted to, so they are set aside for one that lies wholly outside them.
inline void inherit_dates(const Keys& keys, Recipe& recipe, const Recipe& saved,
                          Notebook& notebook) {
  const std::string from = recipe.from.empty() && saved.from != none ? saved.from : "";
  const std::string to = recipe.to.empty() && saved.to != none ? saved.to : "";
  if ((from + to).empty() || !keys.table.has("time")) return;
  const double first = time_limit(from.empty() ? recipe.from : from, false, keys.calendar);
  const double end = time_limit(to.empty() ? recipe.to : to, true, keys.calendar);
  const auto both = [&](std::string_view lower, std::string_view upper) {
    if (from.empty()) return io::Message{option::to(upper)};
    if (to.empty()) return io::Message{option::from(lower)};
    return io::Message{option::from(lower), " ", option::to(upper)};
  };
  if (std::ranges::none_of(keys.table.numbers("time"),
                           [=](double time) { return time >= first && time < end; })) {
    notebook.fact(Note::Kind::recipe, "The model was fitted with ", both(from, to),
                  ", and is applied here to other dates.");
    return;
  }
  notebook.fact(Note::Kind::recipe, "The model was fitted with ", both(from, to),
                ", which holds here too; ", both(none, none), " drops that.");
  recipe.from += from;
  recipe.to += to;
}

/// Refuses to go on with a small part of the rows, where the others were lost and not left out.
inline void require_most_rows(const io::Sheet& sheet, const Keys& keys, const Account& account) {
  const bool ids = account.without_id > account.without_time;
  if (2 * (account.without_id + account.without_time) <= account.rows_read) return;
  throw io::OptionError(sheet.source(), ": ", ids ? account.without_id : account.without_time,
                        " of ", account.rows_read, " rows have nothing in ",
                        quoted_list(names_of(sheet, ids ? keys.id : keys.time)),
                        "; name another column with ", ids ? option::id : option::time,
                        ", or leave them out with ",
                        option::where(sheet.names()[(ids ? keys.id : keys.time).back()] + "!=NA"));
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
