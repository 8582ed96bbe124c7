#pragma once

#include <pugmark/io/cells.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// What the path of an output stands for: which file, and in which format.

namespace pugmark::io {

enum class Content : std::uint8_t { table, model, page };

inline bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return same_letters(path.extension().string(), extension);
}

inline bool is_gzip(const std::filesystem::path& path) { return has_extension(path, ".gz"); }

/// Whether the name, apart from any .gz, has one of these extensions.
inline bool is_named_as(const std::filesystem::path& path,
                        std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view extension) {
    return has_extension(is_gzip(path) ? path.stem() : path, extension);
  });
}

inline bool is_tab_separated(const std::filesystem::path& path) {
  return is_named_as(path, {".tsv", ".tab"});
}

/// Refuses a name that promises another format than the one that would be written.
inline void require_format(const std::filesystem::path& path, Content content) {
  const std::array named{is_named_as(path, {".csv"}) || is_tab_separated(path),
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

namespace detail {

/// The path, then each that its symbolic links lead to. The last need not exist.
inline std::vector<std::filesystem::path> link_chain(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  constexpr std::size_t most_links = 40;
  std::error_code ignored;
  std::vector chain{fs::absolute(path, ignored)};
  while (chain.size() < most_links && fs::is_symlink(chain.back(), ignored))
    chain.push_back(chain.back().parent_path() / fs::read_symlink(chain.back(), ignored));
  return chain;
}

}  // namespace detail

/// The one spelling of a file's place, whether it exists yet or not.
inline std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code unknown;
  const auto place = std::filesystem::weakly_canonical(detail::link_chain(path).back(), unknown);
  return unknown ? path : place;
}

inline bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return std::filesystem::equivalent(a, b, absent) || resolved(a) == resolved(b);
}

/// The open descriptor that a path stands for: /dev/stdout, /dev/fd/3, or the very file that the
/// shell has redirected this program's output to.
inline std::optional<int> descriptor_of(const std::filesystem::path& path) {
  std::error_code absent;
  for (const auto& link : detail::link_chain(path)) {
    const auto number = plain_number(link.filename().string());
    if (number && std::filesystem::equivalent(link.parent_path(), "/dev/fd", absent))
      return static_cast<int>(std::clamp(*number, -1.0, 1e9));
  }
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat named{};
    struct stat open{};
    if (stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 &&
        S_ISREG(named.st_mode) && named.st_dev == open.st_dev && named.st_ino == open.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

}  // namespace pugmark::io
