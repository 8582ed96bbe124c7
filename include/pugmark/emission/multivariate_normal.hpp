#pragma once

#include <pugmark/emission/joint.hpp>
#include <pugmark/emission/normal.hpp>

#include <array>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// Correlated normal columns. Each has its `mean` and `sd`. The first has a `correlation` with each
/// later one, under the name "x,y"; other pairs have a `partial_correlation`, given all the columns
/// before both. Any such values make a covariance matrix (Lewandowski, Kurowicka and Joe 2009).
struct MultivariateNormal {
  static constexpr int max_columns = 10;

  std::vector<std::string> columns;

  MultivariateNormal(std::initializer_list<std::string> names) : columns(names) {}
  explicit MultivariateNormal(std::vector<std::string> names) : columns(std::move(names)) {}
};

namespace detail {

/// A row with some columns missing has the density of the others. A template only so that it is
/// compiled where it is used.
template <class = void>
class MultivariateNormalStream final : public Stream {
  template <class T>
  using Column = std::array<T, MultivariateNormal::max_columns>;
  template <class T>
  using Triangle = std::array<T, triangle(MultivariateNormal::max_columns)>;

 public:
  explicit MultivariateNormalStream(const MultivariateNormal& family)
      : Stream(describe(family)), count_(static_cast<int>(family.columns.size())) {}

  /// The number of columns observed, then the columns.
  void write_features(const double* const* columns, Index rows, double* features,
                      Index stride) const override {
    for (Index row = 0; row < rows; ++row) {
      int observed = 0;
      for (int c = 0; c < count_; ++c) {
        features[row + (c + 1) * stride] = columns[c][row];
        observed += is_missing(columns[c][row]) ? 0 : 1;
      }
      if (observed > 0) features[row] = observed;
    }
  }

  /// Each column's mean, 1 / sd and log sd; then the correlations.
  void coefficients(const Pack* p, Pack* result) const override {
    for (int c = 0; c < count_; ++c) {
      *result++ = p[2 * c];
      *result++ = 1 / p[2 * c + 1];
      *result++ = log(p[2 * c + 1]) + log_two_pi / 2;
    }
    std::copy_n(correlations<Pack>([&](Index k) { return p[k]; }).begin(), triangle(count_),
                result);
  }

  void add_log_densities(const StreamBlock& block, Pack* table) const override {
    each_row(block, [&](Index entry, int /*state*/, const Row& row) {
      Pack total = row.log_scale + 0.5 * log(row.determinant);
      for (int c = 0; c < count_; ++c) total += 0.5 * square(row.rest[c]) * row.precision[c];
      table[entry] -= total;
    });
  }

  /// The gradient in the standardised means and the log sds, then in the correlations.
  void add_statistics(const StreamBlock& block, const Pack* weights, Pack* sums) const override {
    each_row(block, [&](Index entry, int state, const Row& row) {
      const Pack weight = block.feature(0, entry / block.states) > 0 ? weights[entry] : Pack{};
      Pack* own = sums + Index{state} * about.statistics;
      const auto add = [&](Pack statistic) {
        *own++ += weight * (weight > 0 ? statistic : Pack{});
      };
      const Triangle<Pack> inverse = invert(row);
      Column<Pack> pull;
      add(broadcast(1));
      for (int c = 0; c < count_; ++c) {
        pull[c] = Pack{};
        for (int d = 0; d < count_; ++d) pull[c] += at(inverse, c, d) * row.z[d];
        add(pull[c]);
        add(pull[c] * row.z[c] - row.observed[c]);
      }
      for (int c = 0; c < count_; ++c) {
        for (int d = 0; d < c; ++d) add(pull[c] * pull[d] - at(inverse, c, d));
      }
    });
  }

  /// The information is that of complete rows, without the terms that join different partial
  /// correlations or join them to the sds.
  void score(const Pack* p, const Pack* sums, Pack* result) const override {
    Row complete;
    complete.z.fill(Pack{});
    complete.observed.fill(broadcast(1));
    const auto matrix = correlations<Pack>([&](Index k) { return p[k]; });
    factorise(matrix.data(), complete);
    const Triangle<Pack> inverse = invert(complete);
    Pack* const information = result + size();
    std::fill_n(result, score_size(), Pack{});
    for (int c = 0; c < count_; ++c) {
      result[2 * c] = sums[1 + 2 * c] / p[2 * c + 1];
      result[2 * c + 1] = sums[2 + 2 * c];
      for (int d = 0; d <= c; ++d) {
        const Pack entry = sums[0] * at(inverse, c, d);
        information[triangle(2 * c, 2 * d)] = entry / (p[2 * c + 1] * p[2 * d + 1]);
        information[triangle(2 * c + 1, 2 * d + 1)] =
            entry * at(matrix, c, d) + (c == d ? sums[0] : Pack{});
      }
    }
    for (int k = 2 * count_; k < size(); ++k) {
      const auto moved = correlations<Dual<1>>([&](Index l) {
        Dual<1> value{p[l]};
        if (l == k) value.slope[0] = link_slope(Link::correlation, p[l]);
        return value;
      });
      for (int c = 0; c < count_; ++c) {
        for (int d = 0; d < c; ++d) result[k] += sums[1 + pair(c, d)] * at(moved, c, d).slope[0];
      }
      information[triangle(k, k)] = sums[0] * (1 + square(p[k]));
    }
  }

  void draw(Random& random, const double* p, double* values) const override {
    const auto root = square_root<double>([&](Index k) { return p[k]; });
    Column<double> z{};
    for (int c = 0; c < count_; ++c) {
      z[c] = random.normal();
      values[c] = p[2 * c];
      for (int d = 0; d <= c; ++d) values[c] += p[2 * c + 1] * root[triangle(c, d)] * z[d];
    }
  }

 private:
  /// A pack of standardised rows, and L D L' of their correlations. A missing column is 0, and
  /// independent of the others.
  struct Row {
    Column<Pack> observed;
    Column<Pack> z;
    Column<Pack> rest;       // what the earlier columns leave unexplained
    Column<Pack> precision;  // 1 / D
    Triangle<Pack> lower;
    Pack determinant;
    Pack log_scale;
  };

  static Description describe(const MultivariateNormal& family) {
    const auto& columns = family.columns;
    const auto count = static_cast<int>(columns.size());
    if (count < 2 || count > MultivariateNormal::max_columns) {
      throw InputError("a multivariate normal takes 2 to ", MultivariateNormal::max_columns,
                       " columns, not ", count, ": ", quoted_list(columns));
    }
    Description description{.column = "",
                            .family = "multivariate_normal",
                            .features = 1 + count,
                            .coefficients = 3 * count + static_cast<int>(triangle(count))};
    auto& parameters = description.parameters;
    for (const std::string& column : columns) {
      description.column += concatenate(parameters.empty() ? "" : ",", column);
      const auto& own =
          description.margins.emplace_back(streams_of(Normal{column}).front())->about.parameters;
      parameters.insert(parameters.end(), own.begin(), own.end());
    }
    for (int c = 0; c < count; ++c) {
      for (int d = 0; d < c; ++d) {
        parameters.push_back({concatenate(columns[d], ",", columns[c]),
                              d == 0 ? "correlation" : "partial_correlation", Link::correlation});
      }
    }
    description.statistics = 1 + static_cast<int>(parameters.size());
    return description;
  }

  [[nodiscard]] Index pair(int c, int d) const { return 2 * count_ + triangle(c - 1, d); }
  template <class T>
  static const T& at(const Triangle<T>& symmetric, int c, int d) {
    return symmetric[triangle(std::max(c, d), std::min(c, d))];
  }

  /// The Cholesky factor of the correlations.
  template <class T, class Parameters>
  [[nodiscard]] Triangle<T> square_root(Parameters p) const {
    Triangle<T> root;
    for (int c = 0; c < count_; ++c) {
      T left = T{} + 1.0;
      for (int d = 0; d < c; ++d) {
        const T partial = p(pair(c, d));
        root[triangle(c, d)] = partial * left;
        left = left * sqrt((1.0 - partial) * (1.0 + partial));
      }
      root[triangle(c, c)] = left;
    }
    return root;
  }

  template <class T, class Parameters>
  [[nodiscard]] Triangle<T> correlations(Parameters p) const {
    const Triangle<T> root = square_root<T>(p);
    Triangle<T> result;
    for (int c = 0; c < count_; ++c) {
      for (int d = 0; d <= c; ++d) {
        T entry{};
        for (int k = 0; k <= d; ++k) entry = entry + root[triangle(c, k)] * root[triangle(d, k)];
        result[triangle(c, d)] = entry;
      }
    }
    return result;
  }

  void factorise(const Pack* correlation, Row& row) const {
    row.determinant = broadcast(1);
    for (int c = 0; c < count_; ++c) {
      Column<Pack> scaled;  // this row of L D
      Pack variance = broadcast(1);
      row.rest[c] = row.z[c];
      for (int d = 0; d < c; ++d) {
        scaled[d] = correlation[triangle(c, d)] * row.observed[c] * row.observed[d];
        for (int k = 0; k < d; ++k) scaled[d] -= scaled[k] * row.lower[triangle(d, k)];
        const Pack entry = row.lower[triangle(c, d)] = scaled[d] * row.precision[d];
        variance -= entry * scaled[d];
        row.rest[c] -= entry * row.rest[d];
      }
      row.precision[c] = c == 0 ? variance : 1 / variance;
      row.determinant *= variance;
    }
  }

  /// Takahashi's recurrence.
  [[nodiscard]] Triangle<Pack> invert(const Row& row) const {
    Triangle<Pack> inverse;
    for (int d = count_ - 1; d >= 0; --d) {
      for (int c = count_ - 1; c >= d; --c) {
        Pack entry = c == d ? row.precision[d] : Pack{};
        for (int k = d + 1; k < count_; ++k) entry -= row.lower[triangle(k, d)] * at(inverse, k, c);
        inverse[triangle(c, d)] = entry;
      }
    }
    return inverse;
  }

  template <class Visit>
  void each_row(const StreamBlock& block, Visit visit) const {
    Row row;
    for (Index entry = 0, pack = 0; pack < block.packs(); ++pack) {
      for (int state = 0; state < block.states; ++state) {
        const Pack* own = block.coefficients + Index{state} * about.coefficients;
        row.log_scale = Pack{};
        for (int c = 0; c < count_; ++c, own += 3) {
          const Pack y = block.feature(c + 1, pack);
          row.observed[c] = y >= -infinity ? broadcast(1) : Pack{};
          row.z[c] = y >= -infinity ? (y - own[0]) * own[1] : Pack{};
          row.log_scale += row.observed[c] * own[2];
        }
        factorise(own, row);
        visit(entry++, state, row);
      }
    }
  }

  int count_;
};

}  // namespace detail

template <std::same_as<MultivariateNormal> F>
Streams streams_of(const F& family) {
  return {std::make_shared<const detail::MultivariateNormalStream<>>(family)};
}

namespace detail {

template <>
inline constexpr bool can_sample<MultivariateNormal> = true;

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
