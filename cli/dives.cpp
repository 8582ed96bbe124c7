#include "input.hpp"
#include "terminal.hpp"

#include <pugmark/data/dives.hpp>
#include <pugmark/io/csv.hpp>
#include <pugmark/io/roles.hpp>

namespace cli {

int dives(const Options& options) {
  const io::Sheet sheet = read_rows(options.reading);
  const auto depth = options.depth.empty()
                         ? io::find_role(sheet, {"depth", "depthm", "correcteddepth", "divedepth"})
                         : sheet.index(options.depth);
  if (!depth)
    throw InputError(sheet.source(),
                     " has no column that looks like depth; name it with --depth. Its columns are ",
                     quoted_list(sheet.names()));
  Keys keys{sheet, options.reading};
  if (keys.time.empty())
    throw InputError(sheet.source(),
                     " has no column that looks like time; name it with --time. Its columns are ",
                     quoted_list(sheet.names()));
  keys.table.set({"depth", io::numbers(sheet, *depth)});

  DiveOptions settings{.threshold = options.threshold,
                       .surface = options.surface.value_or(missing)};
  if (!options.min_duration.empty())
    settings.min_duration = io::parse_duration(options.min_duration);
  if (!options.preparing.max_gap.empty())
    settings.max_gap = io::parse_duration(options.preparing.max_gap);
  for (const Index column : columns_named(sheet, options.events)) {
    const std::string& name = sheet.names()[column];
    settings.events.push_back(keys.table.has(name) ? name + "_count" : name);
    keys.table.set({settings.events.back(), io::numbers(sheet, column)});
  }
  const Dives found = find_dives(keys.table, settings);
  for (const std::string& line : found.notes) note(line);
  io::CsvWriter writer;
  for (const Column& column : found.table.columns()) {
    if (column.name != "hour" || keys.calendar)
      writer.add(column, column.name == "time" && keys.calendar);
  }
  writer.write(options.output, found.table.rows());
  return 0;
}

}  // namespace cli
