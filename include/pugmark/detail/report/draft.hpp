#pragma once

#include <pugmark/data/table.hpp>

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// The tidy tables behind a report's figures, while they are filled row by row. Their column names
// are fixed, so users' text is only ever in cells.

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// A number, some text, or with nullptr neither.
struct Cell {
  double number = missing;
  std::string_view text{};
  bool has_text = false;

  template <class Value>
  static Cell of(const Value& value) {
    if constexpr (std::is_same_v<Value, Cell>) {
      return value;
    } else if constexpr (std::is_null_pointer_v<Value>) {
      return {};
    } else if constexpr (std::is_arithmetic_v<Value>) {
      return {static_cast<double>(value)};
    } else {
      return {missing, value, true};
    }
  }
};

struct Draft {
  std::vector<Column> columns;
  std::string note{};  ///< what was thinned or left out

  /// A cell for each column.
  template <class... Values>
  void add(const Values&... values) {
    add_row({Cell::of(values)...});
  }

 private:
  [[gnu::noinline]] void add_row(std::initializer_list<Cell> cells) {
    codes_.resize(columns.size());
    for (std::size_t k = 0; const Cell& cell : cells) {
      if (auto* labels = std::get_if<Labels>(&columns.at(k).values)) {
        labels->codes.push_back(cell.has_text ? code_of(cell.text, codes_[k], *labels)
                                              : Labels::missing_code);
      } else {
        std::get<Numbers>(columns[k].values)
            .push_back(std::isfinite(cell.number) ? cell.number : missing);
      }
      ++k;
    }
  }

  using Codes = std::unordered_map<std::string, std::int32_t>;

  static std::int32_t code_of(std::string_view text, Codes& known, Labels& labels) {
    const auto [place, is_new] = known.try_emplace(std::string{text}, known.size());
    if (is_new) labels.levels.emplace_back(text);
    return place->second;
  }

  std::vector<Codes> codes_;
};

using Drafts = std::map<std::string, Draft>;

/// Every table that a report can have. A name that ends in $ is of a column of text.
inline Drafts empty_drafts() {
  Drafts drafts;
  const auto add = [&](const char* table, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      drafts[table].columns.push_back(
          name.ends_with('$') ? Column{std::string{name.substr(0, name.size() - 1)}, Labels{}}
                              : Column{std::string{name}, Numbers{}});
    }
  };
  add("states",
      {"state$", "rows", "share", "bouts", "mean_bout", "expected_dwell", "mean_bout_hours"});
  add("individuals", {"id$", "observed_rows", "coverage", "observed_hours"});
  add("parameters", {"stream$", "parameter$", "state$", "to$", "group", "estimate",
                     "standard_error", "lower", "upper", "note$"});
  add("smooths", {"smooth$", "effective_parameters", "sd"});
  add("transitions", {"group", "from$", "to$", "probability", "lower", "upper"});
  add("rates", {"group", "from$", "to$", "rate", "lower", "upper"});
  add("stays", {"group", "state$", "mean_stay", "lower", "upper"});
  add("location_shares", {"parameter$", "location_share"});
  add("budget_intervals", {"id$", "state$", "share", "lower", "upper", "location_share"});
  add("selection", {"model$", "states", "log_likelihood", "free_parameters", "delta_aic",
                    "delta_bic", "delta_icl", "cross_validated", "status$"});
  add("densities", {"stream$", "part$", "state$", "value", "up_to", "density"});
  add("dwell_times", {"state$", "rows", "model", "decoded"});
  add("box_plots",
      {"stream$", "state$", "minimum", "lower_quartile", "median", "upper_quartile", "maximum"});
  add("tracks", {"id$", "track", "row", "x", "y", "state$"});
  add("track_errors", {"id$", "row", "x", "y", "x_lower", "x_upper", "y_lower", "y_upper"});
  add("series", {"id$", "track", "time", "stream$", "state$", "value"});
  add("time_budgets", {"id$", "state$", "share"});
  add("effect_curves", {"stream$", "parameter$", "covariate$", "value", "level$", "state$",
                        "estimate", "lower", "upper"});
  add("transition_curves",
      {"covariate$", "value", "level$", "group", "from$", "to$", "probability", "lower", "upper"});
  add("state_curves",
      {"covariate$", "value", "level$", "group", "state$", "probability", "lower", "upper"});
  add("mean_by_hour", {"stream$", "hour", "observed", "model", "lower", "upper"});
  add("autocorrelation", {"stream$", "lag", "observed", "model", "lower", "upper"});
  add("residual_quantiles", {"stream$", "expected", "residual"});
  add("residual_autocorrelation", {"stream$", "lag", "autocorrelation", "limit"});
  return drafts;
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
