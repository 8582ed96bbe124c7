#include "support/catch.hpp"

#include <pugmark/detail/linear/stationary.hpp>
#include <pugmark/detail/linear/whitening.hpp>
#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/simd/dual.hpp>
#include <pugmark/numeric/random.hpp>

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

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
  namespace math = boost::math;
  const auto ratio = [](Pack ours, long double exact) {
    return static_cast<double>(ours[0] / exact);
  };
  for (const double x : {1e-9, 0.001, 3.0, 19.9, 20.0, 60.0, 715.0, 5000.0}) {
    const long double exact = x;
    CHECK_THAT(ratio(detail::scaled_bessel<0>(broadcast(x)),
                     math::cyl_bessel_i(0, exact) * std::exp(-exact)),
               near(1, 1e-14));
    CHECK_THAT(ratio(detail::scaled_bessel<1>(broadcast(x)),
                     math::cyl_bessel_i(1, exact) * std::exp(-exact)),
               near(1, 1e-14));
  }
  for (const double x : {1e-12, 0.001, 0.7, 9.9, 10.0, 99.0, 1e4}) {
    const long double k = x;
    const detail::StirlingGap gap = detail::stirling_gap(broadcast(x));
    CHECK_THAT(gap.value[0],
               close_to(static_cast<double>(k * std::log(k) - k - math::lgamma(k)), 1e-13));
    CHECK_THAT(ratio(gap.slope, std::log(k) - math::digamma(k)), near(1, 1e-12));
    CHECK_THAT(ratio(gap.curvature, 1 / k - math::trigamma(k)), near(1, 1e-12));
  }
}

TEST_CASE("vector trigonometry and log1p match the standard library's", "[numeric]") {
  Random random{4};
  for (int k = 0; k < 2000; ++k) {
    const double angle = random.uniform(-40, 40);
    const auto [cosine, sine] = unit_vector(broadcast(angle));
    CHECK_THAT(cosine[0], near(std::cos(angle), 1e-15));
    CHECK_THAT(sine[0], near(std::sin(angle), 1e-15));
    CHECK_THAT(atan2(3 * sine, 3 * cosine)[0], near(wrap_angle(angle), 1e-14));
    const double small = std::copysign(std::exp(-std::abs(angle)), angle);
    CHECK_THAT(log1p(broadcast(small))[0] / std::log1p(small), near(1, 2e-15));
    const double any = std::exp((k % 2 == 0 ? 8 : 0.05) * angle);
    CHECK_THAT(log1p_square(broadcast(any))[0] / std::log1p(any * any), near(1, 2e-15));
  }
}

TEST_CASE("dual numbers differentiate every function they offer", "[numeric]") {
  const auto function = [](auto x) {
    using std::abs, std::cos, std::pow, std::sin, std::sqrt;
    return exp(-x) * log(x) / sqrt(x) + abs(1 - x) * cos(x) - pow(x, sin(x));
  };
  detail::Dual<1> x{1.7};
  x.slope[0] = broadcast(1);
  CHECK_THAT(function(x).value[0], close_to(function(1.7)));
  CHECK_THAT(function(x).slope[0][0],
             near((function(1.7 + 1e-6) - function(1.7 - 1e-6)) / 2e-6, 1e-8));
  CHECK_THAT(lgamma(x).slope[0][0],
             near((log_gamma(1.7 + 1e-6) - log_gamma(1.7 - 1e-6)) / 2e-6, 1e-8));
}

TEST_CASE("stationary distributions survive states that are hardly ever left", "[numeric]") {
  const Matrix sticky{{1, 1e-40}, {3e-40, 1}};
  CHECK_THAT(detail::stationary_distribution(sticky)[0], near(0.75, 1e-15));
  const Matrix absorbing{{0.5, 0.5, 0}, {0, 0.5, 0.5}, {0, 0, 1}};
  CHECK_THAT(detail::stationary_distribution(absorbing)[2], near(1, 1e-15));
}

TEST_CASE("whitening keeps the predictors and leaves out a redundant term", "[numeric]") {
  Random random{2};
  Matrix raw = Matrix::NullaryExpr(50, 4, [&] { return random.normal(); });
  raw.col(0).setOnes();
  raw.col(1).array() += 1e6;
  raw.col(3) = 2 * raw.col(2) - raw.col(0);
  Matrix white = raw;
  const detail::Whitening whitening =
      detail::whiten(white, Vector::Ones(50), [](Index) { return false; });
  REQUIRE(whitening.rank() == 3);
  CHECK_THAT(white.col(0).dot(white.col(1)), near(0, 1e-9));
  CHECK_THAT((white.lazyProduct(whitening.forward) - raw).norm(), near(0, 1e-8));
  CHECK_THAT((raw.lazyProduct(whitening.backward) - white).norm(), near(0, 1e-8));
}

TEST_CASE("the optimiser climbs Rosenbrock's ridge and backs away from NaN", "[numeric]") {
  Domain domain;
  domain.add_block({2, 2, 0});
  detail::Ascent ascent{domain};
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
  CHECK(ascent.outcome() == detail::Ascent::Outcome::converged);
  CHECK_THAT((top - Vector{{1, 1, 7}}).norm(), near(0, 1e-5));
}
