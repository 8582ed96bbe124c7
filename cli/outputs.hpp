#pragma once

#include "options.hpp"

#include <pugmark/io/destination.hpp>

#include <filesystem>

namespace cli {

/// Where --tables writes the table of this name.
std::filesystem::path table_path(const Options& options, const std::string& name);

/// Refuses, before any work is done, an output that cannot be written, that is named as another
/// format, or that would replace an input, another output or a file that the user did not name.
/// `content` is what -o holds.
void check_outputs(const Options& options, pugmark::io::Content content, bool may_be_map);

}  // namespace cli
