// Follows an animal's state as its fixes arrive, as a tag or a base station would. The model is
// set by hand here, and the steps are made up; a real program would load a fitted one.

#include <pugmark/pugmark.hpp>

#include <cstdio>

using namespace pugmark;

int main() try {
  Hmm model{states<2>, Joint{Gamma{"step"}, VonMises{"angle"}}};
  model.set("step", "mean", {20, 400});
  model.set("step", "sd", {15, 200});
  model.set("angle", "mean", {pi, 0});
  model.set("angle", "concentration", {0.5, 3});
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});

  Filter filter{model};  // filter.columns() is step, angle
  for (const auto& [step, angle] :
       {std::pair{12.0, 2.9}, {95.0, 0.4}, {missing, missing}, {510.0, -0.1}}) {
    const Vector& probabilities = filter.push({step, angle});
    std::printf("travelling with probability %.3f\n", probabilities[1]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
