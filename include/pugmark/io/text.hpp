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

/// A file, or standard input for "-", a piece at a time, and unpacked if it is gzip.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path, std::size_t limit = max_file_bytes)
      : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose),
        name_(path.string()),
        limit_(limit) {
    if (!file_) throw InputError("cannot open '", name_, "': ", last_system_error());
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(path, unknown);
    if (unknown) return;
    require_room(size);
    // A large packed file is measured first, as it may unpack to a thousand times its size.
    if (size <= limit / 2000 || gzdirect(file_.get()) != 0) return;
    while (!next().empty()) {
    }
    gzrewind(file_.get());
    given_ = 0;
  }

  /// Empty at the end, and valid until the next call.
  std::string_view next() {
    const int count = gzread(file_.get(), piece_.data(), piece_bytes);
    int code = Z_OK;
    const char* const problem = gzerror(file_.get(), &code);
    if (code != Z_OK) throw InputError("cannot read ", problem);
    require_room(given_ += count);
    return std::string_view{piece_}.substr(0, count);
  }

 private:
  static constexpr unsigned piece_bytes = 1U << 18U;

  void require_room(std::uintmax_t size) const {
    if (size > limit_)
      throw InputError("'", name_, "' holds more than ", limit_ / 1'000'000,
                       " MB; check the file, or split it by individual");
  }

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::string name_;
  std::size_t limit_;
  std::uintmax_t given_ = 0;
  std::string piece_ = std::string(piece_bytes, '\0');
};

}  // namespace detail

/// The contents of a file, or of standard input for "-", unpacked if they are gzip.
inline std::string read_bytes(const std::filesystem::path& path,
                              std::size_t limit = detail::max_file_bytes) {
  detail::InputFile file{path, limit};
  std::string bytes;
  for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) bytes += piece;
  return bytes;
}

}  // namespace pugmark::io
