#pragma once

#include "options.hpp"

#include <pugmark/io/sheet.hpp>
#include <pugmark/study/plan.hpp>

#include <string>
#include <vector>

// The files that the options name, as the study layer takes and gives them. These functions keep
// the code that reads files in one unit of the build.

namespace cli {

using namespace pugmark;

/// The rows of all the files. `saved` is the recipe of a model that is applied to them.
io::Sheet load_sheet(const Options& options, const study::Recipe& saved = {});

/// The file's tracks, and the models that the options describe.
/// For a command whose --seed also seeds the tracks that are drawn.
study::Recipe seeded_recipe(const Options& options);
study::Plan load_plan(const Options& options);

study::Fit load_fit(const Options& options);

/// The file that a model is applied to, and its tracks.
io::Sheet load_sheet(const study::Fit& fit, const Options& options);
study::Data load_data(const study::Fit& fit, const io::Sheet& sheet, const Options& options,
                      bool observations = true);

/// The text of a model file, or of a list of them.
std::string model_text(const study::Fit& fit);
std::string model_text(const std::vector<study::Fit>& fits);

void write_table(const Table& table, const std::string& path);

/// The sheet's own cells, then the table's columns.
void write_beside(const io::Sheet& sheet, const Table& table, const std::string& path);

/// The same as points, in GeoJSON or a GeoPackage.
void write_map(const io::Sheet& sheet, const study::Data& data, const Table& table,
               const std::string& path);

}  // namespace cli
