#include "models.hpp"

#include "assessment.hpp"
#include "choices.hpp"
#include "terminal.hpp"

#include <pugmark/analysis/applicability.hpp>
#include <pugmark/io/roles.hpp>
#include <pugmark/select/selection.hpp>

#include <utility>

namespace cli {

namespace {

Names stream_columns(const Modelling& modelling) {
  Names columns;
  for (const auto& families : stream_choices(modelling.streams))
    pugmark::detail::locate_names(families.front().columns, columns);
  return columns;
}

/// Whether a stream's zeros mean that the animal has not moved.
bool holds_lengths(const pugmark::detail::Stream::Description& about) {
  const std::string key = io::name_key(about.column);
  const auto has = [&](const char* word) { return key.find(word) != std::string::npos; };
  return (about.support == Support::positive || about.support == Support::positive_or_zero) &&
         (key == "sl" || std::ranges::any_of(
                             std::array{"step", "dist", "displacement", "speed", "velocity"}, has));
}

/// Loads a stream's columns, and returns it under each of its families.
Streams load_families(DataSet& data, std::vector<pugmark::detail::StreamChoice> families,
                      const Modelling& modelling) {
  const std::string column = families.front().columns.front();
  const bool labels = families.front().family == "categorical";
  for (pugmark::detail::StreamChoice& choice : families) {
    if ((choice.family == "categorical") != labels)
      throw InputError("stream '", column, "' cannot be both labels and numbers");
    if (labels) choice.levels = data.levels(column, true);
  }
  Index zeros = 0;
  for (const std::string& name : families.front().columns) zeros = data.load_stream(name, labels);
  if (zeros > 0 && holds_lengths(pugmark::detail::stream_by_name(families.front())->about))
    zeros -= data.check_for_stalls(column, modelling.zeros != "mass");
  const auto positive = [](const pugmark::detail::StreamChoice& choice) {
    return pugmark::detail::stream_by_name(choice)->about.support == Support::positive;
  };
  if (zeros > 0 && std::ranges::any_of(families, positive)) {
    if (modelling.zeros == "missing") {
      data.make_zeros_missing(column);
      zeros = 0;
    } else {
      note(concatenate(
          "Added a zero mass for the ", counted(zeros, "zero"), " of '", column, "'",
          modelling.zeros == "mass" ? "" : ", no larger in a state than in one with a smaller mean",
          "; --zeros missing would leave them out."));
    }
  }
  Streams streams;
  for (pugmark::detail::StreamChoice& choice : families) {
    choice.zero_mass = zeros > 0 && positive(choice);
    streams.push_back(pugmark::detail::stream_by_name(choice));
  }
  return streams;
}

/// Every combination of the streams' families.
std::vector<Streams> load_emissions(DataSet& data, const Modelling& modelling) {
  std::vector<Streams> emissions(1);
  for (const auto& choices : stream_choices(modelling.streams)) {
    const Streams families = load_families(data, choices, modelling);
    for (const Streams& so_far : std::exchange(emissions, {})) {
      for (const auto& family : families) emissions.emplace_back(so_far).push_back(family);
    }
  }
  return emissions;
}

InputError damaged_record(const Options& options, const io::Json::exception& error) {
  return InputError("cannot use '", options.model,
                    "' as a model: its record of the data is damaged (", error.what(), ")");
}

}  // namespace

Study::Study(const Options& options, const std::string& default_states)
    : data(options, stream_columns(options.modelling), io::Json::object()) {
  const Modelling& modelling = options.modelling;
  Candidates grid{
      .states = counts_of("--states", modelling.states.empty() ? default_states : modelling.states),
      .emissions = load_emissions(data, modelling),
      .transitions = {},
      .initial = initial_of(modelling.initial),
      .groups = counts_of("--groups", modelling.groups),
      .dwells = dwells_of(modelling.dwell)};
  for (const std::string& text :
       modelling.transitions.empty() ? Words{"homogeneous"} : modelling.transitions)
    grid.transitions.push_back(io::parse_transition(text, data.vocabulary()));
  models = grid.models();
  for (const std::string& text : modelling.effects) {
    const EffectChoice choice = effect_of(text);
    const pugmark::detail::Effect effect = io::parse_effect(choice.formula, data.vocabulary());
    for (Model& model : models) io::add_effect(model, choice.column, choice.parameter, effect);
  }
  if (!modelling.known.empty())
    static_cast<void>(data.sheet().index(modelling.known));  // names a wrong column
  Names loaded;
  for (Model& model : models) {
    if (!model.transition().is_markov() && model.states() == 2 &&
        !model.transition().covariates().empty() && models.size() == 1) {
      throw InputError(
          "with dwell times, --transition only says which state comes next, and of two there is no "
          "choice; fit more states, or leave one of the options out");
    }
    model.known_states = modelling.known;
    constrain(model, modelling);
    const std::string needs = model.transition().formula() + quoted_list(model.covariates());
    if (std::ranges::count(loaded, needs) == 0) data.load_covariates(model);
    loaded.push_back(needs);
  }
}

FitOptions search_options(const Options& options, const std::string& label) {
  return {.starts = options.modelling.starts,
          .effort = options.modelling.effort,
          .seed = options.seed,
          .threads = options.threads,
          .progress =
              [&label](const Progress& progress) {
                show_progress(label, progress.fits, progress.planned);
                return true;
              },
          .ordered_zeros = options.modelling.zeros != "mass"};
}

io::Json model_json(const Fitted<>& fitted, const DataSet& data, const Options& options) {
  io::Json json = io::to_json(fitted);
  json["fit"].update({{"seed", options.seed},
                      {"starts", options.modelling.starts},
                      {"effort", options.modelling.effort}});
  json["data"] = data.record();
  if (const CovariateRanges ranges = covariate_ranges(fitted.model, data.tracks()); !ranges.empty())
    json["data"]["ranges"] = ranges;
  return json;
}

io::ModelFile read_model(const Options& options, bool to_inspect) {
  io::ModelFile saved = io::load_model(options.model);
  const bool unfinished =
      saved.status == Status::iteration_limit || saved.status == Status::cancelled;
  if (unfinished && !to_inspect && !options.force)
    throw InputError("'", options.model, "' did not converge: ", saved.message,
                     ". Fit it again, or add --force");
  if (!saved.message.empty())
    note(concatenate("Warning: this model did not converge: ", saved.message, "."));
  return saved;
}

Options with_saved_rows(const io::ModelFile& saved, Options options) {
  const auto text = [&](const char* place) {
    const io::Json value = saved.json.value(io::Json::json_pointer{place}, io::Json{});
    return value.is_string() ? value.get<std::string>() : "";
  };
  const bool chosen =
      !options.reading.where.empty() || !(options.preparing.from + options.preparing.to).empty();
  if (chosen || std::filesystem::path{text("/data/source")}.filename() !=
                    std::filesystem::path{options.reading.path}.filename())
    return options;
  for (const io::Json& condition : saved.json.at("data").value("where", io::Json::array()))
    options.reading.where.push_back(condition);
  options.preparing.from = text("/data/from");
  options.preparing.to = text("/data/to");
  return options;
}

DataSet data_for(const io::ModelFile& saved, const Options& options, bool observations) try {
  const io::Json record = saved.json.value("data", io::Json::object());
  DataSet data{
      options,
      observations || record.value("prepared", false) ? saved.model.layout().columns() : Names{},
      record};
  data.load_covariates(saved.model);
  for (const pugmark::detail::Margin& margin :
       observations ? saved.model.layout().margins() : std::vector<pugmark::detail::Margin>{}) {
    const auto& about = margin.stream->about;
    Index zeros = data.load_stream(about.column, !about.levels.empty());
    const std::string mode =
        options.modelling.zeros.empty() ? record.value("zeros", "") : options.modelling.zeros;
    const bool has_mass = about.support != Support::positive;
    // Where the fit had no zeros at all, even a short run of them is not the animal's doing.
    const Index least_steps = has_mass || mode == "missing" ? MotionlessRun::long_steps : 2;
    if (zeros > 0 && holds_lengths(about))
      zeros -= data.check_for_stalls(about.column, mode != "mass" || !has_mass, least_steps);
    const bool unwanted =
        options.modelling.zeros == "missing" && about.support == Support::positive_or_zero;
    // A model without a zero mass can say nothing of a zero.
    if (zeros > 0 && (unwanted || about.support == Support::positive))
      data.make_zeros_missing(about.column);
  }
  return data;
} catch (const io::Json::exception& error) {
  throw damaged_record(options, error);
}

void apply_to(const DataSet& data, io::ModelFile& saved, const Options& options) {
  const Tracks& tracks = data.tracks();
  try {
    if (!options.force) {
      require_familiar_covariates(
          saved.json.value(io::Json::json_pointer{"/data/ranges"}, CovariateRanges{}), tracks);
      require_applicable(saved.model, tracks);
    }
  } catch (const Inapplicable& error) {
    // An odd individual in the very data that was fitted is for the fit's checks to point out.
    if (!is_own_data(saved, tracks))
      throw InputError(error.what(), ". If the data is as it should be, add --force");
  } catch (const io::Json::exception& error) {
    throw damaged_record(options, error);
  }
  for (const auto& [column, labels] : pugmark::detail::unseen_levels(saved.model, tracks))
    note(concatenate("Estimated the random intercepts of ",
                     counted(std::ssize(labels), "new level"), " of '", column,
                     "' from their own rows."));
  saved.model = with_new_levels(saved.model, tracks, options.threads);
}

}  // namespace cli
