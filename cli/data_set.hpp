#pragma once

#include "input.hpp"

#include <pugmark/data/motionless.hpp>
#include <pugmark/detail/terms/formula.hpp>
#include <pugmark/io/formula.hpp>

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>

namespace cli {

/// Where and when each row is. What the file does not say is empty.
struct Setting {
  Numbers x{};
  Numbers y{};
  bool geographic = false;
  Numbers time{};
  Numbers hour{};
  double interval = missing;
  bool own_steps = false;  ///< preparation derived them, so their units are known
  bool own_dives = false;
  Words notes{};
};

/// The tracks that a model is fitted or applied to. If its streams are columns of the file, the
/// rows are taken in file order; otherwise the file's fixes are prepared first.
class DataSet {
 public:
  /// For streams of these columns. `saved` is a model file's record of its own data, if there is
  /// one.
  DataSet(Options options, const Names& streams, const nlohmann::ordered_json& saved);

  [[nodiscard]] const io::Sheet& sheet() const { return sheet_; }
  [[nodiscard]] const Tracks& tracks() const { return tracks_; }
  [[nodiscard]] bool prepared() const { return fixes_.has_value(); }

  [[nodiscard]] bool has_column(std::string_view name) const;
  /// For each row of the sheet, its row of the tracks, or -1.
  [[nodiscard]] RowList rows_of_sheet() const;

  /// A column's levels in order, if it holds labels or is `forced` to be a factor.
  [[nodiscard]] Names levels(const std::string& column, bool forced) const;

  /// Loads a stream, and returns its number of zeros.
  Index load_stream(const std::string& column, bool as_labels = false);
  void make_zeros_missing(const std::string& column);
  /// Reports long runs of zeros in a stream of steps. If asked, it leaves out those of a tag that
  /// has stalled, and returns their number of zeros.
  Index check_for_stalls(const std::string& column, bool leave_out,
                         Index least_steps = MotionlessRun::long_steps);
  /// For each row of the tracks, whether it was left out so.
  [[nodiscard]] const std::vector<bool>& stalled() const { return stalled_; }
  /// All that a model needs but its streams, including any known states.
  void load_covariates(const Model& model);
  [[nodiscard]] io::Vocabulary vocabulary() const;

  [[nodiscard]] Setting setting(const Transition& transition) const;

  /// What a model file needs to treat new data as this was treated.
  [[nodiscard]] nlohmann::ordered_json record() const;

 private:
  Tracks load(const Names& streams, const nlohmann::ordered_json& saved);
  Tracks load_table();
  /// The wait between a table's rows, if nine in ten are the same to within a tenth; else missing.
  [[nodiscard]] double table_interval() const;
  void check_interval(const nlohmann::ordered_json& saved) const;
  void load_terms(const pugmark::detail::Formula& transition);
  void load_known_states(const std::string& column);
  [[nodiscard]] bool is_derived(std::string_view name) const;
  [[nodiscard]] Column read_column(const std::string& name, bool as_labels) const;

  Options options_;
  io::Sheet sheet_;
  std::optional<Fixes> fixes_;
  std::string id_;
  Names
      numeric_;  // covariates that some term takes as numbers, from which a factor can be read too
  Numbers inserted_;  // per row of the tracks
  double interval_ = missing;
  Tracks tracks_;
  std::vector<bool> stalled_;
};

}  // namespace cli
