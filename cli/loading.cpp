#include "loading.hpp"

#include "gis.hpp"
#include "terminal.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/io/geojson.hpp>
#include <pugmark/study/model_file.hpp>
#include <pugmark/study/places.hpp>
#include <pugmark/study/replay.hpp>
#include <pugmark/study/set_up.hpp>

namespace cli {

io::Sheet load_sheet(const Options& options, const study::Recipe& saved) {
  std::vector<io::Sheet> files;
  for (const std::string& path : options.files) {
    files.push_back(needs_gdal(path) ? read_with_gdal(path, options.recipe.layer, saved.layer)
                                     : study::read(path, options.recipe, saved));
  }
  return io::join(files);
}

study::Recipe seeded_recipe(const Options& options) {
  study::Recipe recipe = options.recipe;
  recipe.seed = options.search.seed;
  return recipe;
}

study::Plan load_plan(const Options& options) {
  return study::set_up(load_sheet(options), seeded_recipe(options), options.specification,
                       on_terminal(options.threads));
}

study::Fit load_fit(const Options& options) { return study::load_fit(options.model); }

io::Sheet load_sheet(const study::Fit& fit, const Options& options) {
  return load_sheet(options, fit.data.recipe);
}

study::Data load_data(const study::Fit& fit, const io::Sheet& sheet, const Options& options,
                      bool observations) {
  return study::replay(fit, sheet, options.recipe, on_terminal(),
                       observations ? study::Columns::all : study::Columns::covariates);
}

std::string model_text(const study::Fit& fit) { return io::json_text(study::model_json(fit)); }

std::string model_text(const std::vector<study::Fit>& fits) {
  io::Json files = io::Json::array();
  for (const study::Fit& fit : fits) files.push_back(study::model_json(fit));
  return io::json_text(files);
}

void write_table(const Table& table, const std::string& path) {
  io::CsvWriter{table}.write(path, table.rows());
}

void write_map(const io::Sheet& sheet, const study::Data& data, const Table& table,
               const std::string& path) {
  const study::Places places = study::places(sheet, data);
  write_points(path, places.geographic, [&](const std::filesystem::path& geojson) {
    io::write_geojson(geojson, places.x, places.y, sheet, table);
  });
}

void write_beside(const io::Sheet& sheet, const Table& table, const std::string& path) {
  io::CsvWriter writer;
  for (Index column = 0; column < std::ssize(sheet.names()); ++column)
    writer.add_verbatim(sheet, column);
  for (const Column& column : table.columns()) {
    if (writer.rename_taken(column.name))
      note(concatenate("The file's own column '", column.name, "' is written as '", column.name,
                       "_original'."));
    writer.add(column);
  }
  writer.write(path, sheet.rows());
}

}  // namespace cli
