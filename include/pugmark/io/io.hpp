#pragma once

// Tables in and out. Link to pugmark::io. Model files are in <pugmark/io/model_file.hpp>.

#include <pugmark/io/csv.hpp>
#include <pugmark/io/duration.hpp>
#include <pugmark/io/geojson.hpp>
#include <pugmark/io/read.hpp>
#include <pugmark/io/summaries.hpp>
