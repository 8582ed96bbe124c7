#pragma once

#include <pugmark/io/cells.hpp>

#include <csv.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::io {

/// Delimited text, split by libcsv into records of cells. Blank records are left out.
class Records {
 public:
  /// The cells overwrite the text as it is read, since they never need more room than it gave.
  Records(std::string source, char separator) : text_(std::move(source)) {
    const std::string_view text = text_;
    csv_parser storage{};
    csv_init(&storage, CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> parser{&storage, csv_free};
    csv_set_delim(parser.get(), separator);
    if (text.size() > std::numeric_limits<std::uint32_t>::max())
      throw InputError("the text is longer than 4 GB; split it");

    ends_.reserve(text.size() / 8);
    const auto on_cell = [](void* data, std::size_t size, void* self) {
      static_cast<Records*>(self)->add_cell({static_cast<const char*>(data), size});
    };
    const auto on_record = [](int end, void* self) {
      static_cast<Records*>(self)->end_record(end);
    };
    if (csv_parse(parser.get(), text.data(), text.size(), on_cell, on_record, this) !=
        text.size()) {
      throw InputError("line ", line_, ": ", csv_strerror(csv_error(parser.get())));
    }
    // Strictness at the end alone finds a quote that is never closed, and would swallow the rest.
    csv_set_opts(parser.get(), CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(parser.get(), on_cell, on_record, this) != 0) unclosed_quote_ = line_;
  }

  /// Of comma, semicolon and tab, the one that splits the most of the first records alike. A comma
  /// loses ties, as it may be a decimal mark.
  static char find_separator(std::string_view text) {
    char best = ',';
    Index most = 0;
    for (const char separator : {'\t', ';', ','}) {
      const Records sample{std::string{text.substr(0, 1U << 16U)}, separator};
      std::map<Index, Index> widths;
      for (Index record = 0; record < std::min<Index>(sample.size(), 200); ++record) {
        if (sample.width(record) > 1 && ++widths[sample.width(record)] > most) {
          most = widths[sample.width(record)];
          best = separator;
        }
      }
    }
    return best;
  }

  [[nodiscard]] Index size() const { return std::ssize(lines_); }

  [[nodiscard]] Index width(Index record) const { return firsts_[record + 1] - firsts_[record]; }
  [[nodiscard]] std::int32_t line(Index record) const { return lines_[record]; }
  /// The line of a quote that the text never closes, or 0.
  [[nodiscard]] std::int32_t unclosed_quote() const { return unclosed_quote_; }

  /// Empty beyond the record's last cell.
  [[nodiscard]] std::string_view cell(Index record, Index column) const {
    if (column >= width(record)) return {};
    const Index k = firsts_[record] + column;
    return std::string_view{text_}.substr(ends_[k], ends_[k + 1] - ends_[k]);
  }

 private:
  void add_cell(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.starts_with('\'') && opens_formula(cell.substr(1))) cell.remove_prefix(1);
    std::ranges::copy(cell, &text_[ends_.back()]);
    ends_.push_back(ends_.back() + static_cast<std::uint32_t>(cell.size()));
  }

  void end_record(int terminator) {
    const Index first = firsts_.back();
    const bool second_half = terminator == '\n' && after_return_ && std::ssize(ends_) == first + 1;
    after_return_ = terminator == '\r';
    const std::string_view content =
        std::string_view{text_}.substr(ends_[first], ends_.back() - ends_[first]);
    if (content.empty()) {
      ends_.resize(first + 1);
    } else {
      firsts_.push_back(std::ssize(ends_) - 1);
      lines_.push_back(line_);
    }
    line_ += static_cast<std::int32_t>(std::ranges::count(content, '\n')) + (second_half ? 0 : 1);
  }

  std::string text_;
  std::vector<std::uint32_t> ends_{0};  // of each cell in text_
  std::vector<Index> firsts_{0};        // each record's first cell
  RowList lines_;
  std::int32_t line_ = 1;
  std::int32_t unclosed_quote_ = 0;
  bool after_return_ = false;
};

}  // namespace pugmark::io
