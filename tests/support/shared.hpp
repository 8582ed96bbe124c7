#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

/// The folder of real data and reference values, which is not part of the project.
inline std::string shared_path(const std::string& name) {
  const char* folder = std::getenv("PUGMARK_SHARED");  // NOLINT(concurrency-mt-unsafe): never set
  return (std::filesystem::path{folder != nullptr ? folder : "../shared"} / name).string();
}

inline bool has_shared() { return std::filesystem::is_directory(shared_path("")); }
