#pragma once

// Everything but files, in <pugmark/io/io.hpp>, and raw records, in <pugmark/data/prepare.hpp> and
// <pugmark/data/dives.hpp>.

#include <pugmark/analysis/applicability.hpp>
#include <pugmark/analysis/bootstrap.hpp>
#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/curves.hpp>
#include <pugmark/analysis/effect_curves.hpp>
#include <pugmark/analysis/forecast.hpp>
#include <pugmark/analysis/likelihood_ratio.hpp>
#include <pugmark/analysis/misfit.hpp>
#include <pugmark/analysis/predictive.hpp>
#include <pugmark/analysis/residuals.hpp>
#include <pugmark/core.hpp>
#include <pugmark/fit/local.hpp>
#include <pugmark/inference/filter.hpp>
#include <pugmark/inference/positions.hpp>
#include <pugmark/select/cross_validation.hpp>
#include <pugmark/select/selection.hpp>
