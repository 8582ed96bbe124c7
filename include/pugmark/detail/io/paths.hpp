#pragma once

#include <pugmark/io/cells.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

// What a path's name says, and which file it leads to.

namespace pugmark::io::detail {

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

/// The one spelling of a file's place, whether it exists yet or not.
inline std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code unknown;
  const auto place = std::filesystem::weakly_canonical(link_chain(path).back(), unknown);
  return unknown ? path : place;
}

/// The open descriptor that a path stands for: /dev/stdout, /dev/fd/3, or the very file that the
/// shell has redirected this program's output to.
inline std::optional<int> descriptor_of(const std::filesystem::path& path) {
  std::error_code absent;
  for (const auto& link : link_chain(path)) {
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

}  // namespace pugmark::io::detail
