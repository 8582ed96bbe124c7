#pragma once

#include <pugmark/pugmark.hpp>

#include <string>
#include <vector>

namespace panther {

using namespace pugmark;

struct ModelType {
  std::string name;
  Transition transition;
  int most_states = max_states;
};

/// The seven types of the paper's Figure 3, from the simplest.
inline std::vector<ModelType> model_types() {
  return {{"mixture", Transition{Memoryless{Homogeneous{}}}},
          {"sinusoidal mixture", Transition{Memoryless{Sinusoidal{"hour"}}}},
          {"homogeneous", Transition{Homogeneous{}}},
          {"block", Transition{Block{"hour", {{21, 6}, {7, 16}, {17, 20}}}}},
          {"quadratic", Transition{Quadratic{"hour"}}},
          {"sinusoidal", Transition{Sinusoidal{"hour"}}},
          {"hourly", Transition{Hourly{"hour"}}, 4}};
}

/// Each type at each number of states, with log-normal steps.
inline std::vector<Model> figure_3_models(int fewest, int most) {
  std::vector<Model> models;
  for (const ModelType& type : model_types()) {
    for (int count = fewest; count <= std::min(most, type.most_states); ++count) {
      models.push_back(Hmm{count, LogNormal{"step"}, type.transition});
    }
  }
  return models;
}

}  // namespace panther
