#pragma once

#include <pugmark/detail/report/draft.hpp>

#include <map>
#include <string>
#include <utility>

namespace pugmark::inline PUGMARK_ISA::report {

/// The numbers behind one figure or table of a report.
struct Tidy {
  Table table;
  std::string note;  ///< what was thinned or left out
};

/// By the names that docs/command.md lists. One that does not apply has its columns, but no rows.
using Tables = std::map<std::string, Tidy>;

namespace detail {

inline Tables finish(Drafts drafts) {
  Tables tables;
  for (auto& [name, draft] : drafts) {
    Tidy& tidy = tables[name];
    for (Column& column : draft.columns) tidy.table.set(std::move(column));
    tidy.note = std::move(draft.note);
  }
  return tables;
}

}  // namespace detail

/// Every table that a report can have, without rows.
inline Tables empty_tables() { return detail::finish(detail::empty_drafts()); }

}  // namespace pugmark::inline PUGMARK_ISA::report
