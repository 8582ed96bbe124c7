#pragma once

#include <pugmark/io/sheet.hpp>
#include <pugmark/study/control.hpp>
#include <pugmark/study/recipe.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Columns as a recipe names them.

namespace pugmark::inline PUGMARK_ISA::study::detail {

using Words = std::vector<std::string>;
using Indices = std::vector<Index>;

inline bool is_none(const Words& words) { return words.size() == 1 && words[0] == none; }

inline Words names_of(const io::Sheet& sheet, const Indices& columns) {
  Words names;
  for (const Index column : columns) names.push_back(sheet.names()[column]);
  return names;
}

/// Such as A,B.
inline std::string list_of(const io::Sheet& sheet, const Indices& columns) {
  std::string list;
  for (const Index column : columns) list += (list.empty() ? "" : ",") + sheet.names()[column];
  return list;
}

/// The names in a list such as A,B, which may have commas of their own.
inline Words split_list(const io::Sheet& sheet, std::string_view rest) {
  Words names;
  while (!rest.empty()) {
    std::string_view name = rest;
    while (!sheet.find(io::trimmed(name)) && name.find(',') != std::string_view::npos)
      name = name.substr(0, name.rfind(','));
    names.emplace_back(io::trimmed(name));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return names;
}

inline bool has_columns(const io::Sheet& sheet, const std::string& list) {
  return !list.empty() &&
         std::ranges::all_of(split_list(sheet, list),
                             [&](const std::string& name) { return sheet.find(name).has_value(); });
}

/// None for `none`.
inline Indices columns_named(const io::Sheet& sheet, const Words& lists) {
  Indices columns;
  if (is_none(lists) && !sheet.find(none)) return columns;
  for (const std::string& list : lists) {
    for (const std::string& name : split_list(sheet, list)) columns.push_back(sheet.index(name));
  }
  return columns;
}

/// Two labels that differ only in letter case or a last full stop, and so may be one or two.
inline std::optional<Words> alike_labels(const Words& levels) {
  std::map<std::string, const std::string*> seen;
  for (const std::string& label : levels) {
    std::string bare = label.substr(0, label.find_last_not_of('.') + 1);
    std::ranges::transform(bare, bare.begin(), io::detail::lower_case);
    if (const auto [first, fresh] = seen.try_emplace(bare, &label); !fresh)
      return Words{*first->second, label};
  }
  return std::nullopt;
}

/// The labels of one column, or of several with _ between them.
inline Labels labels_of(const io::Sheet& sheet, const Indices& columns) {
  if (columns.empty()) return {{"1"}, RowList(sheet.rows())};
  Labels labels = sheet.labels(columns.front());
  for (const Index column : std::span{columns}.subspan(1)) {
    const Labels more = sheet.labels(column);
    labels = Labels::encode(sheet.rows(), [&](Index row) {
      return labels.codes[row] < 0 ? "" : concatenate(labels[row], "_", more[row]);
    });
  }
  return labels;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
