#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/emission/differentiated.hpp>
#include <pugmark/numeric/lanes.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pugmark {

/// Some rows of a stream's features, and every state's coefficients.
struct StreamBlock {
  Lanes lanes;
  const Matrix* features;
  Range rows;
  int states;
  const Pack* coefficients;
};

/// One column under one family, with the family's type erased. Calls that matter for speed take a
/// block of rows, inside which the family's code is inlined.
class Stream {
 public:
  struct Description {
    std::string column;
    std::string family;
    Support support;
    std::vector<Parameter> parameters;
    int coefficients;
    int statistics;  ///< the first of which is the total weight
    bool has_maximiser;
    bool has_variance;
  };

  explicit Stream(Description description) : about(std::move(description)) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  const Description about;
  [[nodiscard]] int size() const { return static_cast<int>(about.parameters.size()); }

  /// One row of features per value, and padding. The first feature of a missing value is NaN.
  [[nodiscard]] virtual Matrix features(std::span<const double> values) const = 0;
  virtual void coefficients(const double* parameters, double* result) const = 0;
  /// One state's coefficients, as a block under one parameter set takes them.
  [[nodiscard]] std::vector<Pack> packed_coefficients(const double* parameters) const {
    std::vector<double> numbers(about.coefficients);
    coefficients(parameters, numbers.data());
    std::vector<Pack> packs(numbers.size());
    std::ranges::transform(numbers, packs.begin(), broadcast<Pack>);
    return packs;
  }
  /// Adds each state's log density to a PackTable with one entry per state.
  virtual void add_log_densities(const StreamBlock& block, Pack* table) const = 0;
  /// Adds to each state's sums its statistics, weighted by such a table.
  virtual void add_statistics(const StreamBlock& block, const Pack* weights, Pack* sums) const = 0;
  /// Adds the link-scale gradient and information that follow from one state's sums.
  virtual void add_score(const double* parameters, const double* sums, double* gradient,
                         Matrix& information) const = 0;
  virtual void maximise(double* parameters, const double* sums) const = 0;

  [[nodiscard]] virtual double log_density(double y, const double* parameters) const = 0;
  [[nodiscard]] virtual double cdf(double y, const double* parameters) const = 0;
  virtual double sample(Random& random, const double* parameters) const = 0;
  [[nodiscard]] virtual double mean(const double* parameters) const = 0;
  [[nodiscard]] virtual double variance(const double* parameters) const = 0;
};

/// The emission policy of a model that is chosen at run time.
using Streams = std::vector<std::shared_ptr<const Stream>>;

}  // namespace pugmark
