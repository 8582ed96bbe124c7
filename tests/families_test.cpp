// What the conformance suite cannot say of the families with several columns, and of rounding.

#include "support/conformance.hpp"
#include "support/layouts.hpp"
#include "support/recovery.hpp"

#include <Eigen/Cholesky>

using namespace pugmark;

namespace {

Model three_normals() {
  Model model = Hmm{2, MultivariateNormal{"a", "b", "c"}};
  model.parameters().emission << 0, 3, 1, 2, 100, 90, 10, 20, -1, 1, 0.1, 0.3, 0.6, -0.4, -0.3, 0.2,
      0.5, 0.7;
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  return model;
}

/// From the textbook formula for a partial correlation.
Matrix covariance(const Model& model, int state) {
  const double ab = model.get("a,b", "correlation")[state];
  const double ac = model.get("a,c", "correlation")[state];
  const double bc = ab * ac + model.get("b,c", "partial_correlation")[state] *
                                  std::sqrt((1 - ab * ab) * (1 - ac * ac));
  const Vector sds{
      {model.get("a", "sd")[state], model.get("b", "sd")[state], model.get("c", "sd")[state]}};
  return sds.asDiagonal() * Matrix{{1, ab, ac}, {ab, 1, bc}, {ac, bc, 1}} * sds.asDiagonal();
}

}  // namespace

TEST_CASE("a multivariate normal row has the density of its observed columns", "[families]") {
  const Model model = three_normals();
  Tracks tracks = simulate(model, covariate_tracks({8, 3}), 1).tracks;
  const Names columns{"a", "b", "c"};
  for (int c = 0; c < 3; ++c)
    tracks.erase(columns[c], [c](Index row) { return row < 8 && (row >> c) % 2 == 1; });
  oracle::Hmm plain = oracle::homogeneous(model, tracks);
  plain.emission = [&](Index row, int state) {
    Matrix own = covariance(model, state);
    Vector deviation = Vector::Zero(3);
    double observed = 0;
    for (int c = 0; c < 3; ++c) {
      if (tracks.table().column(columns[c]).has_value(row)) {
        deviation[c] =
            tracks.table().numbers(columns[c])[row] - model.get(columns[c], "mean")[state];
        ++observed;
      } else {
        own.row(c) = own.col(c) = Vector::Unit(3, c);
      }
    }
    const Eigen::LDLT<Matrix> solver{own};
    const Vector solved = solver.solve(deviation);
    return -(deviation.dot(solved) + std::log(solver.vectorD().prod()) +
             observed * std::log(2 * pi)) /
           2;
  };
  conformance::matches_enumeration(model, tracks, plain);
  conformance::gradient_matches_differences(model, tracks);

  Model moved = model;
  moved.add_effect("b", "mean", Logistic{"heat"});
  moved.add_effect("a,c", "correlation", Logistic{"heat"});
  moved.set("a,c", "correlation:heat", {0.2});
  conformance::gradient_matches_differences(moved, tracks);
}

TEST_CASE("a multivariate normal is recovered, and identical columns collapse", "[families]") {
  Tracks tracks = simulate(three_normals(), hourly_tracks({2000}), 2).tracks;
  tracks.erase("b", [](Index row) { return row % 7 == 0; });
  check_recovery(three_normals(), tracks);
  const auto residuals = pseudo_residuals(three_normals(), tracks);
  REQUIRE(residuals.size() == 3);
  for (const Residuals& own : residuals) CHECK(normality(own.overall) < 1);
  tracks.set({"copy", tracks.table().numbers("a")});
  CHECK_FALSE(fit(Hmm{1, MultivariateNormal{"a", "copy"}}, tracks).usable());
}

TEST_CASE("a binomial's trials can differ from row to row", "[families]") {
  Model model = Hmm{2, Binomial{"hits", "trials"}};
  model.set("hits", "prob", {0.15, 0.7});
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  const Tracks few = simulate(model, covariate_tracks({7}), 1).tracks;
  oracle::Hmm plain = oracle::homogeneous(model, few);
  plain.emission = [&](Index row, int state) {
    const double y = few.table().numbers("hits")[row];
    const double n = few.table().numbers("trials")[row];
    const double p = model.get("hits", "prob")[state];
    return std::log(std::tgamma(n + 1) / std::tgamma(y + 1) / std::tgamma(n - y + 1) *
                    std::pow(p, y) * std::pow(1 - p, n - y));
  };
  conformance::matches_enumeration(model, few, plain);
  const Tracks tracks = simulate(model, covariate_tracks({1500}), 1).tracks;
  check_recovery(model, tracks);
  CHECK(normality(pseudo_residuals(model, tracks)[0].overall) < 1);
  CHECK_THROWS_WITH(log_likelihood(model, Tracks{Table{{"hits", {1, 4}}, {"trials", {3, 3}}}}),
                    mentions("row 2: 4 is more than the number of trials"));
}

TEST_CASE("a rounded value has its interval's probability, on every path to it", "[families]") {
  Model model = Hmm{1, Rounded{Normal{"y"}}};
  for (const double sd : {0.05, 0.4, 1.0, 1.3, 4.0, 300.0}) {
    model.parameters().emission << 10.2, sd;
    for (const double y : {10, 11, 9, 13, 6}) {
      const double far = (std::abs(y - 10.2) - 0.5) / sd;
      const double exact = std::log(normal_cdf(-far) - normal_cdf(-far - 1 / sd));
      CAPTURE(sd, y);
      if (exact > -55)
        CHECK_THAT(log_likelihood(model, Tracks{Table{{"y", {y}}}}), near(exact, 1e-7));
    }
  }
  CHECK(std::isfinite(log_likelihood(model, Tracks{Table{{"y", {1e7}}}})));
  CHECK_THROWS_WITH(log_likelihood(model, Tracks{Table{{"y", {2.5}}}}), mentions("not a multiple"));
  CHECK_THROWS_WITH(streams_of(Rounded{streams_of(Poisson{"y"})}), mentions("cannot be rounded"));
}

TEST_CASE("rounding bounds the likelihood that ties leave unbounded", "[families]") {
  Model truth = Hmm{2, Rounded{Gamma{"minutes"}}};
  truth.parameters().emission << 2, 12, 0.28, 6;
  truth.set_transition_matrix({{0.8, 0.2}, {0.3, 0.7}});
  const Tracks tracks = simulate(truth, hourly_tracks({1500}), 1).tracks;
  Tracks positive = tracks;
  positive.erase("minutes", [&](Index row) { return tracks.table().numbers("minutes")[row] == 0; });
  CHECK(fit(Hmm{2, Gamma{"minutes"}}, positive).evidence.collapsed > 0);
  CHECK(check_recovery(truth, tracks).evidence.collapsed == 0);
}
