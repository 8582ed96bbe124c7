#pragma once

// Files. Link to pugmark::io.

#include <pugmark/io/read.hpp>
#include <pugmark/io/summaries.hpp>
