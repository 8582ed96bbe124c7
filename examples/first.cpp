#include <pugmark/core.hpp>

#include <cstdio>

using namespace pugmark;

int main() try {
  const Tracks tracks{{{"step", {12, 8, 21, 15, 410, 380, 520, 450, 17, 9, 14, 470}},
                       {"angle", {2.9, -2, 1.1, 3, 0.1, -0.3, 0.2, 0, -2.6, 1.9, -1, 0.4}}}};
  const Hmm model{states<2>, Joint{Gamma{"step"}, VonMises{"angle"}}};
  const auto fitted = fit(model, tracks);  // no starting values
  for (const int state : viterbi(fitted.model, tracks)) std::printf("%d ", state + 1);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
