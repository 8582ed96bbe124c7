#pragma once

#include "assessment.hpp"

#include <pugmark/select/ranking.hpp>

namespace cli {

/// Refuses, before any time is spent, names and units that do not suit these models.
void check_reporting(const Reporting& reporting, const DataSet& data,
                     const std::vector<Model>& models);

/// Writes the page and the tables that the options ask for, if any. `selection` may be null.
void write_report(const Options& options, const Fitted<>& fitted, const DataSet& data,
                  const Assessment& assessment, const Selection* selection);

}  // namespace cli
