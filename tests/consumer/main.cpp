#include "truth.hpp"

#include <pugmark/core.hpp>

#include <boost/version.hpp>

#include <cstdio>

int main() try {
  using namespace pugmark;
  const auto fitted = fit(Hmm{states<2>, Gamma{"step"}}, simulated_steps());
  const double mean = fitted.model.get("step", "mean")[1];
  std::printf("Boost %d: mean %.1f\n", BOOST_VERSION, mean);
  return fitted.converged() && std::abs(mean - 400) < 20 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
