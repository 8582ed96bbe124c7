#pragma once

#include <pugmark/detail/io/paths.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

// What the path of an output stands for: which file, and in which format.

namespace pugmark::io {

enum class Content : std::uint8_t { table, model, page };

/// Refuses a name that promises another format than the one that would be written.
inline void require_format(const std::filesystem::path& path, Content content) {
  using detail::is_named_as;
  const std::array named{is_named_as(path, {".csv"}) || detail::is_tab_separated(path),
                         is_named_as(path, {".json"}), is_named_as(path, {".html", ".htm"})};
  const bool foreign = is_named_as(
      path, {".geojson", ".gpkg",   ".shp",  ".dbf",     ".kml",     ".kmz",   ".gpx", ".gml",
             ".fgb",     ".xlsx",   ".xls",  ".xlsm",    ".ods",     ".rds",   ".rda", ".rdata",
             ".mat",     ".npy",    ".npz",  ".parquet", ".feather", ".arrow", ".pkl", ".nc",
             ".h5",      ".sqlite", ".db",   ".xml",     ".yaml",    ".yml",   ".pdf", ".png",
             ".svg",     ".jpg",    ".jpeg", ".tif",     ".tiff",    ".docx",  ".md",  ".tex",
             ".zip",     ".tar",    ".tgz",  ".bz2",     ".xz",      ".zst",   ".7z"});
  const auto own = static_cast<std::size_t>(content);
  if (named[own] || !(foreign || std::ranges::count(named, true) > 0)) return;
  constexpr std::array<std::string_view, 3> remedies{
      "a table; end its name in .csv, .tsv or .csv.gz", "a model file; end its name in .json",
      "a web page; end its name in .html"};
  throw InputError("'", path.string(), "' is named as another format, but this output is ",
                   remedies[own]);
}

/// Whether two paths lead to one file, which need not exist yet.
inline bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return std::filesystem::equivalent(a, b, absent) || detail::resolved(a) == detail::resolved(b);
}

}  // namespace pugmark::io
