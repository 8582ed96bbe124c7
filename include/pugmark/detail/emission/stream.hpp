#pragma once

#include <pugmark/data/table.hpp>
#include <pugmark/detail/simd/pack_table.hpp>
#include <pugmark/emission/family.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// Some rows of a stream's features, and the coefficients of one or more states.
struct StreamBlock {
  Lanes lanes;
  const double* features;  ///< the first row's first
  Index stride;            ///< from one feature to the next
  Index rows;
  int states;
  const Pack* coefficients;

  StreamBlock(Lanes use, const Matrix& all, Range range, int count, const Pack* given)
      : lanes(use),
        features(all.data() + range.first),
        stride(all.rows()),
        rows(range.size),
        states(count),
        coefficients(given) {}

  [[nodiscard]] Index packs() const { return lanes.packs(rows); }
  [[nodiscard]] Pack feature(Index k, Index pack) const {
    return lanes.read(features + k * stride, pack);
  }

  /// Some packs of the rows under one state's coefficients.
  [[nodiscard]] StreamBlock some(Range range, const Pack* own) const {
    StreamBlock part = one(range.first, own);
    part.rows = range.size * (lanes.many() ? 1 : pack_width);
    return part;
  }

  /// One pack of the rows under one state's coefficients, from feature `first` on.
  [[nodiscard]] StreamBlock one(Index pack, const Pack* own, Index first = 0) const {
    StreamBlock part = *this;
    part.features += first * stride + (lanes.many() ? pack : pack * pack_width);
    part.rows = 1;
    part.states = 1;
    part.coefficients = own;
    return part;
  }
};

/// Runs of a block's packs, each with its own parameters of one state.
struct Runs {
  std::span<const Range> packs;
  const Pack* parameters;
  bool only_first_varies;  ///< from run to run
  Pack* coefficients;      ///< room for one state's
};

/// The place of entry (k, l), l <= k, in a lower triangle that is stored row by row.
constexpr Index triangle(Index k, Index l = 0) { return k * (k + 1) / 2 + l; }

class Stream;

using Streams = std::vector<std::shared_ptr<const Stream>>;

/// One column, or a few dependent ones, under one family whose type is erased. Calls that matter
/// for speed take a block of rows, inside which the family's code is inlined.
class Stream {
 public:
  struct Value {
    std::string column;
    std::string name;
    Link link;
  };

  struct Description {
    std::string column;
    std::string family;
    Support support = Support::real;
    std::vector<Value> parameters{};
    int features = 0;
    int coefficients = 0;
    int statistics = 0;  ///< the first of which is the total weight
    bool has_maximiser = false;
    bool has_variance = false;
    bool costly = false;  ///< discrete, and worth evaluating only once for each distinct value
    double unit = 0;      ///< what the values are rounded to, if they are
    std::vector<std::string> levels{};  ///< if the values are labels, whose indices stand for them
    /// The number of trials, or the column that has it. Functions of one value then read that
    /// row's number after the parameters.
    double trials = missing;
    std::string trials_column{};
    /// A stream of several columns has here a stream for each column alone. Their parameters lead
    /// the stream's own, in turn.
    Streams margins{};

    /// The family with its wrappers, such as "zero-inflated gamma".
    [[nodiscard]] std::string label() const {
      const bool zeros =
          support == Support::positive_or_zero && parameters.back().name == "zero_mass";
      return concatenate(unit > 0 ? "rounded " : "", zeros ? "zero-inflated " : "", family);
    }
    /// Why a value cannot be, in a row with `given` trials, and what to do about it; empty if it
    /// can.
    [[nodiscard]] std::string_view objection(double y, double given) const {
      if (y > given) return "is more than the number of trials; correct one of them";
      if (!levels.empty() && y >= static_cast<double>(levels.size()))
        return "is not the index of a level";
      if (unit > 0 && std::abs(y / unit - std::round(y / unit)) > 0.05)
        return "is not a multiple of the unit that it is rounded to; give the unit that was used";
      return detail::objection(support, y);
    }
    /// Whether the density at a value is a probability.
    [[nodiscard]] bool has_mass_at(double y) const { return unit > 0 || is_point_mass(support, y); }
    [[nodiscard]] bool discrete() const { return has_mass_at(0.5); }
  };

  explicit Stream(Description description) : about(std::move(description)) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  const Description about;
  [[nodiscard]] int size() const { return static_cast<int>(about.parameters.size()); }
  /// The entries of a score: the gradient, then the lower triangle of the information.
  [[nodiscard]] Index score_size() const { return size() + triangle(size()); }

  /// The columns that the features come from: each margin's, then that of the trials.
  [[nodiscard]] std::vector<std::string> inputs() const {
    std::vector<std::string> columns;
    for (const auto& margin : about.margins) columns.push_back(margin->about.column);
    if (columns.empty()) columns.push_back(about.column);
    if (!about.trials_column.empty()) columns.push_back(about.trials_column);
    return columns;
  }

  /// Writes the features of `rows` values of each input. A row with nothing observed is left as it
  /// is.
  virtual void write_features(const double* const* columns, Index rows, double* features,
                              Index stride) const = 0;
  /// One row of features per value, and padding. The first feature of a missing value is NaN.
  [[nodiscard]] Matrix features(const double* const* columns, Index rows) const {
    Matrix result = Matrix::Constant(rows + pack_width, about.features, missing);
    write_features(columns, rows, result.data(), result.rows());
    return result;
  }
  [[nodiscard]] Matrix features(std::span<const double> values) const {
    return features(std::array{values.data()}.data(), std::ssize(values));
  }

  virtual void coefficients(const Pack* parameters, Pack* result) const = 0;
  /// One state's coefficients, as a block under one parameter set takes them.
  [[nodiscard]] std::vector<Pack> packed_coefficients(const double* parameters) const {
    std::vector<Pack> result(about.coefficients);
    coefficients(packed(parameters).data(), result.data());
    return result;
  }
  [[nodiscard]] std::vector<Pack> packed(const double* parameters) const {
    std::vector<Pack> packs(size());
    std::transform(parameters, parameters + size(), packs.begin(), broadcast<Pack>);
    return packs;
  }

  /// Adds each state's log density to a PackTable with one entry per state.
  virtual void add_log_densities(const StreamBlock& block, Pack* table) const = 0;
  /// Adds to each state's sums its statistics, weighted by such a table.
  virtual void add_statistics(const StreamBlock& block, const Pack* weights, Pack* sums) const = 0;
  /// The link-scale score that follows from one state's sums.
  virtual void score(const Pack* parameters, const Pack* sums, Pack* result) const = 0;

  /// Adds a log density for each pack of the runs to a column.
  virtual void add_run_densities(const StreamBlock& block, const Runs& runs, Pack* column) const {
    for (const Pack* own = runs.parameters; const Range run : runs.packs) {
      coefficients(std::exchange(own, own + size()), runs.coefficients);
      add_log_densities(block.some(run, runs.coefficients), column + run.first);
    }
  }
  /// Writes each run's score under a column of weights, and returns the weight of all that was
  /// observed. `sums` is room for one state's.
  virtual Pack score_runs(const StreamBlock& block, const Runs& runs, const Pack* weights,
                          Pack* sums, Pack* scores) const {
    Pack total{};
    for (const Pack* own = runs.parameters; const Range run : runs.packs) {
      coefficients(own, runs.coefficients);
      std::fill_n(sums, about.statistics, Pack{});
      add_statistics(block.some(run, runs.coefficients), weights + run.first, sums);
      score(std::exchange(own, own + size()), sums, std::exchange(scores, scores + score_size()));
      total += sums[0];
    }
    return total;
  }

  virtual void maximise(double* /*parameters*/, const double* /*sums*/) const {}

  /// Draws a value for each margin.
  virtual void draw(Random& random, const double* parameters, double* values) const = 0;
  double sample(Random& random, const double* parameters) const {
    double y = 0;
    draw(random, parameters, &y);
    return y;
  }

  // Functions of one value, which a stream of several columns leaves to its margins.
  [[nodiscard]] virtual double log_density(double /*y*/, const double* /*parameters*/) const {
    throw lacks("log_density");
  }
  [[nodiscard]] virtual double cdf(double /*y*/, const double* /*parameters*/) const {
    throw lacks("cdf");
  }
  [[nodiscard]] virtual double mean(const double* parameters) const { return parameters[0]; }
  [[nodiscard]] virtual double variance(const double* /*parameters*/) const {
    throw lacks("variance");
  }

 protected:
  /// Less weight than this is none, which keeps its reciprocal finite.
  static constexpr double least_weight = 1e-290;

  [[nodiscard]] InputError lacks(std::string_view ability) const {
    return InputError("stream '", about.column, "': the ", about.family, " family has no `",
                      ability, "`, which this needs");
  }
};

}  // namespace pugmark::detail
