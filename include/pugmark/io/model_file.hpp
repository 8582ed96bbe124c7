#pragma once

#include <pugmark/chain/continuous_time.hpp>
#include <pugmark/detail/emission/by_name.hpp>
#include <pugmark/io/model_json.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

// Reading the files that model_json.hpp writes.

namespace pugmark::io {

/// JSON has no infinity or NaN, and writes null for them.
inline double number_or(const Json& json, double otherwise) {
  return json.is_null() ? otherwise : json.get<double>();
}

namespace detail {

inline int count_in(const Json& json) {
  if (json.is_number_unsigned() && json.get<std::uint64_t>() <= std::numeric_limits<int>::max())
    return json;
  throw InputError("it has ", json.dump().substr(0, 40), " where a count is needed");
}

/// As a list of groups, whether there are several or one.
inline Json groups_of(const Json& json) {
  return json.contains("groups")
             ? json.at("groups")
             : Json::array({{{"weight", 1}, {"transition", json.at("transition")}}});
}

inline std::shared_ptr<const pugmark::detail::Stream> stream_of(const Json& json) {
  const Json trials = json.value("trials", Json{});
  return pugmark::detail::stream_by_name(
      {.columns = json.value("columns", Names{json.at("column").get<std::string>()}),
       .family = json.at("family"),
       .zero_mass = json.at("parameters").contains("zero_mass"),
       .unit = json.value("rounded", 0.0),
       .trials = trials.is_number() ? trials.get<double>() : missing,
       .trials_column = trials.is_string() ? trials.get<std::string>() : "",
       .levels = json.value("levels", Names{})});
}

/// For the formula of a transition or an effect.
inline Vocabulary vocabulary_of(const Json& owner) {
  if (owner.value("kind", "") == "custom" ||
      owner.at("formula").get<std::string>().find("custom(") != std::string::npos)
    throw InputError("it has a program's own policy; load it into a Model that has it");
  return {.levels = [owner](const std::string& column, bool forced) {
    Names levels = forced ? owner.at("levels").at(column).get<Names>() : Names{};
    std::erase(levels, "");
    return levels;
  }};
}

inline Transition chain_of(const Json& json) {
  const std::string formula = json.at("formula");
  if (!json.contains("elapsed")) return parse_transition(formula, vocabulary_of(json));
  return Transition{ContinuousTime{
      json.at("elapsed").get<std::string>(),
      parse_transition(call_of("continuous", formula).value_or(formula), vocabulary_of(json))}};
}

/// The policies that a file names, without values.
inline Model structure_of(const Json& json) {
  Streams streams;
  for (const Json& stream : json.at("streams")) streams.push_back(stream_of(stream));
  const Json& states = json.at("states");
  if (!states.is_number_unsigned() || states > max_states)
    throw InputError("'states' is ", states.dump(), "; it must be 1 to ", max_states);
  Initial initial;
  if (json.at("initial") == "stationary") initial = Initial{StationaryInitial{}};
  if (json.value("initial_fixed", false))
    initial = Initial{FixedInitial{json.at("initial").get<Numbers>()}};
  Model model =
      Hmm{states.get<int>(), streams, chain_of(groups_of(json).at(0).at("transition")), initial};
  for (const Json& effect : json.value("effects", Json::array())) {
    add_effect(model, effect.at("column").get<std::string>(),
               effect.at("parameter").get<std::string>(),
               parse_effect(effect.at("formula").get<std::string>(), vocabulary_of(effect)));
  }
  if (json.contains("dwell")) model.set_dwell(Streams{stream_of(json.at("dwell"))});
  return model;
}

inline void expect_entries(const Json& json, std::string_view what, Index count) {
  if (std::ssize(json) != count)
    throw InputError(what, " has ", json.size(), " entries where ", count, " are needed");
}

inline void read_part(const Json& json, Index part, const pugmark::detail::Stream& stream,
                      Model& model) {
  const std::string& column = stream.about.column;
  if (json.at("column") != column || json.at("family") != stream.about.family)
    throw InputError("stream ", json.at("column").dump(), " is ", json.at("family").dump(),
                     ", not '", column, "' as ", stream.about.family);
  const Range rows = model.layout().part(part);
  expect_entries(json.at("parameters"), concatenate("'parameters' of stream '", column, "'"),
                 rows.size);
  const Json fixed_in = json.value("fixed_in", Json::object());
  const Json shared = json.value("shared", Json::object());
  const Names fixed = json.value("fixed", Names{});
  for (Index k = rows.first; k < rows.end(); ++k) {
    const pugmark::detail::Layout::Row row = model.layout().rows()[k];
    const std::string key = key_of(row, stream);
    const Numbers values = json.at("parameters").at(key);
    expect_entries(values, concatenate("'", key, "' of stream '", column, "'"), model.states());
    model.set(row.column, row.name, values);
    if (std::ranges::count(fixed, key) > 0) model.fix(row.column, row.name, values);
    for (const Json& number : fixed_in.value(key, Json::array())) {
      const int state = count_in(number);
      pugmark::detail::expect_index("fixed_in", Index{state} - 1, model.states());
      Numbers one(values.size(), missing);
      one[state - 1] = values[state - 1];
      model.fix(row.column, row.name, one);
    }
    for (const Json& pair : shared.value(key, Json::array()))
      model.share(row.column, row.name, {count_in(pair.at(0)) - 1, count_in(pair.at(1)) - 1});
  }
}

inline void read_penalties(const Json& rows, Matrix& penalties) {
  expect_entries(rows, "'penalties'", penalties.rows());
  for (Index k = 0; const Json& row : rows) {
    expect_entries(row, "a row of 'penalties'", penalties.cols());
    for (Index column = 0; const Json& cell : row) {
      penalties(k, column) = number_or(cell, missing);
      if (penalties(k, column++) <= 0)
        throw InputError("a penalty is ", cell.dump(), "; it must be positive");
    }
    ++k;
  }
}

inline void read_states(const Json& json, Model& model) {
  expect_entries(json.at("streams"), "'streams'", std::ssize(model.streams()));
  Index part = 0;
  for (const Json& stream : json.at("streams")) {
    read_part(stream, part, *model.streams()[part], model);
    ++part;
  }
  if (json.contains("dwell") == model.transition().is_markov())
    throw InputError("only one of it and the model given has dwell times");
  if (json.contains("dwell")) read_part(json.at("dwell"), part, *model.layout().dwell(), model);
  const Json effects = json.value("effects", Json::array());
  expect_entries(effects, "'effects'", std::ssize(model.layout().effects()));
  for (std::size_t k = 0; const Json& effect : effects) {
    if (effect.contains("as_index")) model.read_as_index(k + 1, effect.at("as_index"));
    model.set_centres(k++, effect.at("centres"));
  }
  model.known_states = json.value("known_states", "");
  if (!model.has_smooths()) return;
  read_penalties(json.at("penalties").at("emission"), model.parameters().emission_penalties);
  read_penalties(json.at("penalties").at("transition"), model.parameters().transition_penalties);
}

inline void read_transition(const Json& transition, int group, Model& model) {
  if (transition.at("terms") != Json(model.transition().terms())) {
    throw InputError("its terms ", transition.at("terms").dump(), " are not those of ",
                     model.transition().formula(),
                     "; if a program composed them, load it into a Model that has them");
  }
  if (const Transition& given = model.transition();
      (transition.value("kind", "") == "custom" || !given.rule().about.softmax) &&
      transition.at("formula") != given.formula())
    throw InputError("its chain is ", transition.at("formula").dump(), ", not ", given.formula());
  if (transition.contains("as_index")) model.read_as_index(0, transition.at("as_index"));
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

/// In format 1, a term that read a column as a number got the index of its level instead, if
/// another term of the formula read it as levels. The coefficients mean nothing otherwise, so that
/// is kept.
inline void migrate_format_1(Json& json) {
  const auto keep_indices = [](Json& owner) {
    if (owner.contains("levels")) owner["as_index"] = Json(owner["levels"]);
  };
  if (json.contains("transition")) keep_indices(json["transition"]);
  for (std::size_t k = 0; json.contains("groups") && k < json["groups"].size(); ++k)
    keep_indices(json["groups"].at(k).at("transition"));
  for (std::size_t k = 0; json.contains("effects") && k < json["effects"].size(); ++k)
    keep_indices(json["effects"].at(k));
  json["version"] = 2;
}

inline FitSummary summary_of(const Json& json) {
  FitSummary summary;
  if (!json.contains("fit")) return summary;
  const Json& fit = json.at("fit");
  summary = {number_or(json.at("log_likelihood"), -infinity),
             json.at("free_parameters"),
             count_in(fit.at("observed_rows")),
             count_in(fit.at("iterations")),
             Status::converged,
             fit.at("message"),
             {count_in(fit.at("fits")),
              count_in(fit.at("reached_best")),
              count_in(fit.at("collapsed")),
              {}}};
  while (summary.status != Status::failed && fit.at("status") != to_text(summary.status))
    summary.status = static_cast<Status>(static_cast<int>(summary.status) + 1);
  for (const Json& other : fit.at("other_maxima"))
    summary.evidence.other_maxima.push_back({other.at(0), count_in(other.at(1))});
  for (const Json& smooth : fit.value("smooths", Json::array()))
    summary.smooths.push_back(
        {smooth.at("label"), smooth.at("penalty"), smooth.at("effective_parameters")});
  for (const Json& move : fit.value("runaway_logits", Json::array()))
    summary.runaway_logits.push_back({count_in(move.at(0)) - 1, count_in(move.at(1)) - 1});
  if (const Json pooling = fit.value("pooling", Json{}); !pooling.is_null())
    summary.pooling = {count_in(pooling.at("draws")), count_in(pooling.at("fits")),
                       number_or(pooling.at("first_log_likelihood"), missing)};
  return summary;
}

}  // namespace detail

inline constexpr std::size_t max_model_bytes = 20'000'000;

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
    Json json = Json::parse(text, [](int depth, auto /*event*/, const Json& /*value*/) {
      if (depth > 16) throw InputError("it is nested more deeply than any model");
      return true;
    });
    if (!json.is_object() || json.value("format", "") != "pugmark model")
      throw InputError("it is not a pugmark model file, which `pugmark fit -o` writes");
    if (json.at("version") == 1) detail::migrate_format_1(json);
    if (const Json& version = json.at("version"); version != model_file_version) {
      throw InputError("its format is version ", version.dump(),
                       ", and this pugmark reads versions 1 to ", model_file_version,
                       "; use a newer pugmark");
    }
    Model model = structure ? *structure : detail::structure_of(json);
    detail::read_states(json, model);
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
  return parse_model(read_bytes(path, max_model_bytes), path.string(), structure);
}

}  // namespace pugmark::io
