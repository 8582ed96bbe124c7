#pragma once

// Models, fit(), decoding and simulation. It compiles faster than <pugmark/pugmark.hpp>.

#include <pugmark/emission/families.hpp>
#include <pugmark/fit/fit.hpp>
#include <pugmark/inference/likelihood.hpp>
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
