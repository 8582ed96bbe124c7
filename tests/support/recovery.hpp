#pragma once

#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

/// Checks that a search from no values converges, at least as high as the truth, with every
/// emission parameter that has an interval within four standard errors of it.
inline pugmark::Fitted<> check_recovery(const pugmark::Model& truth,
                                        const pugmark::Tracks& tracks) {
  using namespace pugmark;
  Model blank = truth;
  blank.forget_values();
  for (std::size_t e = 0; const detail::Effect& effect : truth.layout().effects())
    blank.set_centres(e++, Numbers(effect.linear()));
  Fitted<> fitted = fit(blank, tracks);
  CAPTURE(fitted.message);
  REQUIRE(fitted.converged());
  CHECK_THAT(fitted.log_likelihood, near(log_likelihood(fitted.model, tracks), 1e-6));
  if (!truth.has_smooths()) CHECK(fitted.log_likelihood > log_likelihood(truth, tracks));
  const std::vector<NamedParameter> expected = named_parameters(truth);
  for (std::size_t k = 0;
       const NamedParameter& one : Uncertainty{fitted.model, tracks}.parameters()) {
    const double error = one.value - expected[k++].value;
    if (one.part != NamedParameter::Part::emission || one.note == Estimate::Note::fixed) continue;
    CAPTURE(one.label(), one.value);
    CHECK(std::abs(one.link == Link::angle ? wrap_angle(error) : error) < 4 * one.standard_error);
  }
  return fitted;
}
