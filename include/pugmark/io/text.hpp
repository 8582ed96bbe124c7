#pragma once

#include <pugmark/io/cells.hpp>

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace pugmark::io {

namespace detail {

inline constexpr std::size_t max_file_bytes = 4'000'000'000;

inline std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace detail

/// The contents of a file, or of standard input for "-", unpacked if they are gzip.
inline std::string read_bytes(const std::filesystem::path& path,
                              std::size_t limit = detail::max_file_bytes) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file{
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose};
  if (!file) throw InputError("cannot open '", path.string(), "': ", detail::last_system_error());
  const auto require_room = [&](std::uintmax_t size) {
    if (size > limit)
      throw InputError("'", path.string(), "' holds more than ", limit / 1'000'000,
                       " MB; check the file, or split it by individual");
  };
  constexpr unsigned chunk = 1U << 20U;
  std::string bytes(chunk, '\0');
  std::error_code unknown;
  std::uintmax_t size = std::filesystem::file_size(path, unknown);
  // A large packed file is measured first, as it may unpack to a thousand times its size.
  if (!unknown && size > limit / 2000 && gzdirect(file.get()) == 0) {
    size = 0;
    for (int count = 1; count > 0; require_room(size += std::max(count, 0)))
      count = gzread(file.get(), bytes.data(), chunk);
    gzrewind(file.get());
  }
  bytes.clear();
  if (!unknown) require_room(size);
  if (!unknown) bytes.reserve(size + chunk);
  for (int count = 1; count > 0; require_room(bytes.size())) {
    bytes.resize(bytes.size() + chunk);
    count = gzread(file.get(), &bytes[bytes.size() - chunk], chunk);
    bytes.resize(bytes.size() - chunk + std::max(count, 0));
  }
  int code = Z_OK;
  const char* const problem = gzerror(file.get(), &code);
  if (code != Z_OK) throw InputError("cannot read ", problem);
  return bytes;
}

}  // namespace pugmark::io
