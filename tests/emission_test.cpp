// The conformance suite, on every family.

#include "support/conformance.hpp"
#include "support/families.hpp"

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/weibull.hpp>
#include <boost/math/quadrature/gauss.hpp>

using namespace pugmark;

namespace {

Numbers sorted_draws(const detail::Stream& stream, const std::vector<double>& state, int count) {
  Random random{3};
  Numbers draws(count);
  for (double& draw : draws) draw = stream.sample(random, state.data());
  std::ranges::sort(draws);
  return draws;
}

/// The probability of (a, b], from the density alone.
double integrate(const detail::Stream& stream, const std::vector<double>& state, double a,
                 double b) {
  const auto density = [&](double y) { return std::exp(stream.log_density(y, state.data())); };
  const Support support = stream.about.support;
  if (stream.about.discrete()) {
    const double unit = stream.about.unit > 0 ? stream.about.unit : 1;
    double total = 0;
    for (int k = 1; a + k * unit <= b; ++k) total += density(a + k * unit);
    return total;
  }
  const bool in_logs = support != Support::real && support != Support::angle;
  const double low = in_logs ? std::log(a) : a;
  const double width = ((in_logs ? std::log(b) : b) - low) / 50;
  double total = 0;
  for (int piece = 0; piece < 50; ++piece) {
    total += boost::math::quadrature::gauss<double, 30>::integrate(
        [&](double x) { return in_logs ? density(std::exp(x)) * std::exp(x) : density(x); },
        low + piece * width, low + (piece + 1) * width);
  }
  return total;
}

template <class Check>
void each_state(Check check) {
  for (const auto& family : families::all()) {
    for (const auto& state : family.states) {
      CAPTURE(family.name(), state);
      check(family.stream(), state);
    }
  }
}

}  // namespace

TEST_CASE("densities integrate to their CDFs, and so to 1", "[emission]") {
  each_state([](const detail::Stream& stream, const std::vector<double>& state) {
    Numbers draws = sorted_draws(stream, state, 4000);
    const bool ones = !stream.about.discrete() && stream.about.has_mass_at(1);
    if (!stream.about.discrete())
      std::erase_if(draws, [&](double y) { return stream.about.has_mass_at(y); });
    double total = stream.cdf(draws.front(), state.data());
    for (std::size_t k = 0; k + 1 < draws.size(); k += 100) {
      const double next = draws[std::min(k + 100, draws.size() - 1)];
      if (stream.about.support == Support::angle &&
          next - draws[k] > 5) {  // the far side of a narrow peak
        total = stream.cdf(next, state.data());
      } else if (next > draws[k]) {
        total += integrate(stream, state, draws[k], next);
      }
      CHECK_THAT(total, near(stream.cdf(next, state.data()), 2e-8));
    }
    CHECK(total + (ones ? std::exp(stream.log_density(1, state.data())) : 0) > 0.995);
    CHECK_THAT(stream.cdf(stream.about.support == Support::angle ? pi : 1e15, state.data()),
               near(1, 1e-12));
  });
}

TEST_CASE("draws match the CDF, the mean and the variance", "[emission]") {
  each_state([](const detail::Stream& stream, const std::vector<double>& state) {
    constexpr int count = 20000;
    const Numbers draws = sorted_draws(stream, state, count);
    double distance = 0;
    for (int k = 0; k < count; k += 50) {
      const auto at_most =
          static_cast<double>(std::ranges::upper_bound(draws, draws[k]) - draws.begin());
      distance = std::max(distance, std::abs(at_most / count - stream.cdf(draws[k], state.data())));
    }
    CHECK(distance < 1.95 / std::sqrt(count));  // Kolmogorov's 99.9% point
    if (!stream.about.has_variance) return;
    const Vector errors = (detail::to_vector(draws).array() - stream.mean(state.data())) /
                          std::sqrt(stream.variance(state.data()));
    CHECK_THAT(errors.mean(), near(0, 4 / std::sqrt(count)));
    CHECK_THAT(errors.squaredNorm() / count,
               near(1, 4 * std::sqrt(errors.array().pow(4).mean() / count)));
  });
}

TEST_CASE("parameters mean what the docs say, also in extreme cases", "[emission]") {
  namespace math = boost::math;
  const auto check = [](const auto& family, const std::vector<double>& state,
                        const auto& distribution, double y) {
    CAPTURE(state, y);
    CHECK_THAT(detail::FamilyStream{family}.log_density(y, state.data()),
               near(std::log(pdf(distribution, y)), 1e-8));
  };
  check(Gamma{"y"}, {6, 3}, math::gamma_distribution<>{4, 1.5}, 2.5);
  check(Gamma{"y"}, {5, 0.005}, math::gamma_distribution<>{1e6, 5e-6}, 5.004);
  check(Gamma{"y"}, {1, 100}, math::gamma_distribution<>{1e-4, 1e4}, 1e-200);
  check(Beta{"y"}, {1.5, 4}, math::beta_distribution<>{1.5, 4}, 0.3);
  check(Weibull{"y"}, {1.5, 4}, math::weibull{1.5, 4}, 2.5);
  check(LogNormal{"y"}, {1.5, 0.4}, math::lognormal{1.5, 0.4}, 2.5);
  check(Poisson{"y"}, {1e6}, math::poisson{1e6}, 1001000);
  check(NegativeBinomial{"y"}, {6, 2}, math::negative_binomial{2, 0.25}, 9);
  check(NegativeBinomial{"y"}, {6, 1e14}, math::poisson{6}, 9);
  check(Binomial{"y", 20}, {0.3}, math::binomial{20, 0.3}, 4);
  check(StudentT{"y"}, {0, 1, 3.5}, math::students_t{3.5}, -2.5);
}

TEST_CASE("every family matches enumeration and finite differences", "[emission]") {
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    const Model model = family.model();
    Tracks tracks = simulate(model, hourly_tracks({7, 1, 2, 6}), 4).tracks;
    tracks.erase("y", [](Index row) { return row == 2 || row == 10; });
    conformance::matches_enumeration(model, tracks, oracle::homogeneous(model, tracks));
    conformance::gradient_matches_differences(model, tracks);
  }
}

TEST_CASE("the M-step is the weighted maximum, and the information the expected curvature",
          "[emission]") {
  for (const auto& family : families::all()) {
    CAPTURE(family.name());
    const detail::Stream& stream = family.stream();
    const Numbers y = sorted_draws(stream, family.states[1], 20000);
    const Matrix features = stream.features(y);
    Random random{5};
    const Vector weights = Vector::NullaryExpr(std::ssize(y), [&] { return random.uniform(); });
    std::vector<double> best = family.states[0];
    detail::WeightedFit{family.model(), 0, features}.maximise(weights.data(), best.data(), 1e-10);

    Model one = Hmm{1, family.streams};
    one.parameters().emission = detail::to_vector(best);
    const Problem problem{one, Tracks{Table{detail::as_column(stream, y)}}};
    Evaluation at{problem.domain()};
    at.point = problem.point();
    Pass{problem}.run(at);
    for (int k = 0; k < stream.size(); ++k) {
      const auto objective = [&](double step) {
        std::vector<double> moved = best;
        const Link link = stream.about.parameters[k].link;
        moved[k] = detail::from_link_scale(link, detail::to_link_scale(link, moved[k]) + step);
        double total = 0;
        for (Index t = 0; t < weights.size(); ++t)
          total += weights[t] * stream.log_density(y[t], moved.data());
        return total / weights.sum();
      };
      const double up = objective(1e-4);
      const double down = objective(-1e-4);
      CHECK_THAT((up - down) / 2e-4, near(0, 1e-6));
      CHECK_THAT(at.information[0](k, k) / 20000 / ((2 * objective(0) - up - down) / 1e-8),
                 near(1, 0.1));
    }
  }
}
