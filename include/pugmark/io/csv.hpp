#pragma once

#include <pugmark/data/clock.hpp>
#include <pugmark/detail/io/written_cells.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/io/output.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

// Writing tables that R, pandas and spreadsheets read as they are: commas, decimal points and NA.

namespace pugmark::io {

/// Collects columns, and writes them as one table. It copies no cells, so the columns and sheets
/// must outlive it.
class CsvWriter {
 public:
  CsvWriter() = default;
  explicit CsvWriter(const Table& table) {
    for (const Column& column : table.columns()) add(column);
  }

  /// Renames the column of this name to NAME_original, and says whether there was one.
  bool rename_taken(const std::string& name) {
    const bool taken = has(name);
    if (taken) *std::ranges::find(names_, name) = free_name(name + "_original");
    return taken;
  }

  /// A name that is taken gets a suffix, here and below.
  void add(const Column& column) {
    if (const auto* labels = std::get_if<Labels>(&column.values)) {
      add(column.name, [labels](std::string& line, Index row) {
        detail::append_cell(line,
                            labels->codes[row] == Labels::missing_code ? "NA" : (*labels)[row]);
      });
    } else if (const auto* values = &std::get<Numbers>(column.values); column.timestamps) {
      add(column.name,
          [values](std::string& line, Index row) { line += timestamp_text((*values)[row]); });
    } else {
      add(column.name,
          [values](std::string& line, Index row) { append_text(line, (*values)[row]); });
    }
  }

  /// A column of a sheet, with each cell as it was written.
  void add_verbatim(const Sheet& sheet, Index column) {
    add(sheet.names()[column], [&sheet, column](std::string& line, Index row) {
      if (sheet.is_typed(column)) line += sheet.text(row, column);
      detail::append_cell(line, sheet.verbatim(row, column, room()));
    });
  }

  /// A column of a sheet, with its numbers and missing values respelled. `source(row)` gives the
  /// sheet's row, or -1 for none.
  template <class Source>
  void add(const std::string& name, const Sheet& sheet, Index column, Source source) {
    const auto values = std::make_shared<const Numbers>(detail::respelled(sheet, column));
    add(name, [&sheet, column, source, values](std::string& line, Index row) {
      const Index own = source(row);
      if (own >= 0 && !values->empty()) {
        append_text(line, (*values)[own]);
      } else if (own >= 0 && sheet.is_timestamps(column)) {
        line += timestamp_text(sheet.value(own, column));
      } else {
        const std::string_view cell = own < 0 ? "" : sheet.cell(own, column, room());
        detail::append_cell(line, detail::is_blank(cell) ? "NA" : cell);
      }
    });
  }

  void write(const std::filesystem::path& path, Index rows) const {
    constexpr Index batch = 4096;
    require_format(path, Content::table);
    const char separator = detail::is_tab_separated(path) ? '\t' : ',';
    OutputFile file{path};
    std::vector<std::string> texts(2 * pugmark::detail::thread_count(0));
    append_line(texts[0], separator,
                [&](std::string& line, std::size_t k) { detail::append_cell(line, names_[k]); });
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
  using Cells = std::function<void(std::string& line, Index row)>;

  static std::string& room() {
    static thread_local std::string text;
    return text;
  }

  void add(const std::string& name, Cells cells) {
    names_.push_back(free_name(name.empty() ? concatenate("column_", names_.size() + 1) : name));
    columns_.push_back(std::move(cells));
  }

  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::count(names_, name) > 0;
  }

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

  std::vector<std::string> names_;
  std::vector<Cells> columns_;
};

}  // namespace pugmark::io
