#include "input.hpp"
#include "terminal.hpp"

#include <pugmark/io/csv.hpp>

namespace cli {

int prepare(const Options& options) {
  const io::Sheet sheet = read_rows(options.reading);
  Fixes fixes = read_fixes(sheet, options.reading, options.preparing);
  if (options.solar) fixes.add_solar_hour();
  const Table& table = fixes.tracks.table();
  io::CsvWriter writer;
  for (const std::string name : {"id", "track", "time", "x", "y", "step", "angle", "hour",
                                 "solar_hour", "goal", "inserted"}) {
    if (table.has(name)) writer.add(table.column(name), name == "time" && fixes.calendar);
  }
  const Numbers& inserted = table.numbers("inserted");
  for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
    if (std::ranges::count(fixes.used, column) > 0) continue;
    // An inserted row repeats the one before it, but its time cannot be that row's.
    const bool repeats = !io::holds_dates(sheet, column) && !io::holds_clock_times(sheet, column);
    writer.add(sheet, column, [&, repeats](Index row) {
      return repeats || inserted[row] == 0 ? fixes.source[row] : -1;
    });
  }
  if (fixes.account.inserted > 0 && fixes.used.size() < sheet.names().size()) {
    note(concatenate("Filled the other columns of the ",
                     counted(fixes.account.inserted, "inserted row"), " from the row before."));
  }
  writer.write(options.output, table.rows());
  return 0;
}

}  // namespace cli
