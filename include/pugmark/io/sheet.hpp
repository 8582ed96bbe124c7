#pragma once

#include <pugmark/io/records.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::io {

/// A table of text under a header, whose columns are converted as they are asked for.
class Sheet {
 public:
  static constexpr std::size_t max_line_bytes = 1'000'000;
  static constexpr Index max_columns = 10'000;

  /// From UTF-8 text. `source` names it in messages.
  Sheet(std::string text, std::string source)
      : source_(std::move(source)), records_(split(std::move(text), source_)) {
    if (records_.unclosed_quote() > 0) {
      throw InputError(source_, ", line ", records_.unclosed_quote(),
                       ": a quote is never closed; close or remove it");
    }
    if (records_.size() == 0) throw InputError(source_, " has no data: it is empty");
    const Index header = find_header();
    if (records_.width(header) > max_columns)
      throw InputError(source_, " has ", records_.width(header), " columns, and the limit is ",
                       max_columns, "; leave some out");
    for (Index k = 0; k < records_.width(header); ++k)
      names_.emplace_back(records_.cell(header, k));
    for (Index record = header + 1; record < records_.size(); ++record) {
      if (is_data(record)) rows_.push_back(static_cast<std::int32_t>(record));
    }
    if (ends_with_total()) rows_.pop_back();
    if (rows_.empty())
      throw InputError(source_, " has no data: there are no rows below its header");
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] Index rows() const { return std::ssize(rows_); }
  [[nodiscard]] std::string_view cell(Index row, Index column) const {
    return records_.cell(rows_[row], column);
  }
  [[nodiscard]] std::int32_t line(Index row) const { return records_.line(rows_[row]); }

  /// The column of exactly that name, or else the one that differs only in letter case or in a
  /// dBase type such as ",N,12,7".
  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const bool exact = std::ranges::count(names_, name) > 0;
    const auto matches = [&](const std::string& own) {
      if (exact) return own == name;
      return same_letters(own, name) ||
             same_letters(std::string_view{own}.substr(0, own.find(',')), name);
    };
    if (std::ranges::count_if(names_, matches) > 1) {
      throw InputError(source_, " has more than one column '", name, "'; rename all but one");
    }
    const auto found = std::ranges::find_if(names_, matches);
    return found == names_.end() ? std::nullopt : std::optional{found - names_.begin()};
  }

  [[nodiscard]] Index index(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    throw InputError(source_, " has no column '", name, "'; its columns are ", quoted_list(names_));
  }

  /// Keeps the rows for which `keep(row)` holds.
  template <class Predicate>
  void filter(Predicate keep) {
    RowList kept;
    for (Index row = 0; row < rows(); ++row) {
      if (keep(row)) kept.push_back(rows_[row]);
    }
    rows_ = std::move(kept);
  }

  /// A table without columns yet, whose messages name the lines of the source.
  [[nodiscard]] Table empty_table() const {
    RowList lines;
    for (Index row = 0; row < rows(); ++row) lines.push_back(line(row));
    Table table;
    table.name_rows("line", std::move(lines));
    return table;
  }

  [[nodiscard]] Labels labels(Index column) const {
    return Labels::encode(rows(), [&](Index row) {
      return is_blank(cell(row, column)) ? std::string_view{} : cell(row, column);
    });
  }

  [[nodiscard]] InputError error_at(Index row, Index column, std::string_view complaint) const {
    return InputError(source_, ", line ", line(row), ", column '", names_[column], "': '",
                      cell(row, column).substr(0, 80), "' ", complaint);
  }

 private:
  static Records split(std::string text, const std::string& source) {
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
    return {std::move(text), separator};
  }

  /// The first of the opening records with the most words. A title has fewer cells than the
  /// header, and data has fewer words.
  [[nodiscard]] Index find_header() const {
    Index header = 0;
    Index most = 0;
    for (Index record = 0; record < std::min<Index>(records_.size(), 100); ++record) {
      Index words = 0;
      for (Index k = 0; k < records_.width(record); ++k) {
        const std::string_view text = records_.cell(record, k);
        words += !spells_missing(text) && !number(text, '.') && !number(text, ',') ? 1 : 0;
      }
      if (words > most) header = record;
      most = std::max(most, words);
    }
    return header;
  }

  /// A spreadsheet's last row may sum the others.
  [[nodiscard]] bool ends_with_total() const {
    return rows() > 1 && cell(rows() - 1, 0) != cell(rows() - 2, 0) &&
           is_one_of<6>(cell(rows() - 1, 0),
                        {"total", "totals", "grand total", "sum", "mean", "average"});
  }

  /// False for the header again, as in files that were joined.
  [[nodiscard]] bool is_data(Index record) const {
    for (Index k = std::ssize(names_); k < records_.width(record); ++k) {
      if (records_.cell(record, k).empty()) continue;
      throw InputError(source_, ", line ", records_.line(record), " has ", records_.width(record),
                       " cells and the header ", names_.size(),
                       "; put quotes round a cell that holds the separator");
    }
    for (Index k = 0; k < std::ssize(names_); ++k) {
      if (records_.cell(record, k) != names_[k]) return true;
    }
    return false;
  }

  std::string source_;
  Records records_;
  std::vector<std::string> names_;
  RowList rows_;
};

}  // namespace pugmark::io
