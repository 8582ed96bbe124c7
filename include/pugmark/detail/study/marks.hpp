#pragma once

#include <pugmark/detail/io/names.hpp>
#include <pugmark/detail/study/filters.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

// The rows that a file itself marks as no fixes to use.

namespace pugmark::inline PUGMARK_ISA::study::detail {

/// For each row, whether its cell says yes, or with `yes` false, no. None does unless all the
/// column's values are one or the other.
inline std::vector<bool> flags_of(const io::Sheet& sheet, Index column, bool yes) {
  using io::detail::is_one_of;
  const Labels labels = sheet.labels(column);
  std::vector<bool> says;
  for (const std::string& level : labels.levels) {
    const bool on = is_one_of<8>(level, {"true", "t", "1", "1.0", "yes", "y", "x", "outlier"});
    if (!on && !is_one_of<7>(level, {"false", "f", "0", "0.0", "no", "n", "ok"}))
      return std::vector<bool>(sheet.rows());
    says.push_back(on == yes);
  }
  std::vector<bool> flags;
  for (const auto code : labels.codes) flags.push_back(code >= 0 && says[code]);
  return flags;
}

class Marks {
 public:
  /// `x` is missing in the rows without a position.
  Marks(const Filter& kept, const Numbers& x, bool keep_outliers, bool keep_sensors)
      : sheet_(&kept.sheet) {
    const io::Sheet& sheet = kept.sheet;
    std::vector<bool> valid(sheet.rows());
    for (Index column = 0; const std::string& name : sheet.names()) {
      if (io::detail::ColumnName{name}.key == "manuallymarkedvalid")
        valid = flags_of(sheet, column, true);
      ++column;
    }
    for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
      const io::detail::ColumnName name{sheet.names()[column]};
      // A condition on a column is the user's own word on it.
      if (kept.has_condition_on(column)) continue;
      if (name.key == "visible") {
        mark("marked as not visible",
             [&, hidden = flags_of(sheet, column, false)](Index row) { return hidden[row]; });
      } else if (name.contains({"outlier"}) && !name.has_word({"no", "non", "not"}) &&
                 !keep_outliers) {
        mark(concatenate("marked in '", sheet.names()[column], "'"),
             [&, marked = flags_of(sheet, column, true)](Index row) {
               return marked[row] && !valid[row];
             });
      }
    }
    for (Index column = 0; column < std::ssize(sheet.names()); ++column) {
      const io::detail::ColumnName name{sheet.names()[column]};
      if (!name.contains({"sensor", "type", "source", "method"}) ||
          !io::detail::ColumnName::is_made_of(
              name.key, {"sensor", "type", "source", "method", "location", "loc", "position", "fix",
                         "data", "id", "name"}))
        continue;
      if (keep_sensors) {
        note_sensors(column, name.key.starts_with("sensor"));
      } else if (!kept.has_condition_on(column)) {
        keep_one_sensor(column, name.key.starts_with("sensor"), x);
      }
    }
  }

  Labels reasons;  ///< without codes if no row is marked
  Labels
      sensors;  ///< if they are all kept and a column names them, with every kind of GPS as "GPS"

 private:
  static bool is_gps(const std::string& label) {
    return io::detail::ColumnName{label}.contains({"gps", "fastloc", "gnss"});
  }
  static bool is_other_sensor(const std::string& label) {
    return io::detail::ColumnName{label}.contains({"argos", "doppler", "vhf", "geoloc", "accel"});
  }

  void note_sensors(Index column, bool named_as_sensor) {
    constexpr std::size_t most = 10;
    Labels own = sheet_->labels(column);
    if (own.levels.size() > most || !sensors.codes.empty() ||
        !(named_as_sensor || std::ranges::any_of(own.levels, is_gps) ||
          std::ranges::any_of(own.levels, is_other_sensor)))
      return;
    io::detail::rename_levels(
        own, [](const std::string& label) { return is_gps(label) ? "GPS" : label; });
    sensors = std::move(own);
  }

  template <class Predicate>
  void mark(std::string reason, Predicate applies) {
    const auto code = static_cast<std::int32_t>(reasons.levels.size());
    for (Index row = 0; row < sheet_->rows(); ++row) {
      if (!applies(row)) continue;
      reasons.codes.resize(sheet_->rows(), Labels::missing_code);
      if (reasons.codes[row] == Labels::missing_code) reasons.codes[row] = code;
    }
    reasons.levels.push_back(std::move(reason));
  }

  /// Sensors differ in their error and their schedule. GPS is kept, or else the one with the most
  /// positions.
  void keep_one_sensor(Index column, bool named_as_sensor, const Numbers& x) {
    const Labels labels = sheet_->labels(column);
    std::vector<Index> positions(labels.levels.size());
    for (Index row = 0; row < sheet_->rows(); ++row) {
      if (labels.codes[row] >= 0 && !is_missing(x[row])) ++positions[labels.codes[row]];
    }
    std::vector<bool> kept(positions.size());
    bool other_sensor = named_as_sensor;
    for (std::size_t k = 0; k < kept.size(); ++k) {
      kept[k] = is_gps(labels.levels[k]) && positions[k] > 0;
      other_sensor = other_sensor || is_other_sensor(labels.levels[k]);
    }
    const bool has_gps = std::ranges::count(kept, true) > 0;
    if (kept.size() < 2 || !other_sensor || (!has_gps && !named_as_sensor)) return;
    const auto most =
        static_cast<std::size_t>(std::ranges::max_element(positions) - positions.begin());
    if (!has_gps) kept[most] = true;
    const std::size_t first = std::ranges::find(kept, true) - kept.begin();
    const Index used = std::inner_product(kept.begin(), kept.end(), positions.begin(), Index{0});
    const Index all = std::accumulate(positions.begin(), positions.end(), Index{0});
    const std::string& name = sheet_->names()[column];
    if ((has_gps ? 5 : 1.25) * static_cast<double>(used) < static_cast<double>(all))
      throw io::OptionError(sheet_->source(), ": column '", name, "' mixes the sensors ",
                            quoted_list(labels.levels), ", and '", labels.levels[first],
                            "' has only ", used, " of ", all, " positions; choose, as with ",
                            option::where(name + "=" + labels.levels[most]),
                            ", or repeat that to use several");
    mark(concatenate("of another sensor than '", labels.levels[first], "' in '", name, "'"),
         [&](Index row) { return labels.codes[row] >= 0 && !kept[labels.codes[row]]; });
  }

  const io::Sheet* sheet_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
