#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/io/numbers.hpp>
#include <pugmark/io/output.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

// Writing tables that R, pandas and spreadsheets read as they are: commas, decimal points and NA.

namespace pugmark::io {

/// Text that a spreadsheet would run as a formula gets an apostrophe, which reading takes off.
inline void append_cell(std::string& line, std::string_view text) {
  const bool guarded = opens_formula(text) && !plain_number(text);
  const bool quoted = std::ranges::any_of(text, [](char c) {
    return c <= ';' &&
           (c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '#' || c == '\t');
  });
  if (quoted) line += '"';
  if (guarded) line += '\'';
  for (std::size_t end = 0; quoted && (end = text.find('"')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    line.append(text.substr(0, end)).append("\"\"");
  }
  line += text;
  if (quoted) line += '"';
}

/// Columns that are written as they are asked for. What they refer to must outlive the writer.
class CsvWriter {
 public:
  using Cells = std::function<void(std::string& line, Index row)>;

  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::count(names_, name) > 0;
  }

  /// Frees a name, if a column has it, and says whether one had.
  bool rename_taken(const std::string& name) {
    const bool taken = has(name);
    if (taken) *std::ranges::find(names_, name) = free_name(name + "_original");
    return taken;
  }

  /// A name that is taken gets a suffix.
  void add(const std::string& name, Cells cells) {
    names_.push_back(free_name(name.empty() ? concatenate("column_", names_.size() + 1) : name));
    columns_.push_back(std::move(cells));
  }

  /// From `value(row)`.
  template <class Value>
  void add_numbers(const std::string& name, Value value) {
    add(name, [value](std::string& line, Index row) { append_text(line, value(row)); });
  }

  void add(const Column& column, bool timestamps = false) {
    if (const auto* labels = std::get_if<Labels>(&column.values)) {
      add(column.name, [labels](std::string& line, Index row) {
        append_cell(line, (*labels)[row].empty() ? "NA" : (*labels)[row]);
      });
    } else if (const auto* values = &std::get<Numbers>(column.values); timestamps) {
      add(column.name,
          [values](std::string& line, Index row) { line += timestamp_text((*values)[row]); });
    } else {
      add_numbers(column.name, [values](Index row) { return (*values)[row]; });
    }
  }

  /// A column of a sheet, with its numbers and missing values respelled. `source(row)` gives the
  /// sheet's row, or -1 for none.
  template <class Source>
  void add(const Sheet& sheet, Index column, Source source) {
    const auto values = std::make_shared<const Numbers>(respelled(sheet, column));
    add(sheet.names()[column], [&sheet, column, source, values](std::string& line, Index row) {
      const Index own = source(row);
      if (own >= 0 && !values->empty()) {
        append_text(line, (*values)[own]);
      } else {
        append_cell(line,
                    own < 0 || is_blank(sheet.cell(own, column)) ? "NA" : sheet.cell(own, column));
      }
    });
  }

  void write(const std::filesystem::path& path, Index rows) const {
    constexpr Index batch = 4096;
    require_format(path, Content::table);
    const char separator = is_tab_separated(path) ? '\t' : ',';
    OutputFile file{path};
    std::vector<std::string> texts(2 * pugmark::detail::thread_count(0));
    append_line(texts[0], separator,
                [&](std::string& line, std::size_t k) { append_cell(line, names_[k]); });
    file.write(texts[0]);
    for (Index first = 0; first < rows; first += batch * std::ssize(texts)) {
      const Index parts = std::min(std::ssize(texts), (rows - first + batch - 1) / batch);
      pugmark::detail::parallel_for(parts, 0, [&](Index part, int /*worker*/) {
        std::string text = std::move(texts[part]);  // apart from its neighbour's cache line
        text.clear();
        for (Index row = first + part * batch; row < std::min(rows, first + (part + 1) * batch);
             ++row) {
          append_line(text, separator,
                      [&](std::string& line, std::size_t k) { columns_[k](line, row); });
        }
        texts[part] = std::move(text);
      });
      for (Index part = 0; part < parts; ++part) file.write(texts[part]);
    }
    file.commit();
  }

 private:
  [[nodiscard]] std::string free_name(const std::string& stem) const {
    std::string name = stem;
    for (int copy = 2; has(name); ++copy) name = concatenate(stem, "_", copy);
    return name;
  }

  template <class Cell>
  void append_line(std::string& text, char separator, Cell cell) const {
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      cell(text, k);
      text += k + 1 < columns_.size() ? separator : '\n';
    }
  }

  /// A column's numbers, if it has numbers that R would not read as they stand; else nothing.
  static Numbers respelled(const Sheet& sheet, Index column) {
    const auto has_digit = [](std::string_view cell) {
      return std::ranges::any_of(cell, is_digit);
    };
    if (!mostly_numbers(sheet, column) || !mostly(sheet, column, has_digit)) return {};
    const auto odd = [&](Index row) {
      const std::string_view cell = sheet.cell(row, column);
      const auto usual = [](char c) { return is_digit(c) || c == '.' || c == '-'; };
      return !is_blank(cell) && (!is_digit(cell.back()) || !std::ranges::all_of(cell, usual));
    };
    Index row = 0;
    while (row < sheet.rows() && !odd(row)) ++row;
    try {
      return row < sheet.rows() ? numbers(sheet, column) : Numbers{};
    } catch (const InputError&) {
      return {};  // a column that nothing uses passes through as text
    }
  }

  std::vector<std::string> names_;
  std::vector<Cells> columns_;
};

}  // namespace pugmark::io
