// Li and Bolker (2017): the seven model types on one panther.   panther [FILE [ANIMAL]]

#include "data.hpp"
#include "models.hpp"

#include <cstdio>

using namespace pugmark;

int main(int argc, char** argv) try {
  if (argc < 2) std::puts("No file given: this panther is simulated.");
  const Tracks tracks = argc < 2 ? panther::simulate_animal()
                                 : panther::read_animal(argv[1], argc > 2 ? argv[2] : "1");
  std::vector<std::pair<std::string, Fitted<>>> fits;
  double best = infinity;
  for (const auto& type : panther::model_types()) {
    for (int count = 2; count <= 4; ++count) {
      fits.emplace_back(type.name,
                        fit_direct<Model>(Hmm{count, LogNormal{"step"}, type.transition}, tracks));
      if (fits.back().second.converged()) best = std::min(best, fits.back().second.bic());
    }
  }
  for (const auto& [name, fit] : fits) {
    std::printf("%-20s %d %12.3f %4d %8.1f %s\n", name.c_str(), fit.model.states(),
                fit.log_likelihood, fit.free_parameters, fit.bic() - best,
                std::string{to_text(fit.status)}.c_str());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
