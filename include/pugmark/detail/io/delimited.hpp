#pragma once

#include <pugmark/detail/io/records.hpp>

#include <algorithm>
#include <string>
#include <string_view>

// Finding the table in delimited text: its separator, its header, and the records that are data.

namespace pugmark::io::detail {

inline constexpr std::size_t max_line_bytes = 1'000'000;
inline constexpr Index max_columns = 10'000;

inline Records split(std::string text, const std::string& source) {
  // A longer line would cover the whole of one of these windows.
  constexpr std::size_t window = max_line_bytes / 2;
  for (std::size_t first = 0; first + window <= text.size(); first += window) {
    if (std::string_view{text}.substr(first, window).find_first_of("\r\n") !=
        std::string_view::npos)
      continue;
    throw InputError(source, ", line ", std::count(text.data(), &text[first], '\n') + 1,
                     " is longer than ", window / 1000, " kB; check that the file is a table");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  const char separator = Records::find_separator(text);
  Records records{std::move(text), separator};
  if (records.unclosed_quote() > 0) {
    throw InputError(source, ", line ", records.unclosed_quote(),
                     ": a quote is never closed; close or remove it");
  }
  if (records.size() == 0) throw InputError(source, " has no data: it is empty");
  return records;
}

/// The first of the opening records with the most words. A title has fewer cells than the header,
/// and data has fewer words.
inline Index find_header(const Records& records, const std::string& source) {
  Index header = 0;
  Index most = 0;
  for (Index record = 0; record < std::min<Index>(records.size(), 100); ++record) {
    Index words = 0;
    for (Index k = 0; k < records.width(record); ++k) {
      const std::string_view text = records.cell(record, k);
      words += !spells_missing(text) && !spells_number(text) ? 1 : 0;
    }
    if (words > most) header = record;
    most = std::max(most, words);
  }
  if (records.width(header) > max_columns)
    throw InputError(source, " has ", records.width(header), " columns, and the limit is ",
                     max_columns, "; leave some out");
  return header;
}

/// The records below the header, without repeats of it, as in files that were joined, and without
/// a last row of totals.
inline RowList data_records(const Records& records, Index header, const std::string& source) {
  const Index width = records.width(header);
  RowList rows;
  for (Index record = header + 1; record < records.size(); ++record) {
    for (Index k = width; k < records.width(record); ++k) {
      if (records.cell(record, k).empty()) continue;
      throw InputError(source, ", line ", records.line(record), " has ", records.width(record),
                       " cells and the header ", width,
                       "; put quotes round a cell that holds the separator");
    }
    Index same = 0;
    while (same < width && records.cell(record, same) == records.cell(header, same)) ++same;
    if (same < width) rows.push_back(static_cast<std::int32_t>(record));
  }
  if (rows.empty()) throw InputError(source, " has no data: there are no rows below its header");
  const std::string_view last = records.cell(rows.back(), 0);
  if (rows.size() > 1 && last != records.cell(rows[rows.size() - 2], 0) &&
      is_one_of<6>(last, {"total", "totals", "grand total", "sum", "mean", "average"}))
    rows.pop_back();
  return rows;
}

}  // namespace pugmark::io::detail
