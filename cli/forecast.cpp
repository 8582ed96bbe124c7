#include "models.hpp"

#include <pugmark/analysis/forecast.hpp>
#include <pugmark/io/csv.hpp>

namespace cli {

int forecast(const Options& options) {
  io::ModelFile saved = read_model(options);
  const DataSet data = data_for(saved, options);
  apply_to(data, saved, options);
  const Forecast result =
      pugmark::forecast(saved.model, data.tracks(), {options.steps, options.quantiles});

  io::CsvWriter writer;
  const std::string& id = data.tracks().keys().id;
  if (!id.empty()) writer.add(result.future.column(id));
  writer.add_numbers("ahead", [&](Index row) { return row % options.steps + 1; });
  const Setting setting = data.setting(saved.model.transition());
  Numbers times;
  for (std::size_t k = 0;
       k < result.sources.size() && !setting.time.empty() && setting.interval > 0; ++k)
    times.push_back(setting.time[result.sources[k]] + result.beyond[k] * setting.interval);
  const Column time{"time", times};
  if (!times.empty()) writer.add(time, true);
  for (const std::string& name : saved.model.covariates()) {
    if (!writer.has(name)) writer.add(result.future.column(name));
  }
  for (int state = 0; state < saved.model.states(); ++state)
    writer.add_numbers(concatenate("probability_", state + 1),
                       [&, state](Index row) { return std::min(result.states(row, state), 1.0); });
  for (const ColumnForecast& own : result.columns) {
    if (own.levels.empty())
      writer.add_numbers(own.column + "_mean", [&](Index row) { return own.mean[row]; });
    for (Index k = 0; k < own.values.cols(); ++k) {
      writer.add_numbers(own.levels.empty() ? concatenate(own.column, "_q", options.quantiles[k])
                                            : concatenate(own.column, "_", own.levels[k]),
                         [&, k](Index row) { return own.values(row, k); });
    }
  }
  writer.write(options.output, result.future.rows());
  return 0;
}

}  // namespace cli
