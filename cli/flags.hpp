#pragma once

#include "options.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <limits>
#include <optional>
#include <string>

// The kinds and groups of flags that several subcommands share.

namespace cli {

/// An option that may be repeated, and takes one word each time.
CLI::Option* add_repeated(CLI::App* app, const std::string& name, Words& words,
                          const std::string& help);

/// A whole number in decimal. Left to itself, CLI11 reads 010 as octal, and wraps -1 round.
template <class Whole>
CLI::Validator decimal() {
  const auto check = [](std::string& text) -> std::string {
    Whole value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || text.starts_with('-'))
      return "'" + text + "' is not a whole number from 0 to " +
             std::to_string(std::numeric_limits<Whole>::max());
    text = std::to_string(value);
    return {};
  };
  return {check, ""};
}

template <class Whole>
CLI::Option* add_count(CLI::App* app, const std::string& name, Whole& count,
                       const std::string& help) {
  return app->add_option(name, count, help)->transform(decimal<Whole>());
}

/// A duration with its unit, such as 30min.
void add_duration(CLI::App* app, const std::string& name, std::optional<double>& seconds,
                  const std::string& help);

void add_reading(CLI::App* app, Options& options, bool required = true);
/// Which fixes there are, and the interval between rows.
void add_fixes(CLI::App* app, pugmark::study::Recipe& recipe);
/// Those, and how they get onto a grid.
void add_preparing(CLI::App* app, pugmark::study::Recipe& recipe);
void add_location_error(CLI::App* app, pugmark::study::Recipe& recipe);
/// The last two, and how many tracks are drawn.
void add_imputing(CLI::App* app, pugmark::study::Recipe& recipe);
void add_seed_and_threads(CLI::App* app, Options& options);
void add_fill(CLI::App* app, pugmark::study::Recipe& recipe);
/// What becomes of zeros, and of missing covariates.
void add_gaps(CLI::App* app, pugmark::study::Recipe& recipe);
void add_state_names(CLI::App* app, pugmark::study::Recipe& recipe);
void add_reporting(CLI::App* app, Options& options);
/// All of those, with the model and its search.
void add_modelling(CLI::App* app, Options& options);

}  // namespace cli
