#pragma once

#include <pugmark/data/tracks.hpp>
#include <pugmark/terms/policy.hpp>

#include <algorithm>
#include <array>
#include <cmath>

// Cubic B-splines on evenly spaced knots, with a penalty on the second differences of their
// coefficients (Eilers and Marx 1996). The terms are the penalty's principal directions, scaled so
// that it is a plain sum of squares: a smooth is then a set of normal random effects.

namespace pugmark::inline PUGMARK_ISA {

namespace detail {

inline void require_spline_size(const std::string& formula, int size) {
  constexpr int most = 100;
  if (size < 4 || size > most) throw InputError(formula, ": k is ", size, "; choose 4 to ", most);
}

/// The four B-splines that are not 0 in an interval, at a fraction of it. Beyond its ends they go
/// on as straight lines.
inline std::array<double, 4> cubic_pieces(double fraction) {
  const double t = std::clamp(fraction, 0.0, 1.0);
  const auto outer = [](double u, double beyond) { return u * u * (u / 6 + beyond / 2); };
  const auto inner = [](double u, double beyond) {
    return 2.0 / 3 + u * u * (u / 2 - 1) + beyond * u * (1.5 * u - 2);
  };
  return {outer(1 - t, t - fraction), inner(t, fraction - t), inner(1 - t, t - fraction),
          outer(t, fraction - t)};
}

/// Adds up the rows of `weights`, one per B-spline, at a place that is counted in intervals.
inline void spline_terms(const Matrix& weights, Index interval, double place,
                         std::span<double> terms) {
  std::ranges::fill(terms, 0);
  for (Index k = interval;
       const double piece : cubic_pieces(place - static_cast<double>(interval))) {
    for (Index term = 0; term < weights.cols(); ++term)
      terms[term] += piece * weights(k % weights.rows(), term);
    ++k;
  }
}

inline Names numbered(const std::string& name, Index count) {
  Names names;
  for (Index k = 1; k <= count; ++k) names.push_back(concatenate(name, " ", k));
  return names;
}

}  // namespace detail

struct SplineOptions {
  int size = 10;             ///< the number of B-splines, which bounds how much the curve can bend
  double penalty = missing;  ///< estimated unless given
};

/// A smooth curve in a covariate: a straight line, which is not penalised, and its bends. Outside
/// the range it is straight.
class Spline {
 public:
  Spline(std::string column, double from, double to, SplineOptions options = {})
      : column_(std::move(column)), from_(from), to_(to), options_(options) {
    detail::require_spline_size(formula(), options.size);
    if (!(from < to && std::isfinite(to - from)))
      throw InputError(
          formula(), ": the range is empty or not finite; a spline needs a covariate that varies");
    // Term j has a second difference at coefficient j + 1 alone, and no linear trend.
    const Index size = options.size;
    const auto count = static_cast<double>(size);
    const Vector trend = Vector::LinSpaced(size, -1, 1).normalized();
    weights_.resize(size, size - 2);
    for (Index j = 0; j < size - 2; ++j) {
      const Vector hinge =
          (Vector::LinSpaced(size, 0, count - 1).array() - static_cast<double>(j + 1)).max(0);
      weights_.col(j) = (hinge.array() - hinge.mean()).matrix() - trend.dot(hinge) * trend;
    }
    weights_ /= weights_.norm() / std::sqrt(count);
  }
  /// Over the range of the tracks' column.
  Spline(const std::string& column, const Tracks& tracks, SplineOptions options = {})
      : Spline(column, ends_of(tracks.table().numbers(column))[0],
               ends_of(tracks.table().numbers(column))[1], options) {}

  [[nodiscard]] Names covariates() const { return {column_}; }
  [[nodiscard]] Names terms() const {
    Names names = detail::numbered(name(), weights_.cols());
    names.insert(names.begin(), column_);
    return names;
  }
  [[nodiscard]] std::vector<Smooth> smooths() const {
    return {{name(), {1, weights_.cols()}, options_.penalty}};
  }

  void basis(std::span<const double> x, std::span<double> terms) const {
    const double intervals = options_.size - 3;
    const double place = (x[0] - from_) / (to_ - from_) * intervals;
    terms[0] = x[0];
    detail::spline_terms(weights_, std::lround(std::clamp(std::floor(place), 0.0, intervals - 1)),
                         place, terms.subspan(1));
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("spline(", detail::formula_name(column_), ", k=", options_.size,
                       ", from=", from_, ", to=", to_, detail::penalty_text(options_.penalty), ")");
  }

 private:
  [[nodiscard]] std::string name() const { return concatenate("spline(", column_, ")"); }

  std::string column_;
  double from_;
  double to_;
  SplineOptions options_;
  Matrix weights_;
};

/// A smooth curve round a cycle. All of it is penalised, toward a constant.
class CyclicSpline {
 public:
  double period;

  explicit CyclicSpline(std::string column, double length = 24, SplineOptions options = {})
      : period(length), column_(std::move(column)), options_(options) {
    detail::require_spline_size(formula(), options.size);
    if (period == infinity) throw InputError(formula(), ": the period must be finite");
    const int size = options.size;
    weights_.resize(size, size - 1);
    for (int j = 0; j < size - 1; ++j) {
      const int harmonic = j / 2 + 1;
      const double turn = 2 * pi * harmonic / size;
      const double height = (2 * harmonic == size ? 1 : std::numbers::sqrt2) / (1 - std::cos(turn));
      for (int k = 0; k < size; ++k)
        weights_(k, j) = height * (j % 2 == 0 ? std::cos(turn * k) : std::sin(turn * k));
    }
    weights_ /= weights_.norm() / std::sqrt(size);
  }

  [[nodiscard]] Names covariates() const { return {column_}; }
  [[nodiscard]] Names terms() const { return detail::numbered(name(), weights_.cols()); }
  [[nodiscard]] std::vector<Smooth> smooths() const {
    return {{name(), {0, weights_.cols()}, options_.penalty}};
  }

  void basis(std::span<const double> time, std::span<double> terms) const {
    const double place = (time[0] / period - std::floor(time[0] / period)) * options_.size;
    detail::spline_terms(weights_, static_cast<Index>(place), place, terms);
  }

  [[nodiscard]] std::string formula() const {
    return concatenate("cyclic(", detail::formula_name(column_),
                       period == 24 ? "" : concatenate(", period=", period), ", k=", options_.size,
                       detail::penalty_text(options_.penalty), ")");
  }

 private:
  [[nodiscard]] std::string name() const { return concatenate("cyclic(", column_, ")"); }

  std::string column_;
  SplineOptions options_;
  Matrix weights_;
};

}  // namespace pugmark::inline PUGMARK_ISA
