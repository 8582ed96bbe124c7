#include "loading.hpp"

#include "terminal.hpp"

#include <pugmark/io/csv.hpp>
#include <pugmark/study/model_file.hpp>
#include <pugmark/study/replay.hpp>
#include <pugmark/study/set_up.hpp>

namespace cli {

study::Plan load_plan(const Options& options) {
  return study::set_up(study::read(options.file, options.recipe), options.recipe,
                       options.specification, on_terminal());
}

study::Fit load_fit(const Options& options) { return study::load_fit(options.model); }

io::Sheet load_sheet(const study::Fit& fit, const Options& options) {
  return study::read(options.file, options.recipe, fit.data.recipe);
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
