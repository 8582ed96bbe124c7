#pragma once

#include <pugmark/study/recipe.hpp>
#include <pugmark/study/specification.hpp>

#include <optional>
#include <string>
#include <vector>

// What the command line says. Empty text means "not given".

namespace cli {

using Words = std::vector<std::string>;

struct Options {
  Words files;
  std::string model;  ///< a model file to read
  std::string output = "-";
  pugmark::study::Recipe recipe;
  pugmark::study::Specification specification;
  pugmark::study::Search search;
  int threads = 0;
  bool json = false;
  bool force = false;

  std::string page;    // a report
  std::string tables;  // a folder for its numbers

  bool solar = false;  // prepare

  std::string depth;  // dives
  double threshold = 5;
  std::optional<double> surface;
  std::optional<double> min_duration;
  Words events;
  std::string states;  ///< decoded dives, to join to the record

  std::string best;  // select
  std::string criterion = "bic";
  std::string cross_validate;
  int folds = 5;

  bool local = false;  // decode

  int steps = 24;  // forecast
  std::vector<double> quantiles{0.025, 0.5, 0.975};

  int rows = 1000;  // simulate
  int tracks = 1;
  bool positions = false;
  double gps_error = 0;
  std::vector<double> collar;
};

// Each returns the exit status.
int prepare(const Options& options);
int locate(const Options& options);
int dives(const Options& options);
int fit(const Options& options);
int select(const Options& options);
int decode(const Options& options);
int forecast(const Options& options);
int simulate(const Options& options);
int report(const Options& options);

}  // namespace cli
