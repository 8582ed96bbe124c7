#pragma once

#include <pugmark/report/contents.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace pugmark::inline PUGMARK_ISA::report {

namespace detail {

inline io::Json cell_json(const Column& column, Index row) {
  if (!column.has_value(row)) return nullptr;
  if (const auto* labels = std::get_if<Labels>(&column.values)) return (*labels)[row];
  const double value = std::get<Numbers>(column.values)[row];
  if (column.timestamps) return timestamp_text(value);
  // Whole numbers are most of a page's, and are shorter without their ".0".
  if (value == std::floor(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  return value;
}

inline io::Json tidy_json(const Tidy& tidy) {
  Names columns;
  for (const Column& column : tidy.table.columns()) columns.push_back(column.name);
  io::Json rows = io::Json::array();
  for (Index row = 0; row < tidy.table.rows(); ++row) {
    io::Json& cells = rows.emplace_back();
    for (const Column& column : tidy.table.columns()) cells.push_back(cell_json(column, row));
  }
  return {{"columns", columns}, {"rows", std::move(rows)}, {"note", tidy.note}};
}

}  // namespace detail

/// The JSON from which page/figures.js makes the figures' specifications.
inline std::string page_data(const Contents& contents, const io::Spelling& spelling) {
  const auto texts = [&](const study::Notes& notes) {
    Names lines;
    for (const study::Note& note : notes) lines.push_back(note.message.text(spelling));
    return lines;
  };
  io::Json json = contents.description;
  json["data"] = texts(contents.facts);
  json["attention"] = texts(contents.attention);
  for (const auto& [name, tidy] : contents.tables) json["tables"][name] = detail::tidy_json(tidy);
  return json.dump(-1, ' ', false, io::Json::error_handler_t::replace);
}

/// One page that works offline. `shell` is the HTML that page/assets.cmake builds, with the scripts
/// that draw the figures; `spelling` writes the options that its notes mention.
inline std::string page(const Contents& contents, std::string_view shell,
                        const io::Spelling& spelling = io::plain_spelling) {
  constexpr std::string_view mark = "/*REPORT*/";
  const std::size_t place = shell.find(mark);
  if (place == std::string_view::npos)
    throw InputError("the page's shell has no ", mark,
                     "; give the one that page/assets.cmake builds");
  std::string text{shell.substr(0, place)};
  // A "<" appears only inside JSON strings, where its escape cannot end the script that holds them.
  for (const char c : page_data(contents, spelling)) {
    if (c == '<') text += "\\u003c";
    if (c != '<') text += c;
  }
  return text.append(shell.substr(place + mark.size()));
}

}  // namespace pugmark::inline PUGMARK_ISA::report
