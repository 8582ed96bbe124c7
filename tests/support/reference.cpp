#include "support/reference.hpp"

#include <pugmark/detail/emission/by_name.hpp>

namespace reference {

namespace {

Tracks tracks_of(const std::string& name, const Json& json) {
  if (name.starts_with("elk")) {
    return io::read_tracks(shared_path("data/elk_steps.csv"), {"step", "angle", "water"},
                           {.id = "id"});
  }
  if (name.starts_with("bluefin")) {
    return io::read_tracks(shared_path("data/bluefin_steps.csv"), {"distance_km", "anomaly"},
                           {.id = "id"});
  }
  if (name.starts_with("pilot")) {
    Names columns;
    for (const Json& stream : json["streams"]) columns.push_back(stream["column"]);
    return io::read_tracks(shared_path("data/pilot_whale_dives.csv"), columns, {.id = "ind"});
  }
  return panther_one();
}

Transition transition_of(const Json& transition) {
  const Names terms = transition["terms"];
  const std::map<std::string, Transition> policies{
      {"homogeneous", Transition{}},
      {"block", Transition{Block{"hour", {{21, 6}, {7, 16}, {17, 20}}}}},
      {"quadratic", Transition{Quadratic{"hour"}}},
      {"sinusoidal", Transition{Sinusoidal{"hour"}}},
      {"hourly", Transition{Hourly{"hour"}}},
      {"logistic", Transition{Logistic{Names{terms.begin() + 1, terms.end()}}}}};
  return policies.at(transition["kind"]);
}

}  // namespace

Case load(const std::string& name) {
  const Json json = Json::parse(std::ifstream{shared_path("reference/" + name + ".json")});
  Streams streams;
  for (const Json& stream : json["streams"])
    streams.push_back(detail::stream_by_name({{stream["column"].get<std::string>()},
                                              stream["family"],
                                              stream["parameters"].contains("zero_mass")}));
  const Json groups = json.value(
      "groups", Json::array({{{"weight", 1}, {"transition", json.value("transition", Json{})}}}));
  const auto count = static_cast<int>(groups[0]["transition"]["logits"].size());
  const bool stationary = json["initial"] == "stationary";
  Model blank = Hmm{count, streams, transition_of(groups[0]["transition"]),
                    stationary ? Initial{StationaryInitial{}} : Initial{}};
  blank.set_groups(static_cast<int>(groups.size()));
  if (name.starts_with("pilot")) blank.fix("breath.headchange", "mean", {0});
  Model model = blank;
  for (const Json& stream : json["streams"]) {
    for (const auto& parameter : stream["parameters"].items()) {
      model.set(stream["column"].get<std::string>(), parameter.key(), parameter.value());
    }
  }
  Numbers weights;
  for (int g = 0; const Json& group : groups) {
    for (int k = 0; k < count * count; ++k)
      model.set_logits(k / count, k % count, group["transition"]["logits"][k / count][k % count],
                       g);
    weights.push_back(group["weight"]);
    ++g;
  }
  model.set_group_weights(weights);
  if (!stationary) model.set_initial(json["initial"]);
  return {json, tracks_of(name, json), blank, model};
}

}  // namespace reference
