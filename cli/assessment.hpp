#pragma once

#include "data_set.hpp"

#include <pugmark/analysis/budgets.hpp>
#include <pugmark/select/ranking.hpp>

#include <optional>

namespace cli {

/// What a summary and a report both say of a model on its data.
struct Assessment {
  Setting setting;
  /// Whether the model is at its maximum for this data, as intervals need it to be.
  bool own_data;
  Matrix counts;      ///< observed rows, by individual and state
  Vector mean_bouts;  ///< in rows
  std::vector<Coverage> coverage;
  Words attention;  ///< what a reader should know before trusting the rest

  Assessment(const Fitted<>& fitted, const DataSet& data, int threads);

  /// Of all the observed rows.
  [[nodiscard]] double share(int state) const { return counts.col(state).sum() / counts.sum(); }
};

/// Whether the data gives the log-likelihood that the fit had.
bool is_own_data(const Fitted<>& fitted, const Tracks& tracks);

/// The column under which a check finds each row's hour. No file's column starts with a space.
inline constexpr const char* hour_column = " hour";

/// The tracks with that column, if the setting has hours.
Tracks with_hours(Tracks tracks, const Setting& setting);

/// Under a heading; empty if nothing needs attention.
std::string attention_text(const Assessment& assessment);

}  // namespace cli
