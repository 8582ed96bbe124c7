#include "support/catch.hpp"

#include <pugmark/numeric/ascent.hpp>
#include <pugmark/numeric/dual.hpp>
#include <pugmark/numeric/random.hpp>
#include <pugmark/numeric/stationary.hpp>
#include <pugmark/numeric/whitening.hpp>

using namespace pugmark;

TEST_CASE("vector exp and log agree with the standard library", "[numeric]") {
  Random random{1};
  double worst_exp = 0;
  double worst_log = 0;
  for (int trial = 0; trial < 100000; ++trial) {
    const double x = random.uniform(-1, 1) * (trial % 2 == 0 ? 708 : 1);
    worst_exp = std::max(worst_exp, std::abs(exp(broadcast(x))[0] / std::exp(x) - 1));
    const double y = std::exp(x);
    worst_log = std::max(worst_log, std::abs(log(broadcast(y))[0] / std::log(y) - 1));
  }
  CHECK(worst_exp < 7e-16);
  CHECK(worst_log < 7e-16);
}

TEST_CASE("vector exp and log are right at the edges", "[numeric]") {
  CHECK(exp(broadcast(-infinity))[0] == 0);
  CHECK(exp(broadcast(-800))[0] == 0);
  CHECK(exp(broadcast(0))[0] == 1);
  CHECK(exp(broadcast(800))[0] == infinity);
  CHECK(std::isnan(exp(broadcast(not_a_number))[0]));
  CHECK(log(broadcast(0))[0] == -infinity);
  CHECK(log(broadcast(1))[0] == 0);
  CHECK(log(broadcast(infinity))[0] == infinity);
  CHECK(std::isnan(log(broadcast(-1))[0]));
  for (const double x : {5e-324, 1e-310, 1.7e308})
    CHECK_THAT(log(broadcast(x))[0], close_to(std::log(x), 1e-15));
}

TEST_CASE("special functions hold where the plain formulas overflow or cancel", "[numeric]") {
  for (const long double x : {0.001L, 20.0L, 499.0L, 501.0L, 715.0L, 5000.0L}) {
    for (const int order : {0, 1}) {
      const auto expected = static_cast<double>(boost::math::cyl_bessel_i(order, x) * std::exp(-x));
      CHECK_THAT(scaled_bessel(order, static_cast<double>(x)) / expected, near(1, 1e-13));
    }
  }
  for (const long double k : {0.001L, 99.0L, 101.0L, 1e4L}) {
    const StirlingGap gap = stirling_gap(static_cast<double>(k));
    CHECK_THAT(gap.value,
               close_to(static_cast<double>(k * std::log(k) - k - boost::math::lgamma(k)), 1e-12));
    CHECK_THAT(gap.slope / static_cast<double>(std::log(k) - boost::math::digamma(k)),
               near(1, 1e-11));
    CHECK_THAT(gap.curvature / static_cast<double>(1 / k - boost::math::trigamma(k)),
               near(1, 1e-11));
  }
}

TEST_CASE("dual numbers differentiate every function they offer", "[numeric]") {
  const auto function = [](auto x) {
    using std::abs, std::cos, std::pow, std::sin, std::sqrt;
    return exp(-x) * log(x) / sqrt(x) + abs(1 - x) * cos(x) - pow(x, sin(x));
  };
  Dual<1> x{1.7};
  x.slope[0] = broadcast(1);
  CHECK_THAT(function(x).value[0], close_to(function(1.7)));
  CHECK_THAT(function(x).slope[0][0],
             near((function(1.7 + 1e-6) - function(1.7 - 1e-6)) / 2e-6, 1e-8));
  CHECK_THAT(lgamma(x).slope[0][0],
             near((log_gamma(1.7 + 1e-6) - log_gamma(1.7 - 1e-6)) / 2e-6, 1e-8));
}

TEST_CASE("stationary distributions survive states that are hardly ever left", "[numeric]") {
  const Matrix sticky{{1, 1e-40}, {3e-40, 1}};
  CHECK_THAT(stationary_distribution(sticky)[0], near(0.75, 1e-15));
  const Matrix absorbing{{0.5, 0.5, 0}, {0, 0.5, 0.5}, {0, 0, 1}};
  CHECK_THAT(stationary_distribution(absorbing)[2], near(1, 1e-15));
}

TEST_CASE("whitening keeps the predictors and leaves out a redundant term", "[numeric]") {
  Random random{2};
  Matrix raw = Matrix::NullaryExpr(50, 4, [&] { return random.normal(); });
  raw.col(0).setOnes();
  raw.col(1).array() += 1e6;
  raw.col(3) = 2 * raw.col(2) - raw.col(0);
  Matrix white = raw;
  const Whitening whitening = whiten(white, Vector::Ones(50));
  REQUIRE(whitening.rank() == 3);
  CHECK_THAT(white.col(0).dot(white.col(1)), near(0, 1e-9));
  CHECK_THAT((white.lazyProduct(whitening.forward) - raw).norm(), near(0, 1e-8));
  CHECK_THAT((raw.lazyProduct(whitening.backward) - white).norm(), near(0, 1e-8));
}

TEST_CASE("the optimiser climbs Rosenbrock's ridge and backs away from NaN", "[numeric]") {
  Domain domain;
  domain.add_block({2, 2, 0});
  Ascent ascent{domain};
  const Vector top =
      ascent
          .maximise(Vector{{-1.2, 1, 7}}, {.tolerance = 1e-14},
                    [](Evaluation& at) {
                      const double x = at.point[0];
                      const double bend = at.point[1] - x * x;
                      at.value = x > 1.5 ? not_a_number
                                         : -square(1 - x) - 100 * square(bend) + at.point[2];
                      at.gradient << 2 * (1 - x) + 400 * x * bend, -200 * bend, 1;
                      at.information[0].setIdentity();
                    })
          .point;
  CHECK(ascent.outcome() == Ascent::Outcome::converged);
  CHECK_THAT((top - Vector{{1, 1, 7}}).norm(), near(0, 1e-5));
}
