// Real data, against values that moveHMM and momentuHMM computed.

#include "support/reference.hpp"

#include "support/catch.hpp"

using namespace pugmark;

TEST_CASE("log-likelihoods, paths and smoothed probabilities", "[reference]") {
  for (const std::string name :
       {"panther_homogeneous", "panther_block", "panther_quadratic", "panther_sinusoidal",
        "panther_hourly", "elk_gamma", "elk_weibull", "bluefin_exponential"}) {
    CAPTURE(name);
    const auto [json, tracks, blank, model] = reference::load(name);
    CHECK_THAT(log_likelihood(model, tracks), near(json["log_likelihood"], 1e-6));
    std::string path;
    for (const int state : viterbi(model, tracks)) path += static_cast<char>('1' + state);
    CHECK(path == json["viterbi"].get<std::string>());
    const Matrix smoothed = smoothed_probabilities(model, tracks);
    for (std::size_t k = 0; const int row : json["rows"]) {
      const Vector expected = to_vector(json["smoothed"][k++].get<Numbers>());
      CHECK_THAT((smoothed.row(row - 1).transpose() - expected).cwiseAbs().maxCoeff(),
                 near(0, 1e-6));
    }
    if (json.contains("free_parameters")) {
      const auto fitted = fit_direct(model, tracks);
      CHECK(fitted.free_parameters == json["free_parameters"]);
      CHECK(fitted.log_likelihood > json["log_likelihood"].get<double>() - 1e-6);
    }
  }
}

TEST_CASE("EM and direct fits reach the panther's homogeneous maxima", "[reference]") {
  for (const auto& [count, best, bic] :
       {std::tuple{2, -44922.789, 89907.6}, {3, -44679.563, 89483.2}}) {
    for (const auto method : {fit_em<Model>, fit_direct<Model>}) {
      const auto fitted = method(Hmm{count, LogNormal{"step"}}, reference::panther_one(), {});
      CHECK(fitted.converged());
      CHECK_THAT(fitted.log_likelihood, near(best, 0.001));
      CHECK_THAT(fitted.bic(), near(bic, 0.06));
    }
  }
}

TEST_CASE("the search reaches the elk and bluefin maxima without starting values", "[reference]") {
  for (const std::string name : {"elk_gamma", "elk_weibull", "bluefin_exponential"}) {
    CAPTURE(name);
    const auto [json, tracks, blank, model] = reference::load(name);
    const auto fitted = fit(blank, tracks);
    CHECK(fitted.converged());
    CHECK(fitted.log_likelihood >
          json.value("best_log_likelihood", json["log_likelihood"].get<double>()) - 1e-4);
  }
}
