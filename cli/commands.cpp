// The subcommands, with their own flags and help. Each is a few calls of the study layer.

#include "commands.hpp"

#include "flags.hpp"
#include "outputs.hpp"
#include "terminal.hpp"

#include <map>

namespace cli {

namespace {

constexpr const char* vocabulary =
    R"(Families: gamma, lognormal, weibull, exponential, von_mises, wrapped_cauchy, normal, student_t, beta,
inflated_beta, poisson, negative_binomial, bernoulli, binomial(TRIALS or their column), categorical,
rounded(FAMILY[, unit=1]), and for columns A,B: multivariate_normal.
Terms: a column of numbers or labels, factor(C), a:b, sinusoidal(C[, period=24, harmonics=1]),
quadratic(C), hourly(C), block(C, 21-6, 7-16, 17-20), spline(C[, k=10]), cyclic(C[, period=24, k=10]),
random(C), and for a mean angle, toward(C). A clock time or timestamp serves as hour of day; fixes
also have `hour` and `solar_hour`. mixture(TERMS) has no memory.

)";

CLI::App* add_command(CLI::App& app, Options& options, const std::string& name,
                      const std::string& summary, const std::string& output,
                      const std::string& examples) {
  CLI::App* command = app.add_subcommand(name, summary)->footer(examples);
  command->add_option("-o,--output", options.output, output);
  return command;
}

void add_preparation_commands(CLI::App& app, Options& options) {
  auto* prepare =
      add_command(app, options, "prepare", "Turn a tag's fixes into regular steps and turns",
                  "The table to write", R"(Examples:
  pugmark prepare movebank_export.csv -o steps.csv
  pugmark prepare collar.csv --time Date,Time --lon Long --lat Lat --interval 4h --from 2005-03-20)");
  add_reading(prepare, options);
  add_preparing(prepare, options.recipe);
  prepare->add_flag("--solar", options.solar, "Add solar_hour, for times in UTC");

  auto* locate = add_command(
      app, options, "locate", "Estimate the track behind noisy, irregular fixes",
      "The table to write",
      R"(It writes id, time, x, y, sd_x and sd_y: at the time of each row, or with --interval, at regular times.
`pugmark fit` needs no such step.

Examples:
  pugmark locate argos.csv --interval 2h -o positions.csv
  pugmark locate collar.csv --location-error 15)");
  add_reading(locate, options);
  add_fixes(locate, options.recipe);
  locate->get_option("--interval")->description("Between the positions, such as 2h");
  add_location_error(locate, options.recipe);
  add_seed_and_threads(locate, options);

  auto* dives = add_command(app, options, "dives", "Turn a time-depth record into a table of dives",
                            "The table to write", R"(Examples:
  pugmark dives record.csv --threshold 20 --events buzz -o dives.csv
  pugmark dives record.csv --states decoded_dives.csv -o samples.csv)");
  add_reading(dives, options);
  dives->add_option("--depth", options.depth, "The depth's column");
  dives->add_option("--threshold", options.threshold, "A dive goes deeper than this")
      ->capture_default_str();
  dives->add_option("--surface,--offset", options.surface,
                    "What the sensor reads at the surface; estimated unless given");
  add_duration(dives, "--min-duration", options.min_duration,
               "Drop shorter dives, such as 10s (three samples)");
  dives->add_option("--states", options.states,
                    "The decoded dives; writes the record's rows with their dive and its state");
  add_duration(dives, "--max-gap", options.recipe.max_gap,
               "A longer time without a depth starts a new track (1h)");
  add_repeated(dives, "--events", options.events, "A column to sum over each dive; repeats");
}

void add_fitting_commands(CLI::App& app, Options& options) {
  auto* fit = add_command(app, options, "fit", "Fit a model, with no starting values needed",
                          "The model file to write", std::string{vocabulary} + R"(Examples:
  pugmark fit movebank_export.csv
  pugmark fit steps.csv --states 3 --transition 'sinusoidal(hour) + temperature' -o model.json
  pugmark fit dives.csv --stream duration:gamma --stream buzz:poisson --groups 2)");
  add_modelling(fit, options);
  fit->add_flag("--json", options.json, "Print the model file in place of the summary");

  auto* select = add_command(
      app, options, "select", "Fit several models and rank them", "The table to write, as CSV",
      std::string{vocabulary} +
          R"(--states and --groups take ranges (2:4 states unless given), --transition repeats, and a stream or
--dwell may list several families.

Example:
  pugmark select steps.csv --states 2:5 --stream step:gamma,lognormal \
      --transition homogeneous --transition 'sinusoidal(hour)' --best model.json)");
  add_modelling(select, options);
  select->preparse_callback([&options](std::size_t) { options.specification.states = "2:4"; });
  select->add_option("--best", options.best, "The file to write the best model to");
  select->add_option("--criterion", options.criterion, "What makes a model best")
      ->transform(CLI::IsMember({"aic", "bic", "icl"}, CLI::ignore_case))
      ->capture_default_str();
  select
      ->add_option("--cross-validate", options.cross_validate,
                   "Add the cross-validated log-likelihood")
      ->check(CLI::IsMember({"track", "time"}));
  add_count(select, "--folds", options.folds, "For cross-validation")->capture_default_str();
  select->add_flag("--json", options.json, "Print a list of the model files in place of the table");
}

/// A model file, and a file to apply it to.
void add_application(CLI::App* app, Options& options) {
  app->add_option("model", options.model, "A model file")->required();
  add_reading(app, options);
  add_imputing(app, options.recipe);
  add_gaps(app, options.recipe);
  app->add_flag("--force", options.force,
                "Go on even if the model did not converge, or does not seem to describe the data");
}

void add_applying_commands(CLI::App& app, Options& options) {
  auto* decode = add_command(
      app, options, "decode", "Add the state and each state's probability to a table's rows",
      "The table to write, or for GIS a .geojson or .gpkg file",
      R"(The file is read, filtered and prepared as the model's was. All its rows come back as they were.

Example:
  pugmark decode model.json new_collar.csv -o states.csv)");
  add_application(decode, options);
  add_state_names(decode, options.recipe);
  decode->add_flag("--local", options.local,
                   "Each row's most probable state, not the most probable path");

  auto* forecast = add_command(
      app, options, "forecast", "Forecast each individual's states and observations",
      "The table to write",
      R"(The forecast starts after each individual's last observed row. Any rows after that one give the
covariates to come; beyond them the time of a cycle moves on, and other covariates stay as they were.

Example:
  pugmark forecast model.json collar.csv --steps 48 --quantiles 0.1,0.5,0.9)");
  add_application(forecast, options);
  add_count(forecast, "--steps", options.steps, "How many rows ahead")->capture_default_str();
  forecast->add_option("--quantiles", options.quantiles, "(0.025,0.5,0.975)")
      ->delimiter(',')
      ->allow_extra_args(false);

  auto* report =
      add_command(app, options, "report", "Write one self-contained page of figures and tables",
                  "The page to write", R"(Example:
  pugmark report model.json collar.csv --state-names resting,travelling -o report.html)");
  add_application(report, options);
  add_reporting(report, options);

  auto* simulate =
      add_command(app, options, "simulate", "Simulate tracks from a model", "The table to write",
                  R"(With a file, the tracks take its rows and covariates.

Examples:
  pugmark simulate model.json --tracks 5 --rows 2000 --positions -o simulated.csv
  pugmark simulate model.json steps.csv --seed 7)");
  simulate->add_option("model", options.model, "A model file")->required();
  add_reading(simulate, options, false);
  add_imputing(simulate, options.recipe);
  add_fill(simulate, options.recipe);
  add_count(simulate, "--rows", options.rows, "Per track")
      ->check(CLI::Range(1, 50'000'000))
      ->capture_default_str()
      ->excludes("file");
  add_count(simulate, "--tracks", options.tracks, "One individual each")
      ->check(CLI::Range(1, 50'000'000))
      ->capture_default_str()
      ->excludes("file");
  add_count(simulate, "--seed", options.search.seed, "(1)");
  simulate->add_flag("--positions", options.positions, "Add x and y");
  simulate->add_option("--gps-error", options.gps_error,
                       "The standard deviation of each coordinate; steps and turns then show it");
  simulate
      ->add_option("--collar", options.collar,
                   "LON,LAT: write timed fixes around this place, in place of steps")
      ->delimiter(',')
      ->expected(2)
      ->excludes("file");
}

}  // namespace

}  // namespace cli

int cli::run(int argc, char** argv) {
  return cli::guarded([&] {
    using cli::Options;
    Options options;
    CLI::App app{"Hidden Markov models for animal movement and behaviour.", "pugmark"};
    app.set_version_flag("--version", "pugmark " PUGMARK_VERSION);
    app.footer("Start with: pugmark fit collar.csv\nEach subcommand has its own --help.");
    app.require_subcommand(0, 1);
    cli::add_preparation_commands(app, options);
    cli::add_fitting_commands(app, options);
    cli::add_applying_commands(app, options);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : cli::bad_input;
    }
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return cli::bad_input;
    }
    using pugmark::io::Content;
    const std::map<std::string, std::pair<int (*)(const Options&), Content>> commands{
        {"prepare", {cli::prepare, Content::table}},
        {"locate", {cli::locate, Content::table}},
        {"dives", {cli::dives, Content::table}},
        {"fit", {cli::fit, Content::model}},
        {"select", {cli::select, Content::table}},
        {"decode", {cli::decode, Content::table}},
        {"simulate", {cli::simulate, Content::table}},
        {"forecast", {cli::forecast, Content::table}},
        {"report", {cli::report, Content::page}}};
    const auto [command, output] = commands.at(app.get_subcommands().front()->get_name());
    cli::check_outputs(options, output, command == cli::decode);
    return command(options);
  });
}
