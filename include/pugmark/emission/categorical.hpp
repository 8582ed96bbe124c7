#pragma once

#include <pugmark/emission/joint.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// A column of labels. The parameters are the odds of each later level against the first.
struct Categorical {
  static constexpr std::size_t max_levels = 64;

  std::string column;
  std::vector<std::string> levels;
};

namespace detail {

class CategoricalStream final : public Stream {
 public:
  explicit CategoricalStream(const Categorical& family) : Stream(describe(family)) {}

  void write_features(const double* const* columns, Index rows, double* features,
                      Index /*stride*/) const override {
    std::copy_n(columns[0], rows, features);
  }

  void coefficients(const Pack* odds, Pack* result) const override {
    result[0] = -log(total(odds));
    for (int k = 0; k < size(); ++k) result[k + 1] = result[0] + log(odds[k]);
  }

  void add_log_densities(const StreamBlock& block, Pack* table) const override {
    for (Index pack = 0; pack < block.packs(); ++pack) {
      const Pack y = block.feature(0, pack);
      const Pack* logs = block.coefficients;
      for (int state = 0; state < block.states; ++state) {
        Pack own{};
        for (int k = 0; k <= size(); ++k, ++logs) own = y == k ? *logs : own;
        *table++ += own;
      }
    }
  }

  /// The weight of all levels, then that of each.
  void add_statistics(const StreamBlock& block, const Pack* weights, Pack* sums) const override {
    for (Index pack = 0; pack < block.packs(); ++pack) {
      const Pack y = block.feature(0, pack);
      Pack* own = sums;
      for (int state = 0; state < block.states; ++state, ++weights) {
        *own++ += y >= 0 ? *weights : Pack{};
        for (int k = 0; k <= size(); ++k) *own++ += y == k ? *weights : Pack{};
      }
    }
  }

  void score(const Pack* odds, const Pack* sums, Pack* result) const override {
    const Pack first = 1 / total(odds);
    for (int k = 0; k < size(); ++k) {
      const Pack expected = sums[0] * odds[k] * first;
      result[k] = sums[k + 2] - expected;
      for (int l = 0; l <= k; ++l)
        result[size() + triangle(k, l)] = expected * ((k == l ? 1.0 : 0.0) - odds[l] * first);
    }
  }
  void maximise(double* odds, const double* sums) const override {
    const double least = 1e-15 * sums[0];
    for (int k = 0; k < size() && sums[0] > least_weight; ++k)
      odds[k] = std::max(sums[k + 2], least) / std::max(sums[1], least);
  }

  void draw(Random& random, const double* odds, double* y) const override {
    *y = random.choose(probabilities(odds));
  }
  [[nodiscard]] double log_density(double y, const double* odds) const override {
    return y > size() ? -infinity : std::log(probabilities(odds)[std::lround(y)]);
  }
  [[nodiscard]] double cdf(double y, const double* odds) const override {
    return y >= size()
               ? 1
               : probabilities(odds).head(std::lround(std::max(std::floor(y) + 1, 0.0))).sum();
  }
  [[nodiscard]] double mean(const double* odds) const override {
    return probabilities(odds).dot(Vector::LinSpaced(size() + 1, 0, size()));
  }

 private:
  static Description describe(const Categorical& family) {
    const auto& [column, levels] = family;
    if (levels.size() < 2 || levels.size() > Categorical::max_levels) {
      throw InputError("stream '", column, "' has ", levels.size(),
                       " levels; a categorical stream can have 2 to ", Categorical::max_levels);
    }
    const auto count = static_cast<int>(levels.size());
    Description description{.column = column,
                            .family = "categorical",
                            .support = Support::count,
                            .features = 1,
                            .coefficients = count,
                            .statistics = 1 + count,
                            .has_maximiser = true,
                            .costly = count > 6,
                            .levels = levels};
    for (const std::string& level : std::span{levels}.subspan(1))
      description.parameters.push_back({column, concatenate("odds of ", level), Link::log});
    return description;
  }

  template <class T>
  T total(const T* odds) const {
    T all = broadcast<T>(1);
    for (int k = 0; k < size(); ++k) all += odds[k];
    return all;
  }
  [[nodiscard]] Vector probabilities(const double* odds) const {
    Vector result = Vector::Ones(size() + 1);
    std::copy_n(odds, size(), &result[1]);
    return result / total(odds);
  }
};

}  // namespace detail

inline Streams streams_of(const Categorical& family) {
  return {std::make_shared<const detail::CategoricalStream>(family)};
}

namespace detail {

template <>
inline constexpr bool can_sample<Categorical> = true;

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
