#pragma once

// Models, fit(), decoding and simulation. It compiles faster than <pugmark/pugmark.hpp>.

#include <pugmark/chain/continuous_time.hpp>
#include <pugmark/emission/families.hpp>
#include <pugmark/fit/fit.hpp>
#include <pugmark/inference/likelihood.hpp>
#include <pugmark/inference/probabilities.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/inference/viterbi.hpp>
#include <pugmark/model/hmm.hpp>
#include <pugmark/terms/block.hpp>
#include <pugmark/terms/factor.hpp>
#include <pugmark/terms/hourly.hpp>
#include <pugmark/terms/interaction.hpp>
#include <pugmark/terms/logistic.hpp>
#include <pugmark/terms/quadratic.hpp>
#include <pugmark/terms/random_intercept.hpp>
#include <pugmark/terms/sinusoidal.hpp>
#include <pugmark/terms/spline.hpp>
