// One of two files that are built for different processors. FIRST is defined for the one with
// main().

#include <pugmark/emission/normal.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/model/hmm.hpp>

#include <exception>

using namespace pugmark;

namespace {

Model two_normals() {
  Hmm model{states<2>, Normal{"y"}};
  model.set<0, "mean">(0, 3);
  model.set<0, "sd">(1);
  return model;
}

}  // namespace

Matrix from_the_other(const Tracks& tracks);
int states_in(const Model& model);

#ifdef FIRST
int main() try {
  const Tracks tracks{{{"y", {0.1, 2.5, 1.5, 3, -1, 0, 2, 4, 1}}}};
  const Matrix own = smoothed_probabilities(two_normals(), tracks);
  return (own - from_the_other(tracks)).norm() < 1e-12 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}

// The linker drops this unless it is asked for.
extern "C" int passes_a_model() { return states_in(two_normals()); }
#else
Matrix from_the_other(const Tracks& tracks) {
  return smoothed_probabilities(two_normals(), tracks);
}

int states_in(const Model& model) { return model.states(); }
#endif
