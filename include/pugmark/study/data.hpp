#pragma once

#include <pugmark/location/imputations.hpp>
#include <pugmark/study/control.hpp>
#include <pugmark/study/recipe.hpp>

#include <array>
#include <map>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// What a model keeps of its data, so that new data can be treated alike.
struct DataRecord {
  Recipe recipe{};       ///< as it turned out: with the columns found and the interval inferred
  std::string source{};  ///< the file's name
  Index rows = 0;
  bool prepared = false;    ///< whether the tracks were made from fixes
  bool reprepared = false;  ///< whether those fixes were themselves the output of prepare()
  bool found_id = false;    ///< whether the id was found, so that new data may overrule it
  std::string clock{};      ///< such as UTC or "as written"; empty without dates
  /// The file's columns, such as `hour`, that stood for derived ones.
  std::vector<std::string> own{};
  /// Factors whose levels are named by their numbers, as some term of a candidate read those.
  std::vector<std::string> numbered{};
  std::map<std::string, std::array<double, 2>> ranges{};  ///< of the covariates that are numbers
  std::vector<std::string> notes{};                       ///< what preparation did
};

/// Where and when each row of the tracks is. What the table does not say is empty.
struct Setting {
  Numbers x{};
  Numbers y{};
  bool geographic = false;
  Numbers time{};  ///< in seconds since 1970
  Numbers hour{};
  double interval = missing;
  bool own_steps = false;  ///< preparation derived the steps, so their unit is known
  bool own_dives = false;  ///< the table is one that dives() made, so its units are known
  std::string unreadable_positions{};  ///< why a table's positions could not be read
  Numbers sd_x{};  ///< of positions that were located, in metres or the unit of x
  Numbers sd_y{};
  bool elapsed_in_hours = false;  ///< else `elapsed` is in the table's own unit of time
};

/// The tracks that a model is fitted or applied to, and how they came from the user's table.
struct Data {
  /// In `track_rows`, for a row that a condition or preparation left out.
  static constexpr std::int32_t filtered_out = -2;
  static constexpr std::int32_t dropped = -1;

  Tracks tracks;
  RowList track_rows;         ///< for each row of the user's table, its row of the tracks
  std::vector<bool> stalled;  ///< the rows of the tracks that were left out as a stalled tag's
  Setting setting;
  DataRecord record;
  Notes notes;
  Imputations imputations{};  ///< if there are any, `tracks` is the first
};

}  // namespace pugmark::inline PUGMARK_ISA::study
