#pragma once

// What is shown of an assessed model: its summary, the tables behind its figures, and the page.
// Link to pugmark::io. docs/study.md is the guide.

#include <pugmark/report/contents.hpp>
#include <pugmark/report/curves.hpp>
#include <pugmark/report/page.hpp>
#include <pugmark/report/summary.hpp>
