// Bad input is refused with its place, its value and a remedy.

#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

template <class Emission, class Policy = Homogeneous>
void fit_to(const Table& table, const Emission& emission, const Policy& policy = {}) {
  fit_direct(Hmm{2, emission, policy}, Tracks{table});
}

}  // namespace

TEST_CASE("values outside a family's support", "[input]") {
  const Table table{{"step", {1, -3, 2}},
                    {"rest", {1, 2, 0}},
                    {"count", {2.5, 1, 1}},
                    {"turn", {0, 180, 1}},
                    {"far", {1, infinity, 1}}};
  CHECK_THROWS_WITH(fit_to(table, LogNormal{"step"}),
                    mentions("stream 'step' (lognormal), row 2: -3 is negative"));
  CHECK_THROWS_WITH(fit_to(table, LogNormal{"rest"}),
                    mentions("row 3: 0 ") && mentions("ZeroInflated"));
  CHECK_THROWS_WITH(fit_to(table, Poisson{"count"}),
                    mentions("'count' (poisson), row 1: 2.5 is not a count"));
  CHECK_THROWS_WITH(fit_to(table, WrappedCauchy{"turn"}),
                    mentions("row 2: 180") && mentions("radians"));
  CHECK_THROWS_WITH(fit_to(table, LogNormal{"far"}), mentions("row 2: inf is infinite"));
}

TEST_CASE("covariates that a policy cannot use", "[input]") {
  const Table table{{"y", {1, 2, 3}}, {"heat", {20, missing, 21}}, {"hour", {3, 12, 25}}};
  const LogNormal y{"y"};
  CHECK_THROWS_WITH(fit_to(table, y, Logistic{"heat"}),
                    mentions("covariate 'heat', row 2: the value is missing"));
  CHECK_THROWS_WITH(fit_to(table, y, Block{"hour", {{21, 6}}}),
                    mentions("'hour', row 2, value 12: hour 12 is in no block"));
  CHECK_THROWS_WITH(fit_to(table, y, Hourly{"hour"}), mentions("row 3, value 25"));
  CHECK_THROWS_WITH(fit_to(table, y, Quadratic{"hour"}), mentions("row 3, value 25"));
  CHECK_THROWS_WITH(fit_to(table, y, Block{"hour", {{21, 7}, {7, 20}}}), mentions("7-20 overlaps"));
  CHECK_THROWS_WITH(fit_to(table, y, Sinusoidal{"hour", 0}), mentions("period"));
}

TEST_CASE("tables without what the model needs", "[input]") {
  const Table table{{"y", {missing, missing}}, {"id", {1, missing}}};
  CHECK_THROWS_WITH(fit_to(table, LogNormal{"step"}),
                    mentions("no column 'step'; the columns are 'y', 'id'"));
  CHECK_THROWS_WITH(fit_to(table, LogNormal{"y"}), mentions("stream 'y' has no data"));
  CHECK_THROWS_WITH(Tracks{Table{}}, mentions("no data"));
  CHECK_THROWS_WITH(Tracks(table, {.id = "id"}), mentions("column 'id', row 2"));
  CHECK_THROWS_WITH((Table{{"a", {1, 2}}, {"b", {1, 2, 3}}}), mentions("'b' has 3 rows"));
}

TEST_CASE("a subset's messages name rows as they were first given", "[input]") {
  const Tracks tracks{Table{{"id", {1, 1, 2, 2}}, {"y", {1, 1, 1, -1}}}, {.id = "id"}};
  CHECK_THROWS_WITH(fit_direct(Hmm{1, LogNormal{"y"}}, tracks.individual("2")), mentions("row 4"));
  CHECK_THROWS_WITH(tracks.individual("3"), mentions("there are '1', '2'"));
}

TEST_CASE("parameters that are missing or out of range", "[input]") {
  Hmm model{2, LogNormal{"y"}};
  CHECK_THROWS_WITH(log_likelihood(model, Tracks{Table{{"y", {1, 2}}}}),
                    mentions("no value for 'meanlog'"));
  CHECK_THROWS_WITH(model.set("y", "sdlog", {1, -1}), mentions("state 2: sdlog is -1"));
  CHECK_THROWS_WITH(model.set("y", "sd", {1}), mentions("it has 'meanlog', 'sdlog'"));
  CHECK_THROWS_WITH(model.set("y", "sdlog", {1, 2, 3}), mentions("3 values"));
  CHECK_THROWS_WITH(model.set_logits(0, 2, {1}), mentions("`to` is 2"));
  CHECK_THROWS_WITH(model.set_logits(1, 1, {1}), mentions("reference"));
  CHECK_THROWS_WITH(model.set_initial({0.5, 0.6}), mentions("sums to 1.1"));
  CHECK_THROWS_WITH((Hmm{0, LogNormal{"y"}}), mentions("0 states"));
  CHECK_THROWS_WITH((Hmm{2, Joint{LogNormal{"y"}, LogNormal{"y"}}}), mentions("two streams"));
}
