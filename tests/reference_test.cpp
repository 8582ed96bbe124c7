// Real data, against values that moveHMM and momentuHMM computed.

#include "support/reference.hpp"

#include "support/catch.hpp"

using namespace pugmark;

TEST_CASE("log-likelihoods, paths, smoothed probabilities and residuals", "[reference]") {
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
      const Vector expected = detail::to_vector(json["smoothed"][k++].get<Numbers>());
      CHECK_THAT((smoothed.row(row - 1).transpose() - expected).cwiseAbs().maxCoeff(),
                 near(0, 1e-6));
    }
    const auto residuals = pseudo_residuals(model, tracks);
    for (std::size_t s = 0; s < residuals.size(); ++s) {
      for (std::size_t k = 0;
           const auto& expected : json["pseudo_residuals"][s == 0 ? "step" : "angle"]) {
        const int row = json["rows"][k++];
        CAPTURE(s, row);
        if (!expected.is_null()) CHECK_THAT(residuals[s].overall[row - 1], near(expected, 1e-6));
      }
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

TEST_CASE("the elk's intervals and stationary bands", "[reference]") {
  const auto check = [](const Estimate& ours, double lower, double upper) {
    CHECK_THAT(ours.lower, near(lower, 0.01 * (upper - lower)));
    CHECK_THAT(ours.upper, near(upper, 0.01 * (upper - lower)));
  };
  for (const std::string name : {"elk_gamma", "elk_weibull"}) {
    const auto [json, tracks, blank, model] = reference::load(name);
    const Uncertainty uncertainty{model, tracks};
    for (const NamedParameter& one : uncertainty.parameters()) {
      CAPTURE(name, one.label());
      if (one.part == NamedParameter::Part::transition) {
        const auto bound = [&, &file = json](const char* key) {
          return file["transition"][key][one.state][one.to][one.name == "water" ? 1 : 0];
        };
        check(one, bound("lower_95"), bound("upper_95"));
      } else if (one.name == "zero_mass") {
        CHECK(one.note == (one.state == 0 ? Estimate::Note::none : Estimate::Note::boundary));
      } else if (one.stream == "step") {
        check(one, json["streams"][0]["lower_95"][one.name][one.state],
              json["streams"][0]["upper_95"][one.name][one.state]);
      }
    }
    const auto& bands = json["stationary"];
    for (int k = 0;
         const CurvePoint& point : stationary_curve(uncertainty, "water", bands["water"])) {
      CHECK_THAT(point.value, near(bands["probability"][k / 2][point.state], 1e-6));
      check(point, bands["lower_95"][k / 2][point.state], bands["upper_95"][k / 2][point.state]);
      ++k;
    }
  }
}

TEST_CASE("the pilot whales' likelihoods and groups", "[reference]") {
  for (const int groups : {1, 2, 3, 4}) {
    CAPTURE(groups);
    const auto [json, tracks, blank, model] =
        reference::load(concatenate("pilot_whale_", groups, "_groups"));
    CHECK_THAT(log_likelihood(model, tracks), near(json["log_likelihood"], 1e-6));
    CHECK(Problem{model, tracks}.coordinates.free_parameters() == json["free_parameters"]);
    const Matrix probabilities = group_probabilities(model, tracks);
    for (Index whale = 0;
         const Numbers expected : json.value("group_probabilities", reference::Json::array())) {
      CHECK_THAT((probabilities.row(whale++).transpose() - detail::to_vector(expected)).norm(),
                 near(0, 1e-6));
    }
  }
}

TEST_CASE("the search reaches the pilot whales' maxima without starting values", "[whales]") {
  for (const int groups : {1, 2, 3, 4}) {
    const auto [json, tracks, blank, model] =
        reference::load(concatenate("pilot_whale_", groups, "_groups"));
    const auto fitted = fit(blank, tracks);
    CAPTURE(groups);
    CHECK(fitted.converged());
    CHECK(fitted.log_likelihood > json["log_likelihood"].get<double>() - 1e-3);
  }
}
