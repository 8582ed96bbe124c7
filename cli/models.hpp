#pragma once

#include "data_set.hpp"

#include <pugmark/fit/options.hpp>
#include <pugmark/io/model_file.hpp>

#include <vector>

// From the options, or from a model file, to models and their data.

namespace cli {

/// Every model that the options describe, and their data.
struct Study {
  DataSet data;
  std::vector<Model> models;

  Study(const Options& options, const std::string& default_states);
};

/// With a progress bar under `label`, which is read each time it is drawn.
FitOptions search_options(const Options& options, const std::string& label);

/// A model file, with the data's record and the search's settings.
io::Json model_json(const Fitted<>& fitted, const DataSet& data, const Options& options);

/// Refuses a fit that was stopped on its way to a maximum, unless it is only to be inspected.
io::ModelFile read_model(const Options& options, bool to_inspect = false);

/// For the file that the model was fitted to, keeps the rows that the fit kept.
Options with_saved_rows(const io::ModelFile& saved, Options options);

/// The file's tracks, treated as the model's own were; without `observations`, only covariates.
DataSet data_for(const io::ModelFile& saved, const Options& options, bool observations = true);

/// Refuses data that the model cannot describe, and gives the model the data's unseen individuals.
void apply_to(const DataSet& data, io::ModelFile& saved, const Options& options);

}  // namespace cli
