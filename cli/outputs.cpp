#include "outputs.hpp"

#include "report/tables.hpp"

#include <pugmark/io/output.hpp>

#include <fstream>

namespace cli {

namespace {

namespace fs = std::filesystem;

/// The files that a command reads or has been asked to write.
class Claims {
 public:
  explicit Claims(const Words& inputs) {
    for (const std::string& input : inputs) {
      if (!input.empty()) paths_.emplace_back(input == "-" ? "/dev/stdin" : input);
    }
    std::error_code absent;
    if (fs::is_regular_file("/dev/stdout", absent) && has("/dev/stdout"))
      throw InputError("standard output goes to an input of this command; send it to another file");
  }

  void add(const fs::path& output) {
    std::error_code absent;
    if (fs::is_other(output, absent)) return;  // such as /dev/null, which takes any number
    if (has(output))
      throw InputError("'", output.string(),
                       "' is already an input or output of this command; write to another file");
    paths_.push_back(output);
  }

 private:
  [[nodiscard]] bool has(const fs::path& path) const {
    return std::ranges::any_of(paths_,
                               [&](const fs::path& other) { return io::same_file(path, other); });
  }

  std::vector<fs::path> paths_;
};

/// Whether a file is an earlier version of a report's table. An earlier release may have lacked its
/// last column.
bool holds_table(const fs::path& path, const Names& columns) {
  std::string expected;
  for (const std::string& column : columns) expected += column + ',';
  std::string opening(expected.size(), '\0');
  std::ifstream{path}.read(opening.data(), std::ssize(opening));
  const std::string header = opening.substr(0, opening.find('\n')) + ',';
  return std::ranges::count(header, ',') >= std::max<Index>(std::ssize(columns) - 1, 3) &&
         expected.starts_with(header);
}

void check_tables(const Reporting& reporting, Claims& claims) {
  std::error_code absent;
  if (fs::exists(reporting.tables, absent) && !fs::is_directory(reporting.tables, absent))
    throw InputError("--tables ", reporting.tables, ": that is a file; name a folder");
  claims.add(reporting.tables);
  for (const auto& [name, table] : empty_tables()) {
    const fs::path path = table_path(reporting, name);
    claims.add(path);
    if (!fs::exists(path, absent)) continue;
    if (!fs::is_regular_file(path, absent) || !holds_table(path, table.columns))
      throw InputError("--tables ", reporting.tables, " would replace '", path.string(),
                       "', which is not a report's table; name another folder");
    const io::OutputFile trial{path};
  }
}

}  // namespace

fs::path table_path(const Reporting& reporting, const std::string& name) {
  return fs::path{reporting.tables} / (name + ".csv");
}

void check_outputs(const Options& options, io::Content content) {
  Claims claims{{options.reading.path, options.model}};
  for (const auto& [path, holds] : {std::pair{options.output, content},
                                    {options.best, io::Content::model},
                                    {options.reporting.page, io::Content::page}}) {
    if (path.empty() || path == "-") continue;
    claims.add(path);
    io::require_format(path, holds);
    std::error_code absent;
    if (fs::is_other(path, absent)) continue;  // a trial would end a pipe's reader
    const io::OutputFile trial{path};
  }
  if (!options.reporting.tables.empty()) check_tables(options.reporting, claims);
}

}  // namespace cli
