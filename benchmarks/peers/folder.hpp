#pragma once

#include <pugmark/io/csv.hpp>
#include <pugmark/pugmark.hpp>

#include <string>

namespace bench {

using namespace pugmark;

/// Where pugmark's side of a comparison leaves its data and results for an R script.
class Folder {
 public:
  explicit Folder(std::string path) : path_(std::move(path)) {}

  void table(const std::string& name, const Tracks& tracks) const {
    io::CsvWriter writer;
    for (const Column& column : tracks.table().columns()) writer.add(column);
    writer.write(concatenate(path_, "/", name, ".csv"), tracks.rows());
  }
  void numbers(const std::string& name, const Matrix& values) const {
    std::string text;
    for (const double value : values.reshaped()) text += concatenate(value, "\n");
    io::write_file(concatenate(path_, "/", name, ".txt"), text);
  }

 private:
  std::string path_;
};

/// The coefficients of each transition between two states (across), row by row.
inline Matrix off_diagonal_logits(const Model& model) {
  const int n = model.states();
  Matrix logits(model.logits(0, 1).size(), n * (n - 1));
  for (int k = 0, column = 0; k < n * n; ++k) {
    if (k % (n + 1) != 0) logits.col(column++) = model.logits(k / n, k % n);
  }
  return logits;
}

}  // namespace bench
