#pragma once

// Everything but pugmark::io, which has its own target and header, <pugmark/io/io.hpp>.

#include <pugmark/analysis/bootstrap.hpp>
#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/curves.hpp>
#include <pugmark/analysis/likelihood_ratio.hpp>
#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>
#include <pugmark/emission/bernoulli.hpp>
#include <pugmark/emission/beta.hpp>
#include <pugmark/emission/exponential.hpp>
#include <pugmark/emission/gamma.hpp>
#include <pugmark/emission/lognormal.hpp>
#include <pugmark/emission/normal.hpp>
#include <pugmark/emission/poisson.hpp>
#include <pugmark/emission/von_mises.hpp>
#include <pugmark/emission/weibull.hpp>
#include <pugmark/emission/wrapped_cauchy.hpp>
#include <pugmark/emission/zero_inflated.hpp>
#include <pugmark/fit/cross_validation.hpp>
#include <pugmark/fit/fit.hpp>
#include <pugmark/fit/local.hpp>
#include <pugmark/fit/selection.hpp>
#include <pugmark/inference/likelihood.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/model/hmm.hpp>
#include <pugmark/transition/block.hpp>
#include <pugmark/transition/hourly.hpp>
#include <pugmark/transition/logistic.hpp>
#include <pugmark/transition/quadratic.hpp>
#include <pugmark/transition/sinusoidal.hpp>
