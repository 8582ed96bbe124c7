#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/io/delimited.hpp>

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::io {

/// A user's table before it is interpreted: the text of a file, or typed columns in memory. Columns
/// are converted as they are asked for. Copies share their cells.
class Sheet {
 public:
  /// From delimited UTF-8 text. `source` names it in messages.
  Sheet(std::string text, std::string source)
      : source_(std::move(source)),
        records_(std::make_shared<const detail::Records>(detail::split(std::move(text), source_))) {
    const Index header = detail::find_header(*records_, source_);
    for (Index k = 0; k < records_->width(header); ++k)
      names_.emplace_back(records_->cell(header, k));
    rows_ = detail::data_records(*records_, header, source_);
  }

  /// From columns in memory. Their labels are read as a file's cells are, so they may hold dates.
  Sheet(Table table, std::string source = "the table")
      : source_(std::move(source)),
        table_(std::make_shared<const Table>(std::move(table))),
        rows_(table_->rows()) {
    if (rows_.empty()) throw InputError(source_, " has no data: it has no rows");
    for (const Column& column : table_->columns()) names_.push_back(column.name);
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] Index rows() const { return std::ssize(rows_); }

  /// A cell of text without its padding. It is empty in a column that is typed as numbers.
  [[nodiscard]] std::string_view cell(Index row, Index column) const {
    return records_ ? records_->cell(rows_[row], column) : trimmed(verbatim(row, column));
  }

  /// The same as it was written.
  [[nodiscard]] std::string_view verbatim(Index row, Index column) const {
    if (records_) return records_->verbatim(rows_[row], column);
    const auto* labels = std::get_if<Labels>(&table_->columns()[column].values);
    return labels == nullptr ? std::string_view{} : (*labels)[rows_[row]];
  }

  /// Whether a column came as numbers or timestamps, and not as text.
  [[nodiscard]] bool is_typed(Index column) const {
    return table_ && std::holds_alternative<Numbers>(table_->columns()[column].values);
  }
  [[nodiscard]] bool is_timestamps(Index column) const {
    return table_ && table_->columns()[column].timestamps;
  }
  /// A cell of such a column.
  [[nodiscard]] double value(Index row, Index column) const {
    return std::get<Numbers>(table_->columns()[column].values)[rows_[row]];
  }

  /// Any cell as text; a missing number is empty.
  [[nodiscard]] std::string text(Index row, Index column) const {
    if (!is_typed(column)) return std::string{cell(row, column)};
    const double number = value(row, column);
    if (is_missing(number)) return {};
    return is_timestamps(column) ? timestamp_text(number) : pugmark::to_text(number);
  }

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

  /// The given rows, in the given order. Messages still name them by their place in the source.
  [[nodiscard]] Sheet take(RowList rows) const {
    Sheet taken = *this;
    for (auto& row : rows) row = rows_[row];
    taken.rows_ = std::move(rows);
    return taken;
  }

  /// A table without columns yet, whose messages name rows as this sheet's do.
  [[nodiscard]] Table empty_table() const {
    RowList numbers;
    for (Index row = 0; row < rows(); ++row) numbers.push_back(row_number(row));
    Table table;
    table.name_rows(row_noun(), std::move(numbers));
    return table;
  }

  /// In a file, NA and its like are missing. A table in memory has marked its own missing labels.
  [[nodiscard]] Labels labels(Index column) const {
    if (is_typed(column))
      return Labels::encode(rows(), [&](Index row) { return text(row, column); });
    return Labels::encode(rows(), [&](Index row) {
      const std::string_view label = cell(row, column);
      return records_ && detail::is_blank(label) ? std::string_view{} : label;
    });
  }

  /// Such as "line 12" in a file, or "row 11" in memory.
  [[nodiscard]] std::string place(Index row) const {
    return concatenate(row_noun(), " ", row_number(row));
  }

  /// The opening of a message about a cell: its place and its text.
  [[nodiscard]] std::string quote(Index row, Index column) const {
    return concatenate(source_, ", ", place(row), ", column '", names_[column], "': '",
                       text(row, column).substr(0, 80), "'");
  }

 private:
  [[nodiscard]] const char* row_noun() const { return records_ ? "line" : "row"; }
  [[nodiscard]] std::int32_t row_number(Index row) const {
    return records_ ? records_->line(rows_[row]) : rows_[row] + 1;
  }

  std::string source_;
  std::shared_ptr<const detail::Records> records_;  // either this
  std::shared_ptr<const Table> table_;              // or this
  std::vector<std::string> names_;
  RowList rows_;  // each row's record, or its row of the table
};

}  // namespace pugmark::io
