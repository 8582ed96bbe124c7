#pragma once

#include "support/catch.hpp"

#include <pugmark/io/read.hpp>

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

/// A folder of its own, in which shell commands run with the program as `pugmark`.
class Scratch {
 public:
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  explicit Scratch(std::string program)
      : program_(std::move(program)),
        folder_((std::filesystem::temp_directory_path() / "pugmark-XXXXXX").string()) {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  [[nodiscard]] std::string text(const std::string& name) const {
    return pugmark::io::read_bytes(path(name));
  }
  void write(const std::string& name, const std::string& contents) const {
    std::ofstream{path(name)} << contents;
  }

  [[nodiscard]] pugmark::Numbers numbers(const std::string& name, const std::string& column) const {
    return pugmark::io::read_tracks(path(name), {column}).table().numbers(column);
  }

  [[nodiscard]] Result run(const std::string& command) const {
    const std::string script = pugmark::concatenate("cd '", folder_, "'; pugmark() { '", program_,
                                                    "' \"$@\"; }; (", command, ") >.out 2>.err");
    const int status = std::system(script.c_str());  // NOLINT(concurrency-mt-unsafe): one thread
    return {WEXITSTATUS(status), text(".out"), text(".err")};
  }

  /// Runs a command that must succeed.
  Result operator()(const std::string& command) const {
    Result result = run(command);
    CAPTURE(command, result.err);
    REQUIRE(result.status == 0);
    return result;
  }

  /// The message of a command that must be refused as bad input.
  [[nodiscard]] std::string refusal(const std::string& command) const {
    const Result result = run(command);
    CAPTURE(command, result.err);
    CHECK(result.status == 2);
    return result.err;
  }

 private:
  std::string program_;
  std::string folder_;
};
