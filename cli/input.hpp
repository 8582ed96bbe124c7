#pragma once

#include "options.hpp"

#include <pugmark/data/preparation.hpp>
#include <pugmark/io/sheet.hpp>
#include <pugmark/io/timestamps.hpp>

#include <optional>

// From a file and the options to tracks.

namespace cli {

using namespace pugmark;

/// The file's rows that --where keeps.
io::Sheet read_rows(const Reading& reading);

/// The column that --id names, or that looks like one.
std::optional<Index> id_column(const io::Sheet& sheet, const Reading& reading);

/// The same for --time.
std::vector<Index> time_columns(const io::Sheet& sheet, const Reading& reading);

/// A list such as A,B as columns, which may have commas in their own names.
std::vector<Index> columns_named(const io::Sheet& sheet, const Words& lists);

/// A table with the id and the time, where the sheet has them.
struct Keys {
  Table table;
  std::vector<Index> columns;  ///< the id's, if there is one, then the time's
  std::vector<Index> time;
  bool calendar = false;

  Keys(const io::Sheet& sheet, const Reading& reading);
};

/// A sheet's fixes, prepared.
struct Fixes : Prepared {
  PrepareOptions options;
  std::vector<Index> used;  ///< the columns of the id, the time and the position
  std::vector<Index> time;
  bool calendar = false;
  Words notes;  ///< all that was said about them

  /// Sets the column solar_hour.
  void add_solar_hour();
};

bool has_positions(const io::Sheet& sheet, const Preparing& preparing);
Fixes read_fixes(const io::Sheet& sheet, const Reading& reading, const Preparing& preparing);

}  // namespace cli
