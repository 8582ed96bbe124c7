#pragma once

// Writing models as versioned JSON. docs/model-file.md describes the format.

#include <pugmark/fit/result.hpp>
#include <pugmark/io/formula.hpp>
#include <pugmark/io/output.hpp>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

namespace pugmark::io {

using Json = nlohmann::ordered_json;

inline constexpr int model_file_version = 2;

namespace detail {

inline Numbers to_numbers(const Vector& values) { return {values.begin(), values.end()}; }

/// One word for a policy, as other programs name it.
inline std::string kind_of(const Transition& transition) {
  const std::string formula = transition.formula();
  if (transition.is_continuous()) return "continuous";
  if (!transition.rule().about.softmax) return "custom";
  if (transition.memoryless()) return "mixture";
  for (const char* kind : {"sinusoidal", "quadratic", "hourly", "block"}) {
    if (call_of(kind, formula) &&
        split_outside(formula, '+').size() + split_outside(formula, ':').size() == 2)
      return kind;
  }
  return transition.covariates().empty() ? "homogeneous" : "logistic";
}

/// What a formula's text leaves out.
inline void add_levels(const Formula& formula, Json& json) {
  Levels levels;
  for (const auto& input : formula.inputs()) {
    if (!input.is_number()) levels.emplace(input.column, input.levels);
  }
  if (!levels.empty()) json["levels"] = levels;
  if (!formula.as_index().empty()) json["as_index"] = formula.as_index();
}

inline Json transition_json(const Model& model, int group) {
  const Transition& transition = model.transition();
  Json json{{"kind", kind_of(transition)},
            {"formula", transition.formula()},
            {"terms", transition.terms()}};
  add_levels(transition, json);
  if (transition.is_continuous()) json["elapsed"] = transition.wait_column();
  if (transition.cycle()) json["time_step"] = model.time_step;
  for (int from = 0; from < model.parameters().origins(); ++from) {
    for (int to = 0; to < model.states(); ++to)
      json["logits"][from][to] = to_numbers(model.logits(from, to, group));
  }
  return json;
}

/// A parameter of one of several columns carries that column's name.
inline std::string key_of(const pugmark::detail::Layout::Row& row,
                          const pugmark::detail::Stream& stream) {
  return row.column == stream.about.column ? row.name : concatenate(row.column, ":", row.name);
}

/// A stream, or the dwell times.
inline Json part_json(const Model& model, Index part, const pugmark::detail::Stream& stream) {
  const auto& about = stream.about;
  Json json{{"column", about.column}, {"family", about.family}};
  if (!about.margins.empty()) json["columns"] = stream.inputs();
  if (about.unit > 0) json["rounded"] = about.unit;
  if (!about.levels.empty()) json["levels"] = about.levels;
  if (!is_missing(about.trials)) json["trials"] = about.trials;
  if (!about.trials_column.empty()) json["trials"] = about.trials_column;
  const Range rows = model.layout().part(part);
  for (Index row = rows.first; row < rows.end(); ++row) {
    const std::string key = key_of(model.layout().rows()[row], stream);
    json["parameters"][key] = to_numbers(model.parameters().emission.row(row));
    std::vector<int> fixed;
    for (int state = 0; state < model.states(); ++state) {
      if (model.is_fixed(row, state)) fixed.push_back(state + 1);
      if (model.leader(row, state) != state)
        json["shared"][key].push_back({model.leader(row, state) + 1, state + 1});
    }
    if (std::ssize(fixed) == model.states()) {
      json["fixed"].push_back(key);
    } else if (!fixed.empty()) {
      json["fixed_in"][key] = fixed;
    }
  }
  return json;
}

inline Json rows_of(const Matrix& matrix) {
  Json rows = Json::array();
  for (const auto row : matrix.rowwise()) rows.push_back(to_numbers(row));
  return rows;
}

inline Json effect_json(const Model& model, const pugmark::detail::Effect& effect) {
  const pugmark::detail::Layout::Row& base = model.layout().rows()[model.layout().base_row(effect)];
  Json json{{"column", base.column},
            {"parameter", base.name},
            {"formula", effect.formula()},
            {"centres", effect.centres}};
  add_levels(effect.terms, json);
  return json;
}

}  // namespace detail

inline Json to_json(const Model& model) {
  model.require_values();
  Json json{
      {"format", "pugmark model"}, {"version", model_file_version}, {"states", model.states()}};
  for (std::size_t s = 0; s < model.streams().size(); ++s)
    json["streams"].push_back(detail::part_json(model, static_cast<Index>(s), *model.streams()[s]));
  for (const pugmark::detail::Effect& effect : model.layout().effects())
    json["effects"].push_back(detail::effect_json(model, effect));
  if (model.layout().dwell() != nullptr)
    json["dwell"] = detail::part_json(model, std::ssize(model.streams()), *model.layout().dwell());
  if (!model.known_states.empty()) json["known_states"] = model.known_states;
  if (model.has_smooths()) {
    json["penalties"] = {{"emission", detail::rows_of(model.parameters().emission_penalties)},
                         {"transition", detail::rows_of(model.parameters().transition_penalties)}};
  }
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
  json.update(
      {{"log_likelihood", fitted.log_likelihood},
       {"free_parameters", fitted.smooths.empty() ? Json(std::lround(fitted.free_parameters))
                                                  : Json(fitted.free_parameters)},
       {"aic", fitted.aic()},
       {"bic", fitted.bic()}});
  Json others = Json::array();
  for (const auto& [value, fits] : fitted.evidence.other_maxima) others.push_back({value, fits});
  json["fit"] = {
      {"status", to_text(fitted.status)},       {"message", fitted.message},
      {"observed_rows", fitted.observed_rows},  {"iterations", fitted.iterations},
      {"fits", fitted.evidence.fits},           {"reached_best", fitted.evidence.reached_best},
      {"collapsed", fitted.evidence.collapsed}, {"other_maxima", others}};
  for (const auto& [label, penalty, count] : fitted.smooths)
    json["fit"]["smooths"].push_back(
        {{"label", label}, {"penalty", penalty}, {"effective_parameters", count}});
  for (const auto [from, to] : fitted.runaway_logits)
    json["fit"]["runaway_logits"].push_back({from + 1, to + 1});
  if (const auto& [draws, fits, first] = fitted.pooling; draws > 0)
    json["fit"]["pooling"] = {{"draws", draws}, {"fits", fits}, {"first_log_likelihood", first}};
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
  require_format(path, Content::model);
  write_file(path, json_text(to_json(model)));
}

}  // namespace pugmark::io
