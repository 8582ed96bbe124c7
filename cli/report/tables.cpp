#include "report/tables.hpp"

namespace cli {

Tables empty_tables() {
  Tables tables;
  const auto add = [&](const char* name, Names columns) {
    tables[name].columns = std::move(columns);
  };
  add("states",
      {"state", "rows", "share", "bouts", "mean_bout", "expected_dwell", "mean_bout_hours"});
  add("individuals", {"id", "observed_rows", "coverage", "observed_hours"});
  add("parameters", {"stream", "parameter", "state", "to", "group", "estimate", "standard_error",
                     "lower", "upper", "note"});
  add("smooths", {"smooth", "effective_parameters", "sd"});
  add("transitions", {"group", "from", "to", "probability", "lower", "upper"});
  add("selection", {"model", "states", "log_likelihood", "free_parameters", "delta_aic",
                    "delta_bic", "delta_icl", "cross_validated", "status"});
  add("densities", {"stream", "part", "state", "value", "up_to", "density"});
  add("dwell_times", {"state", "rows", "model", "decoded"});
  add("box_plots",
      {"stream", "state", "minimum", "lower_quartile", "median", "upper_quartile", "maximum"});
  add("tracks", {"id", "track", "row", "x", "y", "state"});
  add("series", {"id", "track", "time", "stream", "state", "value"});
  add("time_budgets", {"id", "state", "share"});
  add("effect_curves", {"stream", "parameter", "covariate", "value", "level", "state", "estimate",
                        "lower", "upper"});
  add("transition_curves",
      {"covariate", "value", "level", "group", "from", "to", "probability", "lower", "upper"});
  add("state_curves",
      {"covariate", "value", "level", "group", "state", "probability", "lower", "upper"});
  add("mean_by_hour", {"stream", "hour", "observed", "model", "lower", "upper"});
  add("autocorrelation", {"stream", "lag", "observed", "model", "lower", "upper"});
  add("residual_quantiles", {"stream", "expected", "residual"});
  add("residual_autocorrelation", {"stream", "lag", "autocorrelation", "limit"});
  return tables;
}

}  // namespace cli
