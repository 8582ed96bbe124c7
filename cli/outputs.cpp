#include "outputs.hpp"

#include "gis.hpp"

#include <pugmark/io/output.hpp>
#include <pugmark/report/tables.hpp>

#include <fstream>

namespace cli {

namespace {

namespace fs = std::filesystem;
using namespace pugmark;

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

/// Whether a file has the header of a report's table.
bool holds_table(const fs::path& path, const Table& table) {
  std::string expected;
  for (const Column& column : table.columns())
    expected += (expected.empty() ? "" : ",") + column.name;
  std::string opening(expected.size() + 1, '\0');
  std::ifstream{path}.read(opening.data(), std::ssize(opening));
  // The first release wrote states.csv without its last column.
  return opening == expected + '\n' ||
         (path.stem() == "states" &&
          opening.starts_with(expected.substr(0, expected.rfind(',')) + '\n'));
}

void check_tables(const Options& options, Claims& claims) {
  std::error_code absent;
  if (fs::exists(options.tables, absent) && !fs::is_directory(options.tables, absent))
    throw InputError("--tables ", options.tables, ": that is a file; name a folder");
  claims.add(options.tables);
  for (const auto& [name, tidy] : pugmark::report::empty_tables()) {
    const fs::path path = table_path(options, name);
    claims.add(path);
    if (!fs::exists(path, absent)) continue;
    if (!fs::is_regular_file(path, absent) || !holds_table(path, tidy.table))
      throw InputError("--tables ", options.tables, " would replace '", path.string(),
                       "', which is not a report's table; name another folder");
    const io::OutputFile trial{path};
  }
}

}  // namespace

fs::path table_path(const Options& options, const std::string& name) {
  return fs::path{options.tables} / (name + ".csv");
}

void check_outputs(const Options& options, io::Content content, bool may_be_map) {
  Words inputs = options.files;
  inputs.insert(inputs.end(), {options.model, options.states});
  Claims claims{inputs};
  for (const auto& [path, holds] : {std::pair{options.output, content},
                                    {options.best, io::Content::model},
                                    {options.page, io::Content::page}}) {
    if (path.empty() || path == "-") continue;
    claims.add(path);
    if (may_be_map && is_map(path)) {
      require_map_writer(path);
    } else {
      io::require_format(path, holds);
    }
    std::error_code absent;
    if (fs::is_other(path, absent)) continue;  // a trial would end a pipe's reader
    const io::OutputFile trial{path};
  }
  if (!options.tables.empty()) check_tables(options, claims);
}

}  // namespace cli
