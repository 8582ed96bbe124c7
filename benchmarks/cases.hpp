#pragma once

#include "work.hpp"

#include <string>
#include <vector>

// A model for each feature, with values to simulate from.

namespace bench {

struct Case {
  std::string name;
  Model model;
};

/// A parameter's value in a state, such that the states lie further apart than they are wide.
inline double value_of(const Model& model, Index row, int state, Random& random) {
  const detail::Layout::Row& own = model.layout().rows()[row];
  const double place = (state + 0.5) / model.states();
  const double about_one = 1 + 0.2 * random.uniform();
  if (own.coefficient) return 0.1 * random.normal();
  if (own.link == Link::identity) return 3 * state;
  if (own.link == Link::angle) return 2 * pi * (place - 0.5);
  if (own.link != Link::log) return own.name.find('_') == std::string::npos ? place : 0.1;
  if (own.name == "sdlog") return about_one;
  const bool grows = (row == 0 || own.name == "scale" || own.name == "sd") &&
                     model.layout().rows()[0].link == Link::log;
  return about_one * (grows ? 2 * std::pow(5, state) : 3) / (own.name == "sd" ? 2 : 1);
}

/// With states that mostly persist.
inline Model with_values(Model model) {
  Random random{2};
  const double count = model.states();
  for (Index row = 0; row < model.parameters().emission.rows(); ++row) {
    for (int state = 0; state < model.states(); ++state)
      model.parameters().emission(row, state) = value_of(model, row, state, random);
  }
  for (Matrix& logits : model.parameters().logits) {
    for (Index k = 0; k < logits.size(); ++k) {
      const bool intercept = k % logits.rows() < model.transition().intercepts();
      if (k / logits.rows() % (model.states() + 1) != 0)
        logits(k) = 0.3 * random.normal() - (intercept ? 1 + std::log(count) : 0);
    }
  }
  return model;
}

inline std::vector<Case> family_cases() {
  std::vector<Case> cases;
  for (const Streams& stream :
       {streams_of(LogNormal{"y"}), streams_of(Normal{"y"}), streams_of(Gamma{"y"}),
        streams_of(ZeroInflated{Gamma{"y"}}), streams_of(Weibull{"y"}),
        streams_of(Exponential{"y"}), streams_of(StudentT{"y"}), streams_of(Beta{"y"}),
        streams_of(InflatedBeta{"y"}), streams_of(VonMises{"y"}), streams_of(WrappedCauchy{"y"}),
        streams_of(Poisson{"y"}), streams_of(NegativeBinomial{"y"}), streams_of(Bernoulli{"y"}),
        streams_of(Binomial{"y", 20}), streams_of(Categorical{"y", {"a", "b", "c", "d"}}),
        streams_of(Rounded{Gamma{"y"}}), streams_of(MultivariateNormal{"y", "z"})})
    cases.push_back({stream.front()->about.label(), with_values(Hmm{3, stream})});
  return cases;
}

/// With log-normal steps in 3 states, for the layout of 20 individuals.
inline std::vector<Case> feature_cases(const Tracks& tracks) {
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const auto& transition, auto change) {
    Model model = Hmm{3, LogNormal{"y"}, transition};
    change(model);
    cases.push_back({name, with_values(model)});
  };
  const auto chain = [&](const std::string& name, const auto& transition) {
    add(name, transition, [](Model&) {});
  };
  const auto plain = [&](const std::string& name, auto change) {
    add(name, Homogeneous{}, change);
  };
  chain("homogeneous", Homogeneous{});
  chain("mixture", Memoryless{Homogeneous{}});
  chain("sinusoidal", Sinusoidal{"hour"});
  chain("quadratic", Quadratic{"hour"});
  chain("block", Block{"hour", {{21, 6}, {7, 16}, {17, 20}}});
  chain("hourly", Hourly{"hour"});
  chain("factor", Factor{"id", tracks.individuals()});
  chain("one continuous covariate", Logistic{"heat"});
  chain("two continuous covariates", Logistic{"heat", "depth"});
  chain("cyclic spline", CyclicSpline{"hour"});
  chain("spline", Spline{"heat", tracks});
  chain("random intercept", RandomIntercept{tracks});
  chain("continuous time", ContinuousTime{"elapsed"});
  plain("two groups", [](Model& model) { model.set_groups(2); });
  plain("effect of a covariate",
        [](Model& model) { model.add_effect("y", "meanlog", Logistic{"heat"}); });
  plain("effect of a spline",
        [&](Model& model) { model.add_effect("y", "meanlog", Spline{"heat", tracks}); });
  plain("effect of a random intercept",
        [&](Model& model) { model.add_effect("y", "meanlog", RandomIntercept{tracks}); });
  plain("poisson dwell", [](Model& model) { model.set_dwell(Poisson{"dwell"}); });
  plain("negative binomial dwell",
        [](Model& model) { model.set_dwell(NegativeBinomial{"dwell"}); });
  plain("known states", [](Model& model) { model.known_states = "seen"; });
  plain("shared and forbidden", [](Model&) {});
  cases.back().model.share("y", "sdlog");
  cases.back().model.forbid(0, 2);
  Model turns = Hmm{3, Joint{LogNormal{"y"}, VonMises{"angle"}}};
  turns.add_effect("angle", "mean", Toward{"goal"});
  cases.push_back({"turns with a pull", with_values(turns)});
  return cases;
}

}  // namespace bench
