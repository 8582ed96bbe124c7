#pragma once

#include <pugmark/io/cells.hpp>

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

// From a file to UTF-8 text.

namespace pugmark::io {

inline constexpr std::size_t max_file_bytes = 4'000'000'000;

inline std::string last_system_error() { return std::generic_category().message(errno); }

/// The contents of a file, or of standard input for "-", unpacked if they are gzip.
inline std::string read_bytes(const std::filesystem::path& path,
                              std::size_t limit = max_file_bytes) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file{
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose};
  if (!file) throw InputError("cannot open '", path.string(), "': ", last_system_error());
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

/// `encoding` is any name that iconv knows.
inline std::string to_utf8(std::string bytes, const std::string& encoding,
                           const std::string& source) {
  const Eigen::Map<const Eigen::Array<signed char, Eigen::Dynamic, 1>> codes{
      reinterpret_cast<const signed char*>(bytes.data()), std::ssize(bytes)};
  if (encoding == "UTF-8" && (bytes.empty() || codes.minCoeff() > 0))
    return bytes;  // ASCII needs nothing
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError("there is no encoding '", encoding, "'; `iconv -l` lists them");
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)> converter{
      opened, iconv_close};
  std::string text((encoding == "UTF-8" ? 1 : 4) * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &in, &unread, &out, &room);
  text.resize(std::min(text.size() - room, text.find('\0')));
  if (unread > 0 || text.data() + text.size() != out) {
    throw InputError(source, ", line ", std::ranges::count(text, '\n') + 1, ": this is not ",
                     encoding,
                     " text; save it as CSV in UTF-8, or name its encoding, as in --encoding "
                     "WINDOWS-1252 or --encoding UTF-16");
  }
  return text;
}

}  // namespace pugmark::io
