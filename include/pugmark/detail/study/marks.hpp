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
  Marks(const Filter& kept, const Numbers& x, bool keep_outliers) : sheet_(&kept.sheet) {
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
      if (!kept.has_condition_on(column) && name.contains({"sensor", "type", "source", "method"}) &&
          io::detail::ColumnName::is_made_of(
              name.key, {"sensor", "type", "source", "method", "location", "loc", "position", "fix",
                         "data", "id", "name"}))
        keep_one_sensor(column, name.key.starts_with("sensor"), x);
    }
  }

  Labels reasons;  ///< without codes if no row is marked

 private:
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
    const Labels sensors = sheet_->labels(column);
    const auto is = [&](std::size_t k, io::detail::WordList words) {
      return io::detail::ColumnName{sensors.levels[k]}.contains(words);
    };
    std::vector<Index> positions(sensors.levels.size());
    for (Index row = 0; row < sheet_->rows(); ++row) {
      if (sensors.codes[row] >= 0 && !is_missing(x[row])) ++positions[sensors.codes[row]];
    }
    std::vector<bool> kept(positions.size());
    bool other_sensor = named_as_sensor;
    for (std::size_t k = 0; k < kept.size(); ++k) {
      kept[k] = is(k, {"gps", "fastloc", "gnss"}) && positions[k] > 0;
      other_sensor = other_sensor || is(k, {"argos", "doppler", "vhf", "geoloc", "accel"});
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
                            quoted_list(sensors.levels), ", and '", sensors.levels[first],
                            "' has only ", used, " of ", all, " positions; choose, as with ",
                            option::where(name + "=" + sensors.levels[most]),
                            ", or repeat that to use several");
    mark(concatenate("of another sensor than '", sensors.levels[first], "' in '", name, "'"),
         [&](Index row) { return sensors.codes[row] >= 0 && !kept[sensors.codes[row]]; });
  }

  const io::Sheet* sheet_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
