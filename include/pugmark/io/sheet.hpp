#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/io/layout.hpp>
#include <pugmark/detail/io/unicode.hpp>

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
  Sheet(std::string_view text, const std::string& source)
      : Sheet(detail::split(
                  [&] {
                    const std::string_view piece = text.substr(0, 1U << 18U);
                    text.remove_prefix(piece.size());
                    return piece;
                  },
                  source),
              source) {}

  Sheet(detail::Delimited text, std::string source) : source_(std::move(source)) {
    detail::Layout layout = detail::LayoutFinder{text, source_}.find();
    adopt(std::move(text.records), std::move(layout));
  }

  /// From columns in memory. Their labels are read as a file's cells are, so they may hold dates.
  Sheet(Table table, std::string source = "the table")
      : source_(std::move(source)), table_(std::make_shared<const Table>(std::move(table))) {
    if (table_->rows() == 0) throw InputError(source_, " has no data: it has no rows");
    detail::Layout layout{.names = {}, .rows = RowList(table_->rows()), .empties = {}};
    for (const Column& column : table_->columns()) layout.names.push_back(column.name);
    std::iota(layout.rows.begin(), layout.rows.end(), 0);
    adopt(std::move(layout));
  }

  /// From several files; see join().
  Sheet(detail::Records records, detail::Layout layout, std::string source)
      : source_(std::move(source)) {
    naming_.files = layout.files;
    adopt(std::move(records), std::move(layout));
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return layout_->names; }
  [[nodiscard]] Index rows() const { return std::ssize(*rows_); }
  [[nodiscard]] bool has_header() const { return layout_->has_header; }
  /// What was unusual about the header.
  [[nodiscard]] const std::vector<std::string>& notes() const { return layout_->notes; }

  /// The column that names each row's file, if there are several.
  [[nodiscard]] std::optional<Index> file_column() const {
    return naming_.files.empty() ? std::nullopt : std::optional{std::ssize(names()) - 1};
  }
  /// Refuses a column that one of several files lacks.
  void require_throughout(Index column) const {
    if (layout_->lacking.empty() || layout_->lacking[column].empty()) return;
    throw InputError(layout_->lacking[column], " has no column '", names()[column],
                     "', as the other files do; give it the same name in all");
  }

  /// The same sheet, in which the numbers of a column that a file lacks are missing.
  [[nodiscard]] Sheet with_unlike_files() const {
    Sheet same = *this;
    same.unlike_files_ = true;
    return same;
  }
  [[nodiscard]] bool has_unlike_files() const { return unlike_files_; }

  /// A cell of text without its padding. It is empty in a column that is typed as numbers.
  [[nodiscard]] std::string cell(Index row, Index column) const {
    std::string room;
    return std::string{cell(row, column, room)};
  }

  /// The same without a copy, for loops over rows. It is valid until `room` is used again.
  [[nodiscard]] std::string_view cell(Index row, Index column, std::string& room) const {
    const std::string_view text = records_ ? records_->cell((*rows_)[row], column, room)
                                           : trimmed(verbatim(row, column, room));
    return !missing_.empty() && is_declared_missing(text) ? "" : text;
  }

  /// The same as it was written.
  [[nodiscard]] std::string_view verbatim(Index row, Index column, std::string& room) const {
    if (records_) return records_->verbatim((*rows_)[row], column, room);
    const auto* labels = std::get_if<Labels>(&table_->columns()[column].values);
    return labels == nullptr ? std::string_view{} : (*labels)[(*rows_)[row]];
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
    const double number = std::get<Numbers>(table_->columns()[column].values)[(*rows_)[row]];
    return std::ranges::count(missing_numbers_, number) > 0 ? missing : number;
  }

  /// Any cell as text; a missing number is empty.
  [[nodiscard]] std::string text(Index row, Index column) const {
    if (!is_typed(column)) return cell(row, column);
    const double number = value(row, column);
    if (is_missing(number)) return {};
    return is_timestamps(column) ? timestamp_text(number) : pugmark::to_text(number);
  }

  [[nodiscard]] std::string_view text(Index row, Index column, std::string& room) const {
    if (is_typed(column)) return room = text(row, column);
    return cell(row, column, room);
  }

  /// The column of exactly that name, or else the one that differs only in letter case, in Unicode
  /// form or in a dBase type such as ",N,12,7". Without a header, a name is a number from 1.
  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const bool exact = std::ranges::count(names(), name) > 0;
    const std::string normal = detail::normal_form(std::string{name});
    const auto matches = [&](const std::string& own) {
      if (exact) return own == name;
      return same_letters(detail::normal_form(own), normal) ||
             same_letters(std::string_view{own}.substr(0, own.find(',')), name);
    };
    if (std::ranges::count_if(names(), matches) > 1) {
      throw InputError(source_, " has more than one column '", name, "'; rename all but one");
    }
    const auto found = std::ranges::find_if(names(), matches);
    if (found != names().end()) return found - names().begin();
    return has_header() ? std::nullopt : numbered(name);
  }

  /// The same, or else the column of that number.
  [[nodiscard]] Index index(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    if (const auto found = numbered(name)) return *found;
    throw InputError(source_, " has no column '", name, "'; its columns are ",
                     quoted_list(names()));
  }

  /// The given rows, in the given order. Messages still name them by their place in the source.
  [[nodiscard]] Sheet take(RowList rows) const {
    Sheet taken = *this;
    for (auto& row : rows) row = (*rows_)[row];
    taken.rows_ = std::make_shared<const RowList>(std::move(rows));
    return taken;
  }

  /// The same sheet, in which cells with these words or numbers are missing.
  [[nodiscard]] Sheet with_missing(const std::vector<std::string>& words) const {
    Sheet marked = *this;
    for (const std::string& word : words) {
      marked.missing_.emplace_back(trimmed(word));
      if (const auto number = plain_number(trimmed(word)))
        marked.missing_numbers_.push_back(*number);
    }
    return marked;
  }

  /// How many rows of separators alone the file has above a row.
  [[nodiscard]] Index empty_rows_above(Index row) const {
    return std::ranges::upper_bound(layout_->empties, (*rows_)[row]) - layout_->empties.begin();
  }

  /// A table without columns yet, whose messages name rows as this sheet's do.
  [[nodiscard]] Table empty_table() const {
    RowList numbers(rows());
    for (Index row = 0; row < rows(); ++row) numbers[row] = line(row);
    Table table;
    table.name_rows(naming_, std::move(numbers));
    return table;
  }

  /// In a file, NA and its like are missing. A table in memory has marked its own missing labels.
  /// Labels that differ only in Unicode form or in the kind of space are one.
  [[nodiscard]] Labels labels(Index column) const {
    std::string room;
    Labels all = Labels::encode(rows(), [&](Index row) { return text(row, column, room); });
    detail::rename_levels(all, [&](const std::string& label) {
      return records_ && detail::is_blank(label) ? "" : detail::normal_form(label);
    });
    return all;
  }

  /// A row's line in a file, or its number from 1.
  [[nodiscard]] std::int32_t line(Index row) const {
    return records_ ? records_->line((*rows_)[row]) : (*rows_)[row] + 1;
  }

  /// Such as "line 12" in a file, or "row 11" in memory.
  [[nodiscard]] std::string place(Index row) const { return naming_(line(row)); }

  /// The opening of a message about a cell: its place and its text.
  [[nodiscard]] std::string quote(Index row, Index column) const {
    return concatenate(source_, ", ", place(row), ", column '", names()[column], "': '",
                       text(row, column).substr(0, 80), "'");
  }

 private:
  void adopt(detail::Layout layout) {
    layout_ = std::make_shared<const detail::Layout>(std::move(layout));
    rows_ = {layout_, &layout_->rows};
  }
  void adopt(detail::Records records, detail::Layout layout) {
    records_ = std::make_shared<const detail::Records>(std::move(records));
    naming_.noun = "line";
    adopt(std::move(layout));
  }

  [[nodiscard]] std::optional<Index> numbered(std::string_view name) const {
    const double number = plain_number(name).value_or(0);
    if (number < 1 || number > static_cast<double>(names().size()) || number != std::floor(number))
      return std::nullopt;
    return static_cast<Index>(number) - 1;
  }

  [[nodiscard]] bool is_declared_missing(std::string_view text) const {
    if (std::ranges::count(missing_, text) > 0) return true;
    if (missing_numbers_.empty()) return false;
    const auto number = detail::number(text, text.find(',') == std::string::npos ? '.' : ',');
    return number && std::ranges::count(missing_numbers_, *number) > 0;
  }

  std::string source_;
  std::shared_ptr<const detail::Records> records_;  // either this
  std::shared_ptr<const Table> table_;              // or this
  std::shared_ptr<const detail::Layout> layout_;
  std::shared_ptr<const RowList> rows_;  // each row's record, or its row of the table
  pugmark::detail::RowNaming naming_;
  std::vector<std::string> missing_;
  Numbers missing_numbers_;
  bool unlike_files_ = false;
};

}  // namespace pugmark::io
