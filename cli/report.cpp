#include "report/report.hpp"

#include "models.hpp"

namespace cli {

int report(const Options& options) {
  Options asked = options;
  // With --tables alone, no page is wanted.
  if (options.output != "-" || options.reporting.tables.empty())
    asked.reporting.page = options.output;
  io::ModelFile saved = read_model(options, true);
  if (asked.reporting.state_names.empty())
    asked.reporting.state_names =
        saved.json.value(io::Json::json_pointer{"/data/state_names"}, Words{});
  const DataSet data = data_for(saved, with_saved_rows(saved, options));
  check_reporting(options.reporting, data, {saved.model});
  apply_to(data, saved, options);
  write_report(asked, saved, data, Assessment{saved, data, options.threads}, nullptr);
  return 0;
}

}  // namespace cli
