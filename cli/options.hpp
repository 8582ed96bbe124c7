#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the command line says, as it says it. Empty text means "not given".

namespace cli {

using Words = std::vector<std::string>;

struct Reading {
  std::string path;
  std::string encoding = "UTF-8";
  std::string id;
  Words time;
  std::string date_order;
  Words where;
};

struct Preparing {
  std::string lon;
  std::string lat;
  std::string x;
  std::string y;
  std::string interval;
  std::string max_gap;
  std::optional<double> tolerance;
  std::string from;
  std::string to;
  std::optional<double> max_speed;
  bool interpolate = false;
  std::string goal;
};

struct Modelling {
  Words streams;
  Words transitions;
  std::string states;
  std::string groups = "1";
  std::string initial = "estimated";
  Words effects;
  std::string dwell = "geometric";
  Words fixed;
  Words shared;
  Words forbidden;
  std::string known;
  std::string zeros;
  bool fill = false;
  int starts = 0;
  double effort = 1;
};

struct Reporting {
  std::string page;
  std::string tables;
  Words state_names;
  Words units;
};

struct Options {
  Reading reading;
  Preparing preparing;
  Modelling modelling;
  Reporting reporting;
  std::string model;  ///< a model file to read
  std::string output = "-";
  std::uint64_t seed = 1;
  int threads = 0;
  bool json = false;
  bool force = false;  ///< apply a model even where it cannot be trusted

  bool solar = false;  // prepare

  std::string depth;  // dives
  double threshold = 5;
  std::optional<double> surface;
  std::string min_duration;
  Words events;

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
int dives(const Options& options);
int fit(const Options& options);
int select(const Options& options);
int decode(const Options& options);
int forecast(const Options& options);
int simulate(const Options& options);
int report(const Options& options);

}  // namespace cli
