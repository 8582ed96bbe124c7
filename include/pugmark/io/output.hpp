#pragma once

#include <pugmark/io/destination.hpp>
#include <pugmark/io/text.hpp>

#include <unistd.h>
#include <zlib.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

namespace pugmark::io {

/// A file that appears whole or not at all: it is written beside its place, and renamed by
/// commit(). "-" is standard output. A name that ends in .gz is packed.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path)
      : name_(path == "-" ? "standard output" : concatenate("'", path.string(), "'")),
        wants_gzip_(detail::is_gzip(path)) {
    if (path == "-") return;
    std::error_code ignored;
    if (const auto descriptor = detail::descriptor_of(path)) {
      file_ = fdopen(dup(*descriptor), "wb");  // goes on from what is there already
    } else if (std::filesystem::is_other(path, ignored)) {
      file_ = std::fopen(path.c_str(), "wb");  // a device or a pipe cannot be replaced
    } else {
      open_beside(detail::resolved(path));
    }
    if (file_ == nullptr)
      throw InputError("cannot write ", name_, ": ", detail::last_system_error());
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    if (gzip_ != nullptr) gzclose(gzip_);
    if (file_ != stdout && file_ != nullptr) std::fclose(file_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    unfinished() = nullptr;
  }

  void write(std::string_view text) {
    if (wants_gzip_ && gzip_ == nullptr) gzip_ = gzdopen(dup(fileno(file_)), "wb3");
    check((wants_gzip_ ? gzfwrite(text.data(), 1, text.size(), gzip_)
                       : std::fwrite(text.data(), 1, text.size(), file_)) == text.size());
  }

  void commit() {
    check(gzip_ == nullptr || gzclose(std::exchange(gzip_, nullptr)) == Z_OK);
    check(std::fflush(file_) == 0);
    if (temporary_.empty()) return;
    check(fsync(fileno(file_)) == 0 || errno == EINVAL);
    check(std::fclose(std::exchange(file_, nullptr)) == 0);
    check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  }

  /// The temporary file last opened, for a signal handler to remove.
  static std::atomic<const char*>& unfinished() {
    static std::atomic<const char*> path = nullptr;
    return path;
  }

 private:
  void open_beside(const std::filesystem::path& target) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::file_status status = fs::status(target, ignored);
    if (fs::is_directory(status))
      throw InputError("cannot write ", name_, ": it is a folder; name a file");
    // A rename asks only the folder's permission, and the administrator has everyone's.
    constexpr auto anyone =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(status) &&
        ((status.permissions() & anyone) == fs::perms::none || access(target.c_str(), W_OK) != 0))
      throw InputError("cannot write ", name_, ": it is read-only; write to another file");
    target_ = target;
    temporary_ =
        target_.parent_path() / concatenate(".pugmark-", getpid(), "-", counter()++, ".tmp");
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ == nullptr) return;
    unfinished() = temporary_.c_str();
    if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }

  static std::atomic<int>& counter() {
    static std::atomic<int> count = 0;
    return count;
  }
  void check(bool succeeded) const {
    if (!succeeded)
      throw std::system_error(errno, std::generic_category(), concatenate("cannot write ", name_));
  }

  std::string name_;
  bool wants_gzip_;
  gzFile gzip_ = nullptr;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* file_ = stdout;
};

inline void write_file(const std::filesystem::path& path, std::string_view text) {
  OutputFile file{path};
  file.write(text);
  file.commit();
}

}  // namespace pugmark::io
