#pragma once

#include <pugmark/io/text.hpp>

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

namespace pugmark::io {

/// A file that appears whole or not at all: it is written beside its place, and renamed by
/// commit(). "-" is standard output.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path)
      : name_(path == "-" ? "standard output" : concatenate("'", path.string(), "'")) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (path == "-") return;
    const fs::file_status status = fs::status(path, ignored);
    if (!fs::exists(status) ||
        fs::is_regular_file(status)) {  // a device or a pipe cannot be replaced
      target_ = fs::exists(status) ? fs::canonical(path) : path;
      temporary_ =
          target_.parent_path() / concatenate(".pugmark-", getpid(), "-", counter()++, ".tmp");
    }
    file_ =
        temporary_.empty() ? std::fopen(path.c_str(), "wb") : std::fopen(temporary_.c_str(), "wbx");
    if (file_ == nullptr) throw InputError("cannot write ", name_, ": ", last_system_error());
    if (temporary_.empty()) return;
    unfinished() = temporary_.c_str();
    if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    if (file_ != stdout && file_ != nullptr) std::fclose(file_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    unfinished() = nullptr;
  }

  void write(std::string_view text) {
    check(std::fwrite(text.data(), 1, text.size(), file_) == text.size());
  }

  void commit() {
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
  static std::atomic<int>& counter() {
    static std::atomic<int> count = 0;
    return count;
  }
  void check(bool succeeded) const {
    if (!succeeded)
      throw std::system_error(errno, std::generic_category(), concatenate("cannot write ", name_));
  }

  std::string name_;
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
