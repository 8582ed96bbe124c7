#pragma once

#include <pugmark/detail/io/spellings.hpp>

#include <csv.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pugmark::io::detail {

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
    // libcsv drops the padding of cells, and must do so to see a quote behind it.
    if (!pads_quotes(text, separator))
      csv_set_space_func(parser.get(), [](unsigned char) { return 0; });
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

  /// Without its padding, or the apostrophe that keeps a spreadsheet from running it.
  [[nodiscard]] std::string_view cell(Index record, Index column) const {
    const std::string_view text = trimmed(verbatim(record, column));
    return text.starts_with('\'') && opens_formula(text.substr(1)) ? text.substr(1) : text;
  }

  /// All that stands between a cell's separators or quotes; empty beyond the record's last cell.
  [[nodiscard]] std::string_view verbatim(Index record, Index column) const {
    if (column >= width(record)) return {};
    const Index k = firsts_[record] + column;
    return std::string_view{text_}.substr(ends_[k], ends_[k + 1] - ends_[k]);
  }

 private:
  /// Whether padding stands between some quote and the edge of its cell.
  static bool pads_quotes(std::string_view text, char separator) {
    const auto is_edge = [&](std::size_t at) {  // npos is before the start or after the end
      return at == text.npos || text[at] == separator || text[at] == '\r' || text[at] == '\n';
    };
    const std::string_view padding = separator == '\t' ? " " : " \t";
    for (const char pad : padding) {
      for (std::size_t at = text.find(pad); at != text.npos; at = text.find(pad, at + 1)) {
        if (at > 0 && text[at - 1] == '"' && is_edge(text.find_first_not_of(padding, at)))
          return true;
        if (text.substr(at + 1).starts_with('"') && is_edge(text.find_last_not_of(padding, at)))
          return true;
      }
    }
    return false;
  }

  void add_cell(std::string_view cell) {
    std::ranges::copy(cell, &text_[ends_.back()]);
    ends_.push_back(ends_.back() + static_cast<std::uint32_t>(cell.size()));
  }

  void end_record(int terminator) {
    const Index first = firsts_.back();
    const bool ends_crlf = terminator == '\n' && after_return_ && std::ssize(ends_) == first + 1;
    after_return_ = terminator == '\r';
    const std::string_view content =
        std::string_view{text_}.substr(ends_[first], ends_.back() - ends_[first]);
    if (trimmed(content).empty()) {
      ends_.resize(first + 1);
    } else {
      firsts_.push_back(std::ssize(ends_) - 1);
      lines_.push_back(line_);
    }
    line_ += static_cast<std::int32_t>(std::ranges::count(content, '\n')) + (ends_crlf ? 0 : 1);
  }

  std::string text_;
  std::vector<std::uint32_t> ends_{0};  // of each cell in text_
  std::vector<Index> firsts_{0};        // each record's first cell
  RowList lines_;
  std::int32_t line_ = 1;
  std::int32_t unclosed_quote_ = 0;
  bool after_return_ = false;
};

}  // namespace pugmark::io::detail
