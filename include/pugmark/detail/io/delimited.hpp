#pragma once

#include <pugmark/detail/io/records.hpp>

#include <csv.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

// Splitting delimited text into records, with libcsv.

namespace pugmark::io::detail {

inline constexpr std::size_t max_line_bytes = 500'000;
inline constexpr Index max_columns = 10'000;

/// Gives the next piece of some UTF-8 text, and nothing at its end.
using TextSource = std::function<std::string_view()>;

struct Delimited {
  /// A record of separators alone, which is not among the others.
  struct Empty {
    std::int32_t before;  ///< the record that follows it
    std::int32_t width;
  };

  Records records;
  std::vector<Empty> empties;
  bool opens_with_quote = false;
};

/// Calls `on_cell(text)` and `on_record(terminator)` of its owner. Neither may throw, as libcsv is
/// C.
template <class Owner>
class CsvParser {
 public:
  CsvParser(Owner& owner, char separator) : owner_(&owner), separator_(separator) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  void parse(std::string_view text) {
    // libcsv must drop the padding of cells to see a quote behind it.
    if (pads_quotes(text)) csv_set_space_func(&parser_, nullptr);
    if (csv_parse(&parser_, text.data(), text.size(), cell, record, owner_) != text.size())
      throw std::bad_alloc{};
  }

  /// False if a quote is never closed.
  bool finish() {
    csv_set_opts(&parser_, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    return csv_fini(&parser_, cell, record, owner_) == 0;
  }

 private:
  static void cell(void* data, std::size_t size, void* owner) {
    static_cast<Owner*>(owner)->on_cell({static_cast<const char*>(data), size});
  }
  static void record(int terminator, void* owner) {
    static_cast<Owner*>(owner)->on_record(terminator);
  }

  /// Whether padding stands between some quote and the edge of its cell.
  [[nodiscard]] bool pads_quotes(std::string_view text) const {
    const auto is_edge = [&](std::size_t at) {
      return at != text.npos && (text[at] == separator_ || text[at] == '\r' || text[at] == '\n');
    };
    const std::string_view padding = separator_ == '\t' ? " " : (separator_ == ' ' ? "" : " \t");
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

  csv_parser parser_{};
  Owner* owner_;
  char separator_;
};

/// The widths of the first records, were this the separator.
inline std::vector<Index> widths_under(char separator, std::string_view text) {
  struct Counter {
    std::vector<Index> widths{0};
    void on_cell(std::string_view /*cell*/) { ++widths.back(); }
    void on_record(int /*terminator*/) {
      if (widths.back() > 0) widths.push_back(0);
    }
  } counter;
  CsvParser parser{counter, separator};
  parser.parse(text.substr(0, 1U << 16U));
  parser.finish();
  counter.widths.resize(std::min<std::size_t>(counter.widths.size() - 1, 200));
  return counter.widths;
}

/// The separator that splits the most of the first records alike. A comma loses ties, as it may be
/// a decimal mark. Spaces count only if nothing else does, and they split the first record too.
inline char find_separator(std::string_view text) {
  char best = ',';
  Index most = 0;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    const std::vector<Index> widths = widths_under(separator, text);
    if (separator == ' ' &&
        (most > 0 || widths.size() < 2 || widths[0] < 2 || widths[1] < widths[0]))
      break;
    std::map<Index, Index> counts;
    for (const Index width : widths) {
      if (width > 1 && ++counts[width] > most) {
        most = counts[width];
        best = separator;
      }
    }
  }
  return best;
}

/// Collects the records of a text, and refuses one that is no table.
class Splitter {
 public:
  Splitter(const TextSource& next, const std::string& source) {
    std::string_view piece = next();
    if (piece.starts_with("\ufeff")) piece.remove_prefix(3);
    result.opens_with_quote = piece.starts_with('"');
    separator_ = find_separator(piece);
    CsvParser parser{*this, separator_};
    for (std::size_t unbroken = 0; !piece.empty() && fault_.empty(); piece = next()) {
      if (unbroken + std::min(piece.find_first_of("\r\n"), piece.size()) > max_line_bytes)
        throw InputError(source, ", line ", line_, " is longer than ", max_line_bytes / 1000,
                         " kB; check that the file is a table");
      const std::size_t last = piece.find_last_of("\r\n");
      unbroken = last == piece.npos ? unbroken + piece.size() : piece.size() - last;
      parser.parse(piece);
    }
    if (fault_.empty() && !parser.finish())
      fault_ = concatenate(line_, ": a quote is never closed; close or remove it");
    if (!fault_.empty()) throw InputError(source, ", line ", fault_);
    result.records.finish();
    if (result.records.size() == 0) throw InputError(source, " has no data: it is empty");
  }

  void on_cell(std::string_view cell) { result.records.add_cell(cell); }

  void on_record(int terminator) {
    Records& records = result.records;
    const Index width = records.open_width();
    const bool ends_crlf = terminator == '\n' && after_return_ && width == 0;
    after_return_ = terminator == '\r';
    const std::string_view text = records.open_text();
    const bool broken = text.find('\n') != text.npos || text.find('\r') != text.npos;
    const auto breaks = broken ? std::ranges::count(text, '\n') : 0;
    if (fault_.empty() && width > max_columns)
      fault_ = concatenate(line_, " has ", width, " columns, and the limit is ", max_columns,
                           "; leave some out");
    if (fault_.empty() && (broken || text.find('"') != text.npos) && swallows_cells())
      fault_ = concatenate(line_,
                           ": a stray quote swallows the cells after it; remove it, or put quotes "
                           "round the whole cell and double those inside");
    if (!fault_.empty() || trimmed(text).empty()) {
      if (width > 0)
        result.empties.push_back(
            {static_cast<std::int32_t>(records.size()), static_cast<std::int32_t>(width)});
      records.drop_record();
    } else {
      records.end_record(line_);
    }
    line_ += static_cast<std::int32_t>(breaks) + (ends_crlf ? 0 : 1);
  }

  Delimited result;

 private:
  /// Whether a quoted cell holds what the records before it have as cells of their own.
  [[nodiscard]] bool swallows_cells() const {
    const Records& records = result.records;
    const Index usual = records.size() == 0 ? 0 : records.width(records.size() - 1);
    for (Index column = 0; usual > 1 && column < records.open_width(); ++column) {
      const std::string_view cell = records.open_cell(column);
      const Index held = std::ranges::count(cell, separator_);
      const std::size_t end = cell.find_first_of("\r\n");
      if (held == 0 || (end == cell.npos && cell.find('"') == cell.npos)) continue;
      if (end == cell.npos) {
        if (records.open_width() < usual && records.open_width() + held >= usual) return true;
        continue;
      }
      // Its first line would complete this record, and the rest begin another.
      const Index completing = std::ranges::count(cell.substr(0, end), separator_);
      if (column + completing + 1 == usual && held >= std::max<Index>(usual - 1, 2)) return true;
      if (records.open_width() < usual && column + completing + 1 >= usual) return true;
    }
    return false;
  }

  char separator_ = ',';
  std::int32_t line_ = 1;
  bool after_return_ = false;
  std::string fault_;  // from its line's number on
};

inline Delimited split(const TextSource& next, const std::string& source) {
  return Splitter{next, source}.result;
}

}  // namespace pugmark::io::detail
