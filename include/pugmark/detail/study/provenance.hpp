#pragma once

#include <pugmark/detail/data/sentinels.hpp>
#include <pugmark/detail/study/rows.hpp>

#include <algorithm>
#include <string>
#include <vector>

// Making sure that a column which a model reads is the one that the user means.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// Says which of two columns of one name is read.
inline void tell_provenance(const Rows& rows, const std::string& name, const DataRecord& saved,
                            Notebook& notebook) {
  const bool own = std::ranges::count(rows.record.own, name) > 0;
  if (rows.is_derived(name) && saved.prepared && std::ranges::count(saved.own, name) > 0)
    throw InputError("the model was fitted to a file's own column '", name, "', which ",
                     rows.sheet.source(), " lacks; add it");
  // The tables that prepare() and dives() write have the derived columns as their own.
  if (!rows.namesake(name) || rows.sheet.find("inserted") || rows.sheet.find("max_depth")) return;
  notebook.fact(Note::Kind::covariates, "'", name,
                own ? "' is the file's own column, and not the one that could be derived."
                    : "' is derived here; rename the file's own column to use that.");
}

/// Gives labels the spelling that a model has for them, which may be in another Unicode form.
inline void spell_as(const Words& known, Labels& labels) {
  io::detail::rename_levels(labels, [&](const std::string& label) {
    const auto same = std::ranges::find(known, label, io::detail::normal_form);
    return same == known.end() ? label : *same;
  });
}

/// Refuses a value such as -9999 that lies far from all the others of its column.
inline void refuse_sentinel(const Rows& rows, const Column& column) {
  const auto* values = std::get_if<Numbers>(&column.values);
  if (values == nullptr || rows.is_derived(column.name) ||
      is_none(rows.record.recipe.missing_values))
    return;
  for (const double end : ends_of(*values)) {
    if (std::abs(end) < 999 || !pugmark::detail::is_nines(end)) continue;
    Numbers others = *values;
    std::ranges::replace(others, end, missing);
    const auto [least, most] = ends_of(others);
    if (!(std::max(least - end, end - most) > 3 * (most - least)) || most <= least) continue;
    const Index row = std::ranges::find(*values, end) - values->begin();
    throw io::OptionError(rows.sheet.quote(rows.source[row], rows.sheet.index(column.name)),
                          " looks like a mark for a missing value, as the others run from ", least,
                          " to ", most, "; give ", option::missing_values(to_text(end)),
                          ", or if it is real, ", option::missing_values(none));
  }
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
