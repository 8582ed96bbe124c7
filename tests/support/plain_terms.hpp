#pragma once

#include "support/layouts.hpp"

#include <cmath>
#include <functional>
#include <vector>

// Formulas for covariate_tracks(), each with its row of the design matrix worked out by hand.

namespace plain_terms {

using namespace pugmark;

using Row = std::function<Vector(const Table&, Index row)>;

struct Case {
  Transition transition;
  Row row;
};

inline Vector joined(const Vector& a, const Vector& b) {
  return (Vector(a.size() + b.size()) << a, b).finished();
}

/// The cubic B-spline on the knots 0 to 4, or its slope, by truncated powers.
inline double cubic(double x, bool slope) {
  double total = 0;
  for (double knot = 0; const double weight : {1, -4, 6, -4, 1}) {
    const double beyond = std::max(x - knot++, 0.0);
    total += weight * beyond * beyond * (slope ? 3 : beyond) / 6;
  }
  return total;
}

/// The three bends of five B-splines from -2 to 2. Their coefficients are hinges, less the straight
/// lines that fit those best, with a mean square of 1 over the five.
inline Vector bends(double x) {
  const Matrix hinges{
      {0.4, -0.4, -0.2, 0, 0.2}, {0.4, -0.1, -0.6, -0.1, 0.4}, {0.2, 0, -0.2, -0.4, 0.4}};
  const double place = (x + 2) / 2;
  const double within = std::clamp(place, 0.0, 2.0);
  Vector terms = Vector::Zero(3);
  for (int k = 0; k < 5; ++k)
    terms += hinges.col(k) *
             (cubic(within - k + 3, false) + (place - within) * cubic(within - k + 3, true));
  return terms * std::sqrt(5.0) / hinges.norm();
}

inline std::vector<Case> all(const Tracks& layout) {
  const auto number = [](const Table& table, const char* name, Index row) {
    return table.numbers(name)[row];
  };
  const auto habitat = [](const Table& table, Index row) -> Vector {
    const std::string_view label = std::get<Labels>(table.column("habitat").values)[row];
    return Vector::Unit(3, label == "fen" ? 0 : (label == "heath" ? 1 : 2));
  };
  const auto individual = [=, count = std::ssize(layout.individuals())](const Table& table,
                                                                        Index row) -> Vector {
    return Vector::Unit(count, std::lround(number(table, "id", row)) - 1);
  };
  const Factor backwards{"trials", {"11", "10", "9", "8", "7", "6", "5", "4", "3", "2", "1", "0"}};
  return {{Transition{}, [](const Table&, Index) { return Vector{{1}}; }},
          {Transition{Sinusoidal{"hour"}},
           [=](const Table& t, Index row) {
             const double angle = number(t, "hour", row) * pi / 12;
             return Vector{{1, std::cos(angle), std::sin(angle)}};
           }},
          {Transition{Logistic{"heat"}},
           [=](const Table& t, Index row) { return Vector{{1, number(t, "heat", row)}}; }},
          {Transition{habitats()}, habitat},
          {Transition{Terms{Block{"hour", {{0, 11}, {12, 23}}},
                            Interaction{habitats(), Logistic{"heat"}, {false, false}}}},
           [=](const Table& t, Index row) {
             return joined(Vector::Unit(2, number(t, "hour", row) < 12 ? 0 : 1),
                           habitat(t, row) * number(t, "heat", row));
           }},
          {Transition{Spline{"heat", -2, 2, {.size = 5}}},
           [=](const Table& t, Index row) {
             return joined(Vector{{1, number(t, "heat", row)}}, bends(number(t, "heat", row)));
           }},
          {Transition{RandomIntercept{layout}},
           [=](const Table& t, Index row) { return joined(Vector{{1}}, individual(t, row)); }},
          // One column as a number and as levels.
          {Transition{Terms{Logistic{"id"}, RandomIntercept{layout}}},
           [=](const Table& t, Index row) {
             return joined(Vector{{1, number(t, "id", row)}}, individual(t, row));
           }},
          {Transition{Terms{backwards, Interaction{Logistic{"trials"}, Logistic{"heat"}}}},
           [=](const Table& t, Index row) {
             const double trials = number(t, "trials", row);
             return joined(Vector::Unit(12, 11 - std::lround(trials)),
                           Vector{{trials * number(t, "heat", row)}});
           }}};
}

}  // namespace plain_terms
