#pragma once

#include <pugmark/data/tracks.hpp>

/// Simulated steps with means of 20 and 400.
pugmark::Tracks simulated_steps();
