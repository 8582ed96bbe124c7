#pragma once

#include "assessment.hpp"

#include <pugmark/select/ranking.hpp>

#include <nlohmann/json.hpp>

#include <map>
#include <string>
#include <vector>

// The tidy tables behind a report's figures. Their column names are fixed; users' text is in cells.

namespace cli {

using Json = nlohmann::ordered_json;

struct Tidy {
  Names columns;
  Json rows = Json::array();
  std::string note{};  ///< what was thinned or left out

  template <class... Cells>
  void add(const Cells&... cells) {
    rows.push_back(Json::array({cells...}));
  }
};

using Tables = std::map<std::string, Tidy>;

/// Every table that a report can have, with its columns.
Tables empty_tables();

/// A model applied to its data.
struct Subject {
  const Model* model;
  const Tracks* tracks;
  const Assessment* assessment;
  Names states;
  std::vector<int> path;  ///< the most probable, with no_state where nothing is observed
  Matrix probabilities;
  std::vector<bool> logarithmic;  ///< per stream: whether it reads better on a log axis
  bool dives = false;
  std::string duration;  ///< the stream that weights the time budgets, if any
  int threads = 0;

  std::vector<Numbers>
      values{};  ///< per stream, in which a multivariate one counts for each column

  [[nodiscard]] const Setting& setting() const { return assessment->setting; }
  [[nodiscard]] const pugmark::detail::Margin& margin(std::size_t stream) const {
    return model->layout().margins()[stream];
  }
  [[nodiscard]] const pugmark::detail::Stream::Description& about(std::size_t stream) const {
    return margin(stream).stream->about;
  }
  [[nodiscard]] const std::string& column(std::size_t stream) const { return about(stream).column; }
};

/// States, parameters, transitions and curves. Without `intervals`, those columns are empty.
void add_model_tables(const Subject& subject, bool intervals, Tables& tables);
void add_selection_table(const Selection& selection, Tables& tables);

void add_density_table(const Subject& subject, Tables& tables);
/// Box plots, predictive checks and residuals.
void add_check_tables(const Subject& subject, Tables& tables);

/// Tracks, series and budgets, but no more of them than a page can draw.
void add_row_tables(const Subject& subject, Tables& tables);

}  // namespace cli
