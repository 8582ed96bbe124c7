#pragma once

#include <pugmark/emission/by_name.hpp>
#include <pugmark/fit/result.hpp>
#include <pugmark/io/formula.hpp>
#include <pugmark/io/output.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

// Models as versioned JSON. docs/model-file.md describes the format.

namespace pugmark::io {

using Json = nlohmann::ordered_json;

inline constexpr int model_file_version = 1;

/// JSON has no infinity or NaN, and writes null for them.
inline double number_or(const Json& json, double otherwise) {
  return json.is_null() ? otherwise : json.get<double>();
}

namespace detail {

inline Numbers to_numbers(const Vector& values) { return {values.begin(), values.end()}; }

/// One word for a policy, as other programs name it.
inline std::string kind_of(const Transition& transition) {
  const std::string formula = transition.formula();
  if (transition.memoryless()) return "mixture";
  for (const char* kind : {"sinusoidal", "quadratic", "hourly", "block"}) {
    if (call_of(kind, formula) &&
        split_outside(formula, '+').size() + split_outside(formula, ':').size() == 2)
      return kind;
  }
  return transition.covariates().empty() ? "homogeneous" : "logistic";
}

inline Json transition_json(const Model& model, int group) {
  const Transition& transition = model.transition();
  Json json{{"kind", kind_of(transition)},
            {"formula", transition.formula()},
            {"terms", transition.terms()}};
  if (!transition.levels().empty()) json["levels"] = transition.levels();
  if (transition.cycle()) json["time_step"] = model.time_step;
  for (int from = 0; from < model.parameters().origins(); ++from) {
    for (int to = 0; to < model.states(); ++to)
      json["logits"][from][to] = to_numbers(model.logits(from, to, group));
  }
  return json;
}

inline Json stream_json(const Model& model, std::size_t s) {
  const auto& about = model.streams()[s]->about;
  Json json{{"column", about.column}, {"family", about.family}};
  for (Index row = model.offset(s); const Parameter& parameter : about.parameters) {
    json["parameters"][std::string{parameter.name}] =
        to_numbers(model.get(about.column, parameter.name));
    if (model.is_fixed(row++)) json["fixed"].push_back(parameter.name);
  }
  return json;
}

/// As a list of groups, whether there are several or one.
inline Json groups_of(const Json& json) {
  return json.contains("groups")
             ? json.at("groups")
             : Json::array({{{"weight", 1}, {"transition", json.at("transition")}}});
}

/// The policies that a file names, without values.
inline Model structure_of(const Json& json) {
  Streams streams;
  for (const Json& stream : json.at("streams")) {
    streams.push_back(stream_by_name(stream.at("column"), stream.at("family"),
                                     stream.at("parameters").contains("zero_mass")));
  }
  const Json transition = groups_of(json).at(0).at("transition");
  Vocabulary vocabulary;
  vocabulary.levels = [&](const std::string& column, bool forced) {
    return forced ? transition.at("levels").at(column).get<Names>() : Names{};
  };
  const std::string formula = transition.at("formula");
  if (formula.find("custom(") != std::string::npos)
    throw InputError("its transition policy is a program's own; load it into a Model that has it");
  const Json& states = json.at("states");
  if (!states.is_number_unsigned() || states > max_states)
    throw InputError("'states' is ", states.dump(), "; it must be 1 to ", max_states);
  Initial initial;
  if (json.at("initial") == "stationary") initial = Initial{StationaryInitial{}};
  if (json.value("initial_fixed", false))
    initial = Initial{FixedInitial{json.at("initial").get<Numbers>()}};
  return Hmm{states.get<int>(), streams, parse_transition(formula, vocabulary), initial};
}

inline void expect_entries(const Json& json, std::string_view what, Index count) {
  if (std::ssize(json) != count)
    throw InputError(what, " has ", json.size(), " entries where ", count, " are needed");
}

inline void read_streams(const Json& streams, Model& model) {
  expect_entries(streams, "'streams'", std::ssize(model.streams()));
  for (const Json& stream : streams) {
    const std::string column = stream.at("column");
    const std::string& family = model.streams()[model.stream_index(column)]->about.family;
    if (stream.at("family") != family)
      throw InputError("stream '", column, "' is ", stream.at("family").dump(), ", not ", family);
    for (const auto& parameter : stream.at("parameters").items()) {
      expect_entries(parameter.value(),
                     concatenate("'", parameter.key(), "' of stream '", column, "'"),
                     model.states());
      model.set(column, parameter.key(), parameter.value());
    }
    for (const std::string& name : stream.value("fixed", Names{}))
      model.fix(column, name, to_numbers(model.get(column, name)));
  }
  model.require_values();
}

inline void read_transition(const Json& transition, int group, Model& model) {
  if (transition.at("terms") != Json(model.transition().terms())) {
    throw InputError("its terms ", transition.at("terms").dump(), " are not those of ",
                     model.transition().formula());
  }
  model.time_step = number_or(transition.value("time_step", Json{}), missing);
  expect_entries(transition.at("logits"), "'logits'", model.parameters().origins());
  for (int from = 0; const Json& row : transition.at("logits")) {
    expect_entries(row, "a row of 'logits'", model.states());
    for (int to = 0; const Json& cell : row) {
      Numbers logits;
      for (const Json& logit : cell) logits.push_back(number_or(logit, -infinity));
      model.set_logits(from, to++, logits, group);
    }
    ++from;
  }
}

inline FitSummary summary_of(const Json& json) {
  FitSummary summary;
  if (!json.contains("fit")) return summary;
  const Json& fit = json.at("fit");
  summary = {number_or(json.at("log_likelihood"), -infinity),
             json.at("free_parameters"),
             fit.at("observed_rows"),
             fit.at("iterations"),
             Status::converged,
             fit.at("message"),
             {fit.at("fits"), fit.at("reached_best"), fit.at("collapsed"), {}}};
  while (summary.status != Status::failed && fit.at("status") != to_text(summary.status))
    summary.status = static_cast<Status>(static_cast<int>(summary.status) + 1);
  for (const Json& other : fit.at("other_maxima"))
    summary.evidence.other_maxima.push_back({other.at(0), other.at(1)});
  return summary;
}

}  // namespace detail

inline Json to_json(const Model& model) {
  model.require_values();
  Json json{
      {"format", "pugmark model"}, {"version", model_file_version}, {"states", model.states()}};
  for (std::size_t s = 0; s < model.streams().size(); ++s)
    json["streams"].push_back(detail::stream_json(model, s));
  if (model.groups() == 1) json["transition"] = detail::transition_json(model, 0);
  for (int group = 0; group < model.groups() && model.groups() > 1; ++group) {
    json["groups"].push_back({{"weight", model.parameters().group_weights[group]},
                              {"transition", detail::transition_json(model, group)}});
  }
  json["initial"] = model.initial_kind() == Initial::Kind::stationary
                        ? Json("stationary")
                        : Json(detail::to_numbers(model.parameters().initial));
  if (model.initial_kind() == Initial::Kind::fixed) json["initial_fixed"] = true;
  return json;
}

template <AnyModel M>
Json to_json(const Fitted<M>& fitted) {
  Json json = to_json(fitted.model);
  json.update({{"log_likelihood", fitted.log_likelihood},
               {"free_parameters", fitted.free_parameters},
               {"aic", fitted.aic()},
               {"bic", fitted.bic()}});
  Json others = Json::array();
  for (const auto& [value, fits] : fitted.evidence.other_maxima) others.push_back({value, fits});
  json["fit"] = {
      {"status", to_text(fitted.status)},       {"message", fitted.message},
      {"observed_rows", fitted.observed_rows},  {"iterations", fitted.iterations},
      {"fits", fitted.evidence.fits},           {"reached_best", fitted.evidence.reached_best},
      {"collapsed", fitted.evidence.collapsed}, {"other_maxima", others}};
  return json;
}

/// Indented, with each list of numbers on one line.
inline std::string json_text(const Json& json) {
  const std::string wide = json.dump(2, ' ', false, Json::error_handler_t::replace);
  std::string text;
  bool in_numbers = false;
  for (std::size_t start = 0, end = 0; start < wide.size(); start = end + 1) {
    end = std::min(wide.find('\n', start), wide.size());
    const std::string_view line = std::string_view{wide}.substr(start, end - start);
    const std::string_view content = trimmed(line);
    const bool number =
        is_digit(content.front()) || content.front() == '-' || content.front() == 'n';
    if (number || (in_numbers && content.front() == ']')) {
      text.append(number && in_numbers ? " " : "").append(content);
    } else {
      text.append(start == 0 ? "" : "\n").append(line);
    }
    in_numbers = number;
  }
  return text + '\n';
}

/// A Model or a Fitted.
template <class Saved>
void save_model(const std::filesystem::path& path, const Saved& model) {
  write_file(path, json_text(to_json(model)));
}

struct ModelFile : Fitted<> {
  Json json;  ///< all of the file
};

/// A model with a program's own policies needs `structure`: the same model, without values.
inline ModelFile parse_model(std::string_view text, const std::string& source,
                             const std::optional<Model>& structure = {}) {
  const auto refusal = [&](std::string_view reason) {
    return InputError("cannot use '", source, "' as a model: ", reason);
  };
  try {
    const Json json = Json::parse(text, [](int depth, auto /*event*/, const Json& /*value*/) {
      if (depth > 16) throw InputError("it is nested more deeply than any model");
      return true;
    });
    if (!json.is_object() || json.value("format", "") != "pugmark model")
      throw InputError("it is not a pugmark model file, which `pugmark fit -o` writes");
    if (const Json& version = json.at("version"); version != model_file_version) {
      throw InputError("its format is version ", version.dump(),
                       ", and this pugmark reads version ", model_file_version,
                       "; use a newer pugmark");
    }
    Model model = structure ? *structure : detail::structure_of(json);
    detail::read_streams(json.at("streams"), model);
    const Json groups = detail::groups_of(json);
    model.set_groups(static_cast<int>(groups.size()));
    Numbers weights;
    for (const Json& group : groups) {
      detail::read_transition(group.at("transition"), static_cast<int>(weights.size()), model);
      weights.push_back(group.at("weight"));
    }
    model.set_group_weights(weights);
    if (json.at("initial") != "stationary" || model.initial_kind() != Initial::Kind::stationary)
      model.set_initial(json.at("initial"));
    return {{detail::summary_of(json), std::move(model)}, json};
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw refusal(concatenate("it is damaged (", what.substr(what.find("] ") + 2, 200),
                              "); restore it, or fit the model again"));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

inline ModelFile load_model(const std::filesystem::path& path,
                            const std::optional<Model>& structure = {}) {
  return parse_model(read_bytes(path), path.string(), structure);
}

}  // namespace pugmark::io
