#pragma once

// Every built-in family and wrapper.

#include <pugmark/emission/bernoulli.hpp>
#include <pugmark/emission/beta.hpp>
#include <pugmark/emission/binomial.hpp>
#include <pugmark/emission/categorical.hpp>
#include <pugmark/emission/exponential.hpp>
#include <pugmark/emission/gamma.hpp>
#include <pugmark/emission/inflated_beta.hpp>
#include <pugmark/emission/lognormal.hpp>
#include <pugmark/emission/multivariate_normal.hpp>
#include <pugmark/emission/negative_binomial.hpp>
#include <pugmark/emission/normal.hpp>
#include <pugmark/emission/poisson.hpp>
#include <pugmark/emission/rounded.hpp>
#include <pugmark/emission/student_t.hpp>
#include <pugmark/emission/von_mises.hpp>
#include <pugmark/emission/weibull.hpp>
#include <pugmark/emission/wrapped_cauchy.hpp>
#include <pugmark/emission/zero_inflated.hpp>
