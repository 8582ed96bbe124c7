#pragma once

#include "options.hpp"

#include <pugmark/study/assessment.hpp>

namespace cli {

/// Writes the page and the tables that the options ask for, if any. `selection` may be null.
void write_report(const Options& options, pugmark::study::Assessment& assessment,
                  const pugmark::Selection* selection = nullptr);

}  // namespace cli
