// The subcommands decode, forecast and simulate.

#include "gis.hpp"
#include "loading.hpp"
#include "terminal.hpp"

#include <pugmark/study/decode.hpp>
#include <pugmark/study/forecast.hpp>
#include <pugmark/study/simulate.hpp>

namespace cli {

int decode(const Options& options) {
  const study::Fit fit = load_fit(options);
  const io::Sheet sheet = load_sheet(fit, options);
  const study::Data data = load_data(fit, sheet, options);
  const study::NotedTable states =
      study::decode(fit, data, {options.local, options.force}, on_terminal());
  if (is_map(options.output)) {
    write_map(sheet, data, states.table, options.output);
  } else {
    write_beside(sheet, states.table, options.output);
  }
  return 0;
}

int forecast(const Options& options) {
  const study::Fit fit = load_fit(options);
  const study::Data data = load_data(fit, load_sheet(fit, options), options);
  const ForecastOptions settings{options.steps, options.quantiles};
  write_table(study::forecast(fit, data, settings, options.force, on_terminal()).table,
              options.output);
  return 0;
}

int simulate(const Options& options) {
  const study::Fit fit = load_fit(options);
  study::SimulateOptions settings{.tracks = options.tracks,
                                  .rows = options.rows,
                                  .seed = options.search.seed,
                                  .positions = options.positions,
                                  .gps_error = options.gps_error};
  if (!options.collar.empty()) settings.collar = {options.collar[0], options.collar[1]};
  const study::NotedTable simulated =
      options.files.empty()
          ? study::simulate(fit, settings, on_terminal())
          : study::simulate(fit, load_data(fit, load_sheet(fit, options), options, false), settings,
                            on_terminal());
  write_table(simulated.table, options.output);
  return 0;
}

}  // namespace cli
