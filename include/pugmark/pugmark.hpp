#pragma once

// Everything but files, in <pugmark/io/io.hpp>, and raw records, in <pugmark/data/prepare.hpp> and
// <pugmark/data/dives.hpp>.

#include <pugmark/analysis/bootstrap.hpp>
#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/curves.hpp>
#include <pugmark/analysis/effect_curves.hpp>
#include <pugmark/analysis/forecast.hpp>
#include <pugmark/analysis/likelihood_ratio.hpp>
#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>
#include <pugmark/emission/families.hpp>
#include <pugmark/fit/cross_validation.hpp>
#include <pugmark/fit/fit.hpp>
#include <pugmark/fit/local.hpp>
#include <pugmark/fit/selection.hpp>
#include <pugmark/inference/filter.hpp>
#include <pugmark/inference/likelihood.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/model/hmm.hpp>
#include <pugmark/transition/block.hpp>
#include <pugmark/transition/factor.hpp>
#include <pugmark/transition/hourly.hpp>
#include <pugmark/transition/interaction.hpp>
#include <pugmark/transition/logistic.hpp>
#include <pugmark/transition/quadratic.hpp>
#include <pugmark/transition/random_intercept.hpp>
#include <pugmark/transition/sinusoidal.hpp>
#include <pugmark/transition/spline.hpp>
