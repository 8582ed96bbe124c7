#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/detail/io/encoding.hpp>
#include <pugmark/io/join.hpp>
#include <pugmark/io/text.hpp>
#include <pugmark/io/timestamps.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pugmark::io {

/// From a file of delimited text, gzipped or not, or from standard input for "-". `encoding` is any
/// that iconv knows.
inline Sheet read_sheet(const std::filesystem::path& path, const std::string& encoding = "UTF-8") {
  const std::string source = path == "-" ? "standard input" : path.string();
  if (detail::is_named_as(path,
                          {".xlsx",    ".xlsm", ".ods",     ".gpx", ".kml",    ".kmz",   ".gpkg",
                           ".shp",     ".dbf",  ".geojson", ".rds", ".rda",    ".rdata", ".parquet",
                           ".feather", ".nc",   ".h5",      ".mat", ".sqlite", ".zip"}))
    throw InputError(source, " is not delimited text, by its name; unpack it, or save it as CSV");
  detail::InputFile file{path};
  detail::Decoder decode{encoding, source};
  const auto next = [&] {
    for (;;) {
      const std::string_view bytes = file.next();
      if (const std::string_view text = decode(bytes); !text.empty() || bytes.empty()) return text;
    }
  };
  return {detail::split(next, source), source};
}

/// The named columns as numbers, divided into tracks by the keys. Each has the name as asked for.
inline Tracks to_tracks(const Sheet& sheet, const std::vector<std::string>& columns,
                        const TrackKeys& keys = {}) {
  Table table = sheet.empty_table();
  for (const std::string& key : {keys.id, keys.track}) {
    if (!key.empty()) table.set({key, sheet.labels(sheet.index(key))});
  }
  for (const std::string& name : columns)
    table.set({name, detail::numbers_or_hours(sheet, sheet.index(name))});
  return Tracks{std::move(table), keys};
}

inline Tracks read_tracks(const std::filesystem::path& path,
                          const std::vector<std::string>& columns, const TrackKeys& keys = {}) {
  return to_tracks(read_sheet(path), columns, keys);
}

}  // namespace pugmark::io
