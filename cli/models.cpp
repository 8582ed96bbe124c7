#include "models.hpp"

#include "terminal.hpp"

#include <utility>

namespace cli {

namespace {

using io::detail::split_outside;

struct StreamChoice {
  std::string column;
  Words families;
};

std::vector<StreamChoice> stream_choices(const Words& given) {
  std::vector<StreamChoice> choices;
  for (const std::string& text : given.empty() ? Words{"step:gamma", "angle:von_mises"} : given) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos || colon + 1 == text.size())
      throw InputError("--stream ", text, ": write COLUMN:FAMILY, such as step:gamma");
    StreamChoice& choice = choices.emplace_back(StreamChoice{text.substr(0, colon), {}});
    for (const auto family : split_outside(std::string_view{text}.substr(colon + 1), ',')) {
      std::string& name = choice.families.emplace_back(family);
      std::ranges::transform(name, name.begin(), io::lower_case);
      stream_by_name(choice.column, name, false);  // refuses a wrong name before the file is read
    }
  }
  return choices;
}

Names columns_of(const std::vector<StreamChoice>& choices) {
  Names columns;
  for (const StreamChoice& choice : choices) columns.push_back(choice.column);
  return columns;
}

/// Such as 3, 2:5 or 2,4.
std::vector<int> counts_of(const std::string& option, const std::string& text) {
  const auto refusal = [&] {
    return InputError(option, " ", text, ": give a whole number from 1 to ", max_states,
                      ", a range such as 2:5, or a list such as 2,4");
  };
  if (text.find_first_not_of("0123456789:, ") != std::string::npos ||
      text.find_first_of("0123456789") != 0 || !io::is_digit(text.back()))
    throw refusal();
  std::vector<int> counts;
  for (const auto range : split_outside(text, ',')) {
    const auto ends = split_outside(range, ':');
    const double first = io::plain_number(ends.front()).value_or(0);
    const double last = io::plain_number(ends.back()).value_or(0);
    if (ends.size() > 2 || first < 1 || last < first || last > max_states) throw refusal();
    for (auto count = static_cast<int>(first); count <= last; ++count) counts.push_back(count);
  }
  return counts;
}

Numbers numbers_of(const std::string& option, std::string_view list) {
  Numbers values;
  for (const auto text : split_outside(list, ','))
    values.push_back(text == "pi" ? pi : io::detail::number_in(option, text, false));
  return values;
}

Initial initial_of(const std::string& text) {
  if (text == "estimated") return Initial{};
  if (text == "stationary") return Initial{StationaryInitial{}};
  return Initial{
      FixedInitial{numbers_of("--initial takes estimated, stationary or probabilities", text)}};
}

void fix_parameters(Model& model, const Words& fixed) {
  for (const std::string_view text : fixed) {
    const std::size_t equals = text.rfind('=');
    const std::size_t colon = text.substr(0, equals).rfind(':');
    if (equals == std::string_view::npos || colon == std::string_view::npos) {
      throw InputError("--fix ", text, ": write COLUMN:PARAMETER=VALUE, such as angle:mean=0");
    }
    model.fix(text.substr(0, colon), text.substr(colon + 1, equals - colon - 1),
              numbers_of("--fix", text.substr(equals + 1)));
  }
}

/// Loads the streams, and returns every combination of their families.
std::vector<Streams> load_emissions(DataSet& data, const Modelling& modelling) {
  std::vector<Streams> emissions(1);
  for (const StreamChoice& choice : stream_choices(modelling.streams)) {
    const auto positive = [&](const std::string& family) {
      return stream_by_name(choice.column, family, false)->about.support == Support::positive;
    };
    Index zeros = data.load_stream(choice.column);
    if (zeros > 0 && std::ranges::any_of(choice.families, positive)) {
      if (modelling.zeros == "missing") {
        data.make_zeros_missing(choice.column);
        zeros = 0;
      } else {
        note(concatenate("Added a zero mass for the ", counted(zeros, "zero"), " of '",
                         choice.column, "'; --zeros missing would leave them out."));
      }
    }
    for (const Streams& so_far : std::exchange(emissions, {})) {
      for (const std::string& family : choice.families) {
        emissions.emplace_back(so_far).push_back(
            stream_by_name(choice.column, family, zeros > 0 && positive(family)));
      }
    }
  }
  return emissions;
}

}  // namespace

Study::Study(const Options& options, const std::string& default_states)
    : data(options, columns_of(stream_choices(options.modelling.streams)), io::Json::object()) {
  const Modelling& modelling = options.modelling;
  const std::vector<int> states =
      counts_of("--states", modelling.states.empty() ? default_states : modelling.states);
  const io::Vocabulary vocabulary{
      .is_column = [&](std::string_view name) { return data.has_column(name); },
      .levels = [&](const std::string& column,
                    bool forced) { return data.levels(column, forced); }};
  std::vector<Transition> transitions;
  for (const std::string& text :
       modelling.transitions.empty() ? Words{"homogeneous"} : modelling.transitions) {
    data.load_covariates(transitions.emplace_back(io::parse_transition(text, vocabulary)));
  }
  for (const Streams& emission : load_emissions(data, modelling)) {
    for (const Transition& transition : transitions) {
      for (const int groups : counts_of("--groups", modelling.groups)) {
        for (const int count : states) {
          models.push_back(Hmm{count, emission, transition, initial_of(modelling.initial)});
          models.back().set_groups(groups);
          fix_parameters(models.back(), modelling.fixed);
        }
      }
    }
  }
}

FitOptions search_options(const Options& options, const std::string& label) {
  return {.starts = options.modelling.starts,
          .effort = options.modelling.effort,
          .seed = options.seed,
          .threads = options.threads,
          .progress = [&label](const Progress& progress) {
            show_progress(label, progress.fits, progress.planned);
            return true;
          }};
}

io::Json model_json(const Fitted<>& fitted, const DataSet& data, const Options& options) {
  io::Json json = io::to_json(fitted);
  json["fit"].update({{"seed", options.seed},
                      {"starts", options.modelling.starts},
                      {"effort", options.modelling.effort}});
  json["data"] = data.record();
  return json;
}

io::ModelFile read_model(const Options& options) {
  io::ModelFile saved = io::load_model(options.model);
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
  Names columns;
  for (const auto& stream : saved.model.streams()) columns.push_back(stream->about.column);
  DataSet data{options, observations || record.value("prepared", false) ? columns : Names{},
               record};
  data.load_covariates(saved.model.transition());
  for (const auto& stream : observations ? saved.model.streams() : Streams{}) {
    const bool zeros = data.load_stream(stream->about.column) > 0;
    const bool unwanted =
        options.modelling.zeros == "missing" && stream->about.support == Support::positive_or_zero;
    // A model without a zero mass can say nothing of a zero.
    if (zeros && (unwanted || stream->about.support == Support::positive))
      data.make_zeros_missing(stream->about.column);
  }
  return data;
} catch (const io::Json::exception& error) {
  throw InputError("cannot use '", options.model,
                   "' as a model: its record of the data is damaged (", error.what(), ")");
}

}  // namespace cli
