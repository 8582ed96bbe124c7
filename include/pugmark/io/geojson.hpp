#pragma once

#include <pugmark/detail/io/written_cells.hpp>
#include <pugmark/io/output.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace pugmark::io {

namespace detail {

/// A column's numbers, unless it has text, or codes such as 0471 that a number would spoil.
inline Numbers numbers_if_any(const Sheet& sheet, Index column) try {
  if (!holds_numbers(sheet, column) || sheet.is_timestamps(column)) return {};
  for (Index row = 0; row < sheet.rows(); ++row) {
    const std::string cell = sheet.cell(row, column);
    const bool padded = cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
    const bool whole = cell.find_first_of(".,-") == cell.npos;
    if (padded || (whole && !spells_missing(cell) &&
                   (cell.size() > 15 || !std::ranges::all_of(cell, is_digit))))
      return {};
  }
  return numbers(sheet, column);
} catch (const InputError&) {
  return {};
}

inline void append_json(std::string& text, double number) {
  if (std::isfinite(number)) {
    append_text(text, number);
  } else {
    text += "null";
  }
}

inline void append_json(std::string& text, std::string_view label) {
  text += label.empty() ? "null"
                        : nlohmann::json(label).dump(-1, ' ', false,
                                                     nlohmann::json::error_handler_t::replace);
}

/// GIS formats tell no letter case apart, and keep some names for themselves.
inline std::vector<std::string> field_names(const Sheet& sheet, const Table& table) {
  std::vector<std::string> taken{"fid", "geom"};
  for (const Column& column : table.columns()) taken.push_back(column.name);
  std::vector<std::string> names;
  for (std::string name : sheet.names()) {
    if (name.empty()) name = concatenate("column_", names.size() + 1);
    while (std::ranges::any_of(taken,
                               [&](const std::string& other) { return same_letters(name, other); }))
      name += "_original";
    names.push_back(taken.emplace_back(name));
  }
  for (const Column& column : table.columns()) names.push_back(column.name);
  return names;
}

}  // namespace detail

/// A point for each row, with the sheet's cells and then the table's columns as its properties. A
/// row whose x is missing has no geometry.
inline void write_geojson(const std::filesystem::path& path, const Numbers& x, const Numbers& y,
                          const Sheet& sheet, const Table& table) {
  using detail::append_json;
  const Index own = std::ssize(sheet.names());
  std::vector<Numbers> numeric;
  for (Index column = 0; column < own; ++column)
    numeric.push_back(detail::numbers_if_any(sheet, column));
  std::vector<std::string> keys;
  for (const std::string& name : detail::field_names(sheet, table))
    append_json(keys.emplace_back(keys.empty() ? "" : ","), name);
  OutputFile file{path};
  file.write(R"({"type":"FeatureCollection","features":[)");
  std::string line;
  for (Index row = 0; row < sheet.rows(); ++row) {
    line = concatenate(
        row == 0 ? "\n" : ",\n", R"({"type":"Feature","geometry":)",
        is_missing(x[row] + y[row])
            ? "null"
            : concatenate(R"({"type":"Point","coordinates":[)", x[row], ",", y[row], "]}"),
        R"(,"properties":{)");
    for (Index k = 0; k < std::ssize(keys); ++k) {
      line.append(keys[k]) += ':';
      if (k >= own) {
        std::visit([&](const auto& values) { append_json(line, values[row]); },
                   table.columns()[k - own].values);
      } else if (!numeric[k].empty()) {
        append_json(line, numeric[k][row]);
      } else {
        const std::string cell = sheet.text(row, k);
        append_json(line, detail::is_blank(cell) ? "" : std::string_view{cell});
      }
    }
    file.write(line += "}}");
  }
  file.write("\n]}\n");
  file.commit();
}

}  // namespace pugmark::io
