#include "support/reference.hpp"

namespace reference {

namespace {

Tracks tracks_of(const std::string& name) {
  if (name.starts_with("elk")) {
    return io::read_tracks(shared_path("data/elk_steps.csv"), {"step", "angle", "water"},
                           {.id = "id"});
  }
  if (name.starts_with("bluefin")) {
    return io::read_tracks(shared_path("data/bluefin_steps.csv"), {"distance_km", "anomaly"},
                           {.id = "id"});
  }
  return panther_one();
}

Streams stream_of(const Json& stream) {
  const std::string column = stream["column"];
  const bool zeros = stream["parameters"].contains("zero_mass");
  const std::map<std::string, Streams> families{
      {"lognormal", streams_of(LogNormal{column})},
      {"exponential", streams_of(Exponential{column})},
      {"gamma", zeros ? streams_of(ZeroInflated{Gamma{column}}) : streams_of(Gamma{column})},
      {"weibull", zeros ? streams_of(ZeroInflated{Weibull{column}}) : streams_of(Weibull{column})},
      {"von_mises", streams_of(VonMises{column})},
      {"wrapped_cauchy", streams_of(WrappedCauchy{column})}};
  return families.at(stream["family"]);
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
  for (const Json& stream : json["streams"]) streams.push_back(stream_of(stream).front());
  const Json& transition = json["transition"];
  const auto count = static_cast<int>(transition["logits"].size());
  const Model blank = Hmm{count, streams, transition_of(transition)};
  Model model = blank;
  for (const Json& stream : json["streams"]) {
    for (const auto& parameter : stream["parameters"].items()) {
      model.set(stream["column"].get<std::string>(), parameter.key(), parameter.value());
    }
  }
  for (int k = 0; k < count * count; ++k)
    model.set_logits(k / count, k % count, transition["logits"][k / count][k % count]);
  model.set_initial(json["initial"]);
  return {json, tracks_of(name), blank, model};
}

}  // namespace reference
