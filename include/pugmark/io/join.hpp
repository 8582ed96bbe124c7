#pragma once

#include <pugmark/detail/io/paths.hpp>
#include <pugmark/io/sheet.hpp>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace pugmark::io {

namespace detail {

/// Each file's name without its folder and extension, unless two would then be the same.
inline std::vector<std::string> file_labels(const std::vector<Sheet>& files) {
  std::vector<std::string> stems;
  std::vector<std::string> paths;
  for (const Sheet& file : files) {
    const std::filesystem::path path = paths.emplace_back(file.source());
    stems.push_back((is_gzip(path) ? path.stem() : path).stem().string());
  }
  return std::set(stems.begin(), stems.end()).size() == stems.size() ? stems : paths;
}

/// A file's column for each of `names`, or -1. Its other columns are added to the names.
inline std::vector<Index> match_columns(const Sheet& file, std::vector<std::string>& names) {
  std::vector<Index> columns(names.size(), -1);
  for (Index own = 0; const std::string& name : file.names()) {
    std::size_t k = 0;
    while (k < names.size() && (columns[k] >= 0 || !same_letters(names[k], name))) ++k;
    if (k == names.size()) names.push_back(name);
    columns.resize(names.size());
    columns[k] = own++;
  }
  return columns;
}

}  // namespace detail

/// The rows of several files, one after another, under all their columns and a last one, `file`.
inline Sheet join(const std::vector<Sheet>& files) {
  if (files.empty()) throw InputError("there is no data: name a file");
  if (files.size() == 1) return files.front();
  detail::Layout layout{
      .names = {}, .rows = {}, .empties = {}, .has_header = files[0].has_header()};
  std::vector<std::vector<Index>> columns;
  for (const Sheet& file : files) columns.push_back(detail::match_columns(file, layout.names));
  if (std::ssize(layout.names) > detail::max_columns)
    throw InputError("the files have more than ", detail::max_columns,
                     " columns between them; give them the same names");
  layout.lacking.resize(layout.names.size() + 1);
  const std::vector<std::string> labels = detail::file_labels(files);
  detail::Records records;
  std::string room;
  std::int32_t lines = 0;
  for (std::size_t k = 0; const Sheet& file : files) {
    columns[k].resize(layout.names.size(), -1);
    for (std::size_t column = 0; column < layout.names.size(); ++column) {
      if (columns[k][column] < 0) layout.lacking[column] = file.source();
    }
    for (Index row = 0; row < file.rows(); ++row) {
      for (const Index own : columns[k])
        records.add_cell(own < 0 ? ""
                                 : (file.is_typed(own) ? file.text(row, own, room)
                                                       : file.verbatim(row, own, room)));
      records.add_cell(labels[k]);
      layout.rows.push_back(static_cast<std::int32_t>(records.size()));
      records.end_record(lines + file.line(row));
    }
    layout.files.emplace_back(file.source(), lines);
    layout.notes.insert(layout.notes.end(), file.notes().begin(), file.notes().end());
    lines += file.line(file.rows() - 1);
    ++k;
  }
  records.finish();
  const auto is_file = [](const std::string& name) { return same_letters(name, "file"); };
  layout.names.emplace_back(std::ranges::any_of(layout.names, is_file) ? "source_file" : "file");
  return {std::move(records), std::move(layout),
          concatenate(files[0].source(), " and ", counted(std::ssize(files) - 1, "other file"))};
}

}  // namespace pugmark::io
