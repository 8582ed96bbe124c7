#pragma once

// All that the command does, for any front end: a table and a specification in; tables and notes
// out. Link to pugmark::io. docs/study.md is the guide.

#include <pugmark/study/assessment.hpp>
#include <pugmark/study/checks.hpp>
#include <pugmark/study/comparisons.hpp>
#include <pugmark/study/decode.hpp>
#include <pugmark/study/dives.hpp>
#include <pugmark/study/fit.hpp>
#include <pugmark/study/forecast.hpp>
#include <pugmark/study/intervals.hpp>
#include <pugmark/study/locate.hpp>
#include <pugmark/study/model_file.hpp>
#include <pugmark/study/places.hpp>
#include <pugmark/study/prepare.hpp>
#include <pugmark/study/replay.hpp>
#include <pugmark/study/set_up.hpp>
#include <pugmark/study/simulate.hpp>
