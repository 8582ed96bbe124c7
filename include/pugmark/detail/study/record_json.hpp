#pragma once

#include <pugmark/io/model_json.hpp>
#include <pugmark/study/data.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

// The `data` key of a model file. Format 1 has a subset of the same keys, so one reader serves
// both.

namespace pugmark::inline PUGMARK_ISA::study::detail {

inline io::Json record_json(const DataRecord& record) {
  const Recipe& recipe = record.recipe;
  io::Json json{{"source", record.source},
                {"id", recipe.id},
                {"where", recipe.where},
                {"rows", record.rows},
                {"zeros", zeros_names[static_cast<int>(recipe.zeros.value_or(Zeros::ordered))]},
                {"fill", recipe.fill.value_or(false)},
                {"prepared", record.prepared}};
  const auto put = [&](const char* key, const auto& value) {
    if (!value.empty()) json[key] = value;
  };
  const auto put_number = [&](const char* key, std::optional<double> value) {
    if (value && std::isfinite(*value)) json[key] = *value;
  };
  put("encoding", recipe.encoding);
  put("layer", recipe.layer);
  put("missing_values", recipe.missing_values);
  if (record.found_id) json["found_id"] = true;
  put("track", recipe.track);
  put("time", recipe.time);
  put("time_format", recipe.time_format);
  put("time_zone", recipe.time_zone);
  put("time_unit", recipe.time_unit);
  put("clock", record.clock);
  put("own", record.own);
  if (recipe.keep_outliers.value_or(false)) json["keep_outliers"] = true;
  if (recipe.date_order)
    json["date_order"] = io::date_order_names[static_cast<int>(*recipe.date_order)];
  put_number("interval", recipe.interval);
  if (record.prepared) {
    json["position"] = Names{recipe.lon + recipe.x, recipe.lat + recipe.y};
    json["geographic"] = !recipe.lon.empty();
    json["interpolate"] = recipe.interpolate.value_or(false);
    if (recipe.imputations != 0)
      json["imputations"] =
          recipe.imputations ? io::Json(*recipe.imputations) : io::Json("if needed");
    if (recipe.imputations > 0) json["seed"] = recipe.seed.value_or(1);
  }
  if (record.reprepared) json["reprepared"] = true;
  put_number("tolerance", recipe.tolerance);
  put_number("max_gap", recipe.max_gap);
  put_number("max_speed", recipe.max_speed);
  put("from", recipe.from);
  put("to", recipe.to);
  put("location_error", recipe.location_error);
  put("goal", recipe.goal);
  put("lengths", recipe.lengths);
  put("state_names", recipe.state_names);
  put("units", recipe.units);
  put("numbered", record.numbered);
  put("notes", record.notes);
  put("ranges", record.ranges);
  return json;
}

/// The enumerator that a key names, if the key is there.
template <class Enum>
std::optional<Enum> named_in(const io::Json& json, const char* key,
                             const std::array<std::string_view, 3>& names) {
  if (!json.contains(key)) return std::nullopt;
  const std::string name = json.at(key);
  const auto* found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError("'", key, "' is '", name, "', and not one of ", quoted_list(names));
  return static_cast<Enum>(found - names.begin());
}

inline DataRecord record_of(const io::Json& json) {
  DataRecord record;
  Recipe& recipe = record.recipe;
  const auto get = [&](const char* key, auto& value) {
    if (json.contains(key)) json.at(key).get_to(value);
  };
  const auto get_optional = [&]<class Value>(const char* key, std::optional<Value>& value) {
    if (json.contains(key)) get(key, value.emplace());
  };
  if (!json.is_object()) throw InputError("'data' is not an object");
  get("source", record.source);
  get("rows", record.rows);
  get("prepared", record.prepared);
  get("reprepared", record.reprepared);
  get("numbered", record.numbered);
  get("ranges", record.ranges);
  get("notes", record.notes);
  get("encoding", recipe.encoding);
  get("id", recipe.id);
  get("found_id", record.found_id);
  get("clock", record.clock);
  get("own", record.own);
  get("layer", recipe.layer);
  get("missing_values", recipe.missing_values);
  get("track", recipe.track);
  get("time", recipe.time);
  get("time_format", recipe.time_format);
  get("time_zone", recipe.time_zone);
  get("time_unit", recipe.time_unit);
  get_optional("keep_outliers", recipe.keep_outliers);
  get("where", recipe.where);
  get("from", recipe.from);
  get("to", recipe.to);
  get("location_error", recipe.location_error);
  get_optional("seed", recipe.seed);
  if (const io::Json count = json.value("imputations", io::Json(0));
      record.prepared && count != "if needed")
    recipe.imputations = count.get<int>();
  get("goal", recipe.goal);
  get("lengths", recipe.lengths);
  get("state_names", recipe.state_names);
  get("units", recipe.units);
  get_optional("interval", recipe.interval);
  get_optional("max_gap", recipe.max_gap);
  get_optional("tolerance", recipe.tolerance);
  get_optional("max_speed", recipe.max_speed);
  get_optional("interpolate", recipe.interpolate);
  get_optional("fill", recipe.fill);
  recipe.date_order = named_in<io::DateOrder>(json, "date_order", io::date_order_names);
  recipe.zeros = named_in<Zeros>(json, "zeros", zeros_names);
  if (json.contains("position")) {
    const bool geographic = json.value("geographic", false);
    json.at("position").at(0).get_to(geographic ? recipe.lon : recipe.x);
    json.at("position").at(1).get_to(geographic ? recipe.lat : recipe.y);
  }
  return record;
}

}  // namespace pugmark::inline PUGMARK_ISA::study::detail
