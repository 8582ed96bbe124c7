#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/io/numbers.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace pugmark::io {

inline Sheet read_sheet(const std::filesystem::path& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file || std::filesystem::is_directory(path)) {
    throw InputError("cannot open '", path.string(), "'; check its name and permissions");
  }
  std::ostringstream text;
  text << file.rdbuf();
  return {text.view(), path.string()};
}

/// The named columns as numbers, divided into tracks by the keys. Each has the name as asked for.
inline Tracks to_tracks(const Sheet& sheet, const std::vector<std::string>& columns,
                        const TrackKeys& keys = {}) {
  Table table = sheet.empty_table();
  for (const std::string& key : {keys.id, keys.track}) {
    if (!key.empty()) table.set({key, sheet.labels(sheet.index(key))});
  }
  for (const std::string& name : columns) table.set({name, numbers(sheet, sheet.index(name))});
  return Tracks{std::move(table), keys};
}

inline Tracks read_tracks(const std::filesystem::path& path,
                          const std::vector<std::string>& columns, const TrackKeys& keys = {}) {
  return to_tracks(read_sheet(path), columns, keys);
}

}  // namespace pugmark::io
