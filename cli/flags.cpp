#include "flags.hpp"

#include <pugmark/io/duration.hpp>
#include <pugmark/study/read.hpp>

namespace cli {

using pugmark::study::Recipe;

namespace {

/// A flag that is neither on nor off unless it is given; --flag=false turns it off.
void add_switch(CLI::App* app, const std::string& name, std::optional<bool>& state,
                const std::string& help) {
  app->add_flag_function(name, [&state](std::int64_t count) { state = count > 0; }, help);
}

/// One of the names, which are in the order of the enumerators.
template <class Enum>
void add_choice(CLI::App* app, const std::string& name, std::optional<Enum>& choice,
                std::span<const std::string_view> names, const std::string& help) {
  const auto choose = [&choice, names](const std::string& text) {
    choice = static_cast<Enum>(std::ranges::find(names, text) - names.begin());
  };
  app->add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(Words{names.begin(), names.end()}, CLI::ignore_case));
}

}  // namespace

CLI::Option* add_repeated(CLI::App* app, const std::string& name, Words& words,
                          const std::string& help) {
  return app->add_option(name, words, help)->allow_extra_args(false);
}

void add_duration(CLI::App* app, const std::string& name, std::optional<double>& seconds,
                  const std::string& help) {
  app->add_option_function<std::string>(
      name, [&seconds](const std::string& text) { seconds = pugmark::io::parse_duration(text); },
      help);
}

void add_reading(CLI::App* app, Options& options, bool required) {
  Recipe& recipe = options.recipe;
  app->add_option("file", options.files,
                  "A table, gzipped or not, a workbook or a GIS file; - for standard input; "
                  "several are joined")
      ->required(required);
  app->option_defaults()->group("Reading");
  app->add_option("--id", recipe.id,
                  "The individual's column, or columns A,B; 'none' for one individual");
  app->add_option("--track", recipe.track,
                  "The column of trips or deployments, which no step joins; 'none' for none");
  add_repeated(app, "--time", recipe.time,
               "DATE, YEAR,DAY or YEAR,MONTH,DAY, then any TIME or H,M,S; 'none' for none");
  app->add_option("--time-format", recipe.time_format, "As for strptime, such as '%d.%m.%Y %H:%M'");
  app->add_option(
      "--time-zone", recipe.time_zone,
      "That of the file's times, such as Europe/Berlin or +01:00; they are converted to UTC");
  app->add_option("--time-unit", recipe.time_unit,
                  "Of times that are numbers, such as ms, h or 0.04s");
  add_choice(app, "--date-order", recipe.date_order, pugmark::io::date_order_names,
             "For dates that read two ways");
  add_repeated(
      app, "--where", recipe.where,
      "Keep rows with COLUMN=VALUE, or !=, <, >, <=, >=; repeats; 'none' drops a model's own");
  add_repeated(app, "--missing-values,--missing", recipe.missing_values,
               "Cells that are missing, such as -999,ND; 'none' for no more than NA and its like")
      ->delimiter(',');
  app->add_option("--layer,--sheet", recipe.layer, "Of a workbook or a GIS file that has several");
  app->add_option("--encoding", recipe.encoding, "Any that iconv knows (UTF-8)");
  app->option_defaults()->group("Options");
}

void add_fixes(CLI::App* app, Recipe& recipe) {
  app->option_defaults()->group("Preparing fixes");
  auto* lon = app->add_option("--lon", recipe.lon, "Longitude's column; steps are then in metres");
  lon->needs(app->add_option("--lat", recipe.lat, "Latitude's column")->needs(lon));
  auto* x = app->add_option("--x", recipe.x, "Planar x's column")->excludes(lon);
  x->needs(app->add_option("--y", recipe.y, "Planar y's column")->needs(x));
  add_duration(app, "--interval", recipe.interval,
               "Between rows, such as 1h or 30min; inferred unless given");
  add_duration(app, "--max-gap", recipe.max_gap, "A longer gap starts a new track (24 intervals)");
  app->add_option("--from", recipe.from,
                  "The first date or time to keep, such as 2005-03-20; 'none' drops a model's own");
  app->add_option("--to", recipe.to, "The last");
  app->add_option("--max-speed", recipe.max_speed,
                  "Drop fixes that need more metres per second than this");
  add_switch(app, "--keep-outliers", recipe.keep_outliers,
             "Keep the fixes that the file marks as outliers, and impossible moves");
  app->option_defaults()->group("Options");
}

void add_preparing(CLI::App* app, Recipe& recipe) {
  add_fixes(app, recipe);
  app->option_defaults()->group("Preparing fixes");
  app->add_option("--tolerance", recipe.tolerance,
                  "The share of an interval that a step's duration may be off (0.25)");
  add_switch(app, "--interpolate", recipe.interpolate,
             "Interpolate positions at the regular times");
  app->add_option(
      "--goal", recipe.goal,
      "Add `goal`, the turn toward a place X,Y or a compass bearing (degrees, or their column)");
  app->option_defaults()->group("Options");
}

void add_location_error(CLI::App* app, Recipe& recipe) {
  app->add_option("--location-error", recipe.location_error,
                  "A standard deviation in metres for the fixes that state none, or its column, or "
                  "columns X,Y; 'none' ignores the file's errors")
      ->group("Preparing fixes");
}

void add_imputing(CLI::App* app, Recipe& recipe) {
  add_preparing(app, recipe);
  add_location_error(app, recipe);
  app->add_option("--imputations", recipe.imputations,
                  "How many tracks to draw from behind the fixes; 0 takes the fixes as exact (32 "
                  "if they have errors or are irregular)")
      ->transform(decimal<int>())
      ->group("Preparing fixes");
}

void add_seed_and_threads(CLI::App* app, Options& options) {
  add_count(app, "--seed", options.search.seed, "(1)");
  add_count(app, "--threads", options.threads, "One per core unless given; the result is the same")
      ->check(CLI::Range(0, 1024));
}

void add_fill(CLI::App* app, Recipe& recipe) {
  add_switch(app, "--fill", recipe.fill, "Fill missing covariates from the row before");
}

void add_gaps(CLI::App* app, Recipe& recipe) {
  add_choice(app, "--zeros", recipe.zeros, pugmark::study::zeros_names,
             "Zeros in a positive stream get a mass that never rises with the mean (ordered), "
             "any mass, or are missing");
  add_repeated(app, "--lengths", recipe.lengths,
               "A stream whose zeros mean no movement, or 'none'; repeats (those named like step, "
               "distance or speed)");
  add_fill(app, recipe);
}

void add_state_names(CLI::App* app, Recipe& recipe) {
  add_repeated(app, "--state-names", recipe.state_names, "Such as resting,travelling")
      ->delimiter(',');
}

void add_reporting(CLI::App* app, Options& options) {
  app->add_option("--tables", options.tables, "A folder for the figures' numbers, as tidy tables");
  add_state_names(app, options.recipe);
  const auto set_units = [&recipe = options.recipe](const Words& texts) {
    for (const std::string& text : texts) pugmark::study::set_unit(recipe, text);
  };
  app->add_option_function<Words>("--unit", set_units, "COLUMN=UNIT, for the axes; repeats")
      ->allow_extra_args(false);
}

void add_modelling(CLI::App* app, Options& options) {
  pugmark::study::Specification& model = options.specification;
  add_reading(app, options);
  add_imputing(app, options.recipe);
  app->option_defaults()->group("Model");
  add_repeated(app, "--stream", model.streams,
               "COLUMN:FAMILY; repeats (step:gamma and angle:von_mises)");
  app->add_option("--states", model.states, "How many states");
  add_repeated(app, "--transition", model.transitions, "A sum of terms (homogeneous)");
  add_repeated(app, "--effect", model.effects,
               "'COLUMN:PARAMETER ~ TERMS', such as 'step:mean ~ habitat'; repeats");
  app->add_flag("--continuous-time", model.continuous_time,
                "The rows keep their own times, and the transitions have rates per hour");
  app->add_option("--dwell", model.dwell,
                  "How long bouts last: geometric, poisson or negative_binomial (geometric)");
  app->add_option("--groups", model.groups,
                  "Hidden groups of individuals, each with its own transitions (1)");
  app->add_option("--initial", model.initial,
                  "estimated, stationary, or probabilities such as 0.5,0.5");
  add_repeated(app, "--fix", model.fix,
               "COLUMN:PARAMETER=VALUE[,VALUE...], such as angle:mean=pi,free; repeats");
  add_repeated(app, "--share", model.share,
               "COLUMN:PARAMETER[=STATE,STATE...]: one value for all or some states; repeats");
  add_repeated(app, "--forbid", model.forbid, "FROM:TO, a transition that cannot happen; repeats");
  app->add_option("--known", model.known,
                  "A column with the state's number or name where it is known");
  add_gaps(app, options.recipe);
  app->option_defaults()->group("Search");
  add_count(app, "--starts", options.search.starts,
            "How many fits to run; the search decides unless given")
      ->check(CLI::Range(1, 1'000'000));
  app->add_option("--effort", options.search.effort, "Scales how long the search goes on (1)")
      ->check(CLI::PositiveNumber);
  add_seed_and_threads(app, options);
  app->option_defaults()->group("Report");
  app->add_option("--report", options.page, "The HTML page to write");
  add_reporting(app, options);
  app->option_defaults()->group("Options");
}

}  // namespace cli
