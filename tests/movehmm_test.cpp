// Simulated data that is kept in the project, against what moveHMM computed from it.

#include "support/catch.hpp"

#include <pugmark/io/read.hpp>
#include <pugmark/pugmark.hpp>

#include <nlohmann/json.hpp>

using namespace pugmark;

TEST_CASE("moveHMM's likelihood, states, residuals, intervals and maximum", "[movehmm]") {
  const auto theirs = nlohmann::json::parse(io::read_bytes("tests/movehmm/values.json"));
  const Tracks tracks =
      io::read_tracks("tests/movehmm/steps.csv", {"step", "angle", "heat"}, {.id = "id"});
  const Model blank =
      Hmm{2, Joint{ZeroInflated{Gamma{"step"}}, VonMises{"angle"}}, Logistic{"heat"}};
  Model model = blank;
  for (std::size_t k = 0; const char* name : {"mean", "sd", "zero_mass"})
    model.set("step", name, theirs["step"][k++]);
  for (std::size_t k = 0; const char* name : {"mean", "concentration"})
    model.set("angle", name, theirs["angle"][k++]);
  model.set_logits(0, 1, theirs["logits"][0]);
  model.set_logits(1, 0, theirs["logits"][1]);
  model.set_initial(theirs["initial"]);

  CHECK_THAT(log_likelihood(model, tracks), near(theirs["log_likelihood"], 1e-6));
  CHECK_THAT(fit(blank, tracks).log_likelihood, near(theirs["log_likelihood"], 1e-3));
  std::string path;
  for (const int state : viterbi(model, tracks)) path += static_cast<char>('1' + state);
  CHECK(path == theirs["viterbi"].get<std::string>());

  const Matrix smoothed = smoothed_probabilities(model, tracks);
  const Numbers residuals = pseudo_residuals(model, tracks)[1].overall;
  for (std::size_t k = 0; const int row : theirs["rows"]) {
    CAPTURE(row);
    CHECK_THAT(smoothed(row - 1, 0), near(theirs["smoothed"][k], 1e-6));
    if (const auto& expected = theirs["angle_residuals"][k++]; !expected.is_null())
      CHECK_THAT(residuals[row - 1], near(expected, 1e-6));
  }
  const std::vector<NamedParameter> ours = Uncertainty{model, tracks}.parameters();
  for (std::size_t k = 0; k < 6; ++k) {
    const double lower = theirs["step_lower"][k / 2][k % 2];
    const double upper = theirs["step_upper"][k / 2][k % 2];
    CHECK_THAT(ours[k].lower, near(lower, 0.01 * (upper - lower)));
    CHECK_THAT(ours[k].upper, near(upper, 0.01 * (upper - lower)));
  }
}
